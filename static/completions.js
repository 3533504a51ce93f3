// Names that complete what is being typed into the search form.
import { Latest, ROOT, element, fetchText, findAll, targetOf } from "./dom.js";
import { ListBox } from "./list_box.js";

const TYPING_PAUSE = 60;
const FIELDS = ["full", "defs", "refs", "path"];

/**
 * In `queryText`, `identifier` stands for the word that is completed.
 * @typedef {{suggestions: {phrase: string}[], identifier: string, queryText: string}} Answer
 */

/**
 * @param {HTMLInputElement} field
 * @param {AbortSignal} signal
 * @returns {Promise<Answer | null>}
 */
async function ask(field, signal) {
  const caret = String(field.selectionStart ?? field.value.length);
  const query = new URLSearchParams({ field: field.name, [field.name]: field.value, caret });
  for (const project of new FormData(field.form ?? undefined).getAll("project"))
    query.append("project", String(project));
  const text = await fetchText(new URL(`api/v1/suggest?${query}`, ROOT), signal);
  return text === null ? null : JSON.parse(text);
}

/**
 * Puts the list under the field, and inside the window.
 * @param {HTMLElement} list
 * @param {HTMLElement} field
 */
function place(list, field) {
  const { left, bottom, width } = field.getBoundingClientRect();
  Object.assign(list.style, { left: "0", top: `${bottom + 4}px`, minWidth: `${width}px` });
  list.style.left = `${Math.min(left, document.documentElement.clientWidth - list.offsetWidth)}px`;
}

/** @param {HTMLInputElement} field */
function complete(field) {
  const list = element("div", { id: `${field.name}-completions`, class: "picks completions" });
  const box = new ListBox(field, list);
  const latest = new Latest();
  document.body.append(list);

  const close = () => {
    latest.cancel();
    box.fill([]);
  };
  /** @param {HTMLElement} option */
  const accept = ({ dataset: { before = "", after = "" }, textContent }) => {
    const head = before + textContent;
    field.value = head + after;
    field.setSelectionRange(head.length, head.length);
    close();
  };
  /** @param {AbortSignal} signal */
  const refresh = async (signal) => {
    const answer = field.value.trim() ? await ask(field, signal) : null;
    if (signal.aborted) return;
    const [before, after] = answer?.queryText.split(answer.identifier) ?? [];
    const attributes = { "data-before": before, "data-after": after };
    box.fill(answer?.suggestions.map(({ phrase }) => element("div", attributes, phrase)) ?? []);
    place(list, field);
  };

  field.addEventListener("input", () => latest.run(TYPING_PAUSE, refresh));
  field.addEventListener("blur", close);
  field.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      // Only with no list to close does it leave the field.
      if (list.children.length > 0) event.stopPropagation();
      close();
    }
    if (event.key !== "Enter" && event.key !== "Tab") return;
    // Enter goes on to search; Tab stays, for more typing.
    if (box.selected && event.key === "Tab") event.preventDefault();
    if (box.selected) accept(box.selected);
    else close();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    const option = targetOf(event, "[role=option]");
    if (option) accept(option);
  });
  addEventListener("scroll", close, { passive: true });
}

export function addCompletions() {
  for (const field of findAll("form[role=search] input")) {
    if (field instanceof HTMLInputElement && FIELDS.includes(field.name)) complete(field);
  }
}
