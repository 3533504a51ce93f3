// The #if conditions of the line that was chosen, or else is in view, in the path bar.
import { element, find, findAll } from "./dom.js";
import { afterLayout, currentLine, numberOf } from "./lines.js";

/** @param {HTMLElement} listing */
export function addConditions(listing) {
  const bar = find(".path-bar");
  // Only a line whose conditions differ from those before it has them.
  const changes = findAll(".line[data-if]", listing).map((line) => ({
    number: numberOf(line),
    text: line.dataset.if ?? "",
  }));
  if (!bar || changes.length === 0) return;
  changes.reverse();
  const label = element("span", { id: "conditions", class: "when", hidden: "" });
  find("p", bar)?.before(label);

  const update = () => {
    const line = currentLine();
    const text = changes.find(({ number }) => number <= line)?.text;
    label.hidden = !text;
    label.textContent = label.title = text ? `#if ${text}` : "";
  };
  const updateSoon = () => afterLayout(update);
  for (const type of ["scroll", "click", "hashchange", "load"])
    addEventListener(type, updateSoon, { passive: true });
  updateSoon();
}
