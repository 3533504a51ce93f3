// The popup of assumptions in the bar.
import { closeWhenLeft, find, findAll, targetOf } from "./dom.js";
import { handOverPlace } from "./place.js";

export function addAssume() {
  const popup = find("#assume");
  const form = find("#assume form");
  if (!(popup instanceof HTMLDetailsElement && form instanceof HTMLFormElement)) return;
  const keepLine = () => {
    if (!find("#src")) return;
    form.action = location.pathname + location.hash;
    for (const link of findAll("a", form)) if (link instanceof HTMLAnchorElement) link.hash = location.hash;
    handOverPlace();
  };
  form.addEventListener("submit", keepLine);
  form.addEventListener("click", (event) => targetOf(event, "a") && keepLine());
  closeWhenLeft(popup);
}
