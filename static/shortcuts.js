// Keyboard shortcuts. Most just press the link or button that has their key as `data-key`.
import { element, find, findAll, showDialog, targetOf, toolButton } from "./dom.js";
import { focusContent } from "./lines.js";
import { panelKeys } from "./panels.js";
import { makeAddressPermanent } from "./revisions.js";

const EXPLANATIONS = [
  ["/", "Search"],
  ["t", "Go to a file"],
  ["j k", "Next and previous result, entry or commit"],
  ["u", "Up to the folder"],
  ["c a h", "Code, annotations, history"],
  ["v", "Choose a revision"],
  ["y", "Make the address a permanent link"],
  ["f o", "Into the file tree, the outline; again to hide it"],
  ["Esc", "Out of a panel or a card"],
  ["Tab", "From a name into its card"],
  ["d", "Dark or light theme"],
  ["Shift", "With a click on a line number: a range"],
  ["?", "This list"],
];

function showHelp() {
  const rows = EXPLANATIONS.flatMap(([keys, meaning]) => [
    element("dt", {}, ...keys.split(" ").flatMap((key) => [" ", element("kbd", {}, key)])),
    element("dd", {}, meaning),
  ]);
  const title = "Keyboard shortcuts";
  const content = [element("h2", {}, title), element("dl", {}, ...rows)];
  showDialog(element("dialog", { id: "shortcuts", "aria-label": title }, ...content));
}

/** @param {number} step */
function walk(step) {
  const stops = findAll("#results a.s, #dirlist .name a, #revisions .id a");
  const position = stops.findIndex((stop) => stop === document.activeElement);
  stops[Math.max(position + step, 0)]?.focus();
}

function focusSearch() {
  const field = find("form[role=search] input:not([type=hidden])");
  field?.focus();
  if (field instanceof HTMLInputElement) field.select();
}

/** @type {Record<string, (() => void) | undefined>} */
const ACTIONS = {
  "/": focusSearch,
  j: () => walk(1),
  k: () => walk(-1),
  y: () => void makeAddressPermanent(),
  u: () => findAll(".path-bar h1 a").reverse()[1]?.click(),
};

/** @param {KeyboardEvent} event */
function runShortcut(event) {
  const isTyping = targetOf(event, "input:not([type=radio]), textarea, select, dialog");
  if (isTyping && event.key === "Escape") isTyping.blur();
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || event.key.length !== 1) return;
  const control = find(`:is(header, .path-bar) [data-key="${CSS.escape(event.key)}"]`);
  const action = panelKeys.get(event.key) ?? (control ? () => control.click() : ACTIONS[event.key]);
  if (!action) return;
  event.preventDefault();
  action();
}

export function addShortcuts() {
  const keyboard = "M1.5 4h13v8.5h-13zM4.5 7h.1M8 7h.1M11.5 7h.1M5 10h6";
  find("header nav")?.append(toolButton("Keyboard shortcuts", "?", keyboard, showHelp));
  document.addEventListener("keydown", runShortcut);
  // Its fragment would replace that of the chosen lines.
  find("a.skip")?.addEventListener("click", (event) => {
    event.preventDefault();
    focusContent();
  });
}
