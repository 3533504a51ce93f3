// "Go to file" as a dialog, which shows the answers of the /find page while the reader types.
import { Latest, ROOT, element, fetchMarkup, find, findAll, showDialog } from "./dom.js";
import { ListBox } from "./list_box.js";

const TYPING_PAUSE = 40;

function openFinder() {
  const field = element("input", {
    "aria-label": "Letters of the path",
    placeholder: "Go to file: type letters of its path",
    spellcheck: "false",
  });
  const box = new ListBox(field, element("div", { id: "found-files", class: "picks" }));
  const hint = element("p", { class: "hint", role: "status" });
  const dialog = element("dialog", { "aria-label": "Go to file" }, field, box.list, hint);
  const latest = new Latest();

  /** @param {AbortSignal} signal */
  const refresh = async (signal) => {
    const page = await fetchMarkup(new URL(`find?name=${encodeURIComponent(field.value)}`, ROOT), signal);
    if (signal.aborted) return;
    hint.textContent = page ? find("main .hint", page)?.textContent ?? "" : "The server gave no list.";
    box.fill(page ? findAll(".picks a", page) : []);
    box.select(0);
    box.list.dataset.pattern = field.value;
  };
  field.addEventListener("input", () => latest.run(TYPING_PAUSE, refresh));
  field.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // A quick typist is ahead of the list.
    latest.run(0, async (signal) => {
      if (box.list.dataset.pattern !== field.value) await refresh(signal);
      if (!signal.aborted) box.selected?.click();
    });
  });
  box.list.addEventListener("click", () => dialog.close());
  showDialog(dialog);
}

export function addFinder() {
  find("header a.find")?.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    openFinder();
  });
}
