// The popup of revisions in the bar, and permanent links.
import { ROOT, closeWhenLeft, element, find, targetOf } from "./dom.js";
import { currentLine } from "./lines.js";

export function addRevisionPicker() {
  const popup = find("#revision");
  const form = find("#revision form");
  if (!(popup instanceof HTMLDetailsElement && form instanceof HTMLFormElement)) return;
  closeWhenLeft(popup);
  popup.addEventListener("toggle", () => popup.open && find("select", form)?.focus({ preventScroll: true }));
  form.addEventListener("click", (event) => targetOf(event, "option") && form.requestSubmit());
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    form.requestSubmit();
  });
  const line = form.appendChild(element("input", { type: "hidden", name: "from_line" }));
  form.addEventListener("submit", () => {
    // The lines of an earlier commit's text are not those of the index.
    const isIndexed = !new URLSearchParams(location.search).has("r");
    line.value = find("#src") && isIndexed && (location.hash || scrollY > 0) ? String(currentLine()) : "";
  });
}

/** Makes the address name a commit, in place of a branch or the work tree. */
export async function makeAddressPermanent() {
  const address = new URL(location.href);
  const files = `${ROOT.pathname}xref/`;
  const commit = find("#revision")?.dataset.commit;
  if (find("#src") && address.pathname.startsWith(files)) {
    const link = new URL(`permalink/${address.pathname.slice(files.length)}${address.search}`, ROOT);
    const reply = await fetch(link, { method: "HEAD" });
    const id = reply.ok && new URL(reply.url).searchParams.get("r");
    if (id) address.searchParams.set("r", id);
    else if (commit) address.searchParams.set("rev", commit);
    // That page says why there is none.
    else return location.assign(link);
  } else if (commit) {
    address.searchParams.set("rev", commit);
  }
  history.replaceState(history.state, "", address);
}
