// The #if conditions of the line that was chosen, or else is in view, in the path bar.
import { element, find, findAll } from "./dom.js";
import { firstChosenLine, numberOf } from "./lines.js";
import { lineInView } from "./outline.js";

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
    const chosen = firstChosenLine();
    const top = chosen?.getBoundingClientRect().top ?? -1;
    const line = chosen && top >= 0 && top < innerHeight ? numberOf(chosen) : lineInView(listing, bar);
    const text = changes.find(({ number }) => number <= line)?.text;
    label.hidden = !text;
    label.textContent = label.title = text ? `#if ${text}` : "";
  };
  const updateSoon = () => requestAnimationFrame(() => requestAnimationFrame(update));
  for (const type of ["scroll", "click", "hashchange", "load"])
    addEventListener(type, updateSoon, { passive: true });
  updateSoon();
}
