// The outline's switch, and the name of the function in view.
import { element, find, findAll } from "./dom.js";
import { afterLayout, lineInView } from "./lines.js";
import { panelSwitch } from "./panels.js";

export function addOutline() {
  const outline = find("#outline");
  const bar = find(".path-bar");
  if (!outline || !bar) return;
  const icon = "M2.5 4h11M5.5 8h8M5.5 12h8";
  const nearest = () => {
    const line = lineInView();
    return findAll("a", outline).reverse().find((link) => Number(link.getAttribute("href")?.slice(1)) <= line);
  };
  find("p", bar)?.append(panelSwitch(outline, { label: "Outline", key: "o", icon, nearest }));

  const functions = findAll("a[data-first]", outline).map((link) => ({
    link,
    first: Number(link.dataset.first),
    last: Number(link.dataset.last),
  }));
  functions.reverse();
  const label = element("a", { id: "current-function", hidden: "" });
  find("h1", bar)?.after(label);

  /** @type {HTMLElement | undefined} */
  let current;
  const update = () => {
    const line = lineInView();
    const link = functions.find(({ first, last }) => first <= line && line <= last)?.link;
    if (link === current) return;
    current?.removeAttribute("aria-current");
    current = link;
    label.hidden = !link;
    if (!link) return;
    label.textContent = link.textContent?.replace(find("small", link)?.textContent ?? "", "") ?? "";
    label.href = link.getAttribute("href") ?? "";
    link.setAttribute("aria-current", "location");
    const offset = link.getBoundingClientRect().top - outline.getBoundingClientRect().top;
    if (offset < 0 || offset > outline.clientHeight * 0.9)
      outline.scrollTop += offset - outline.clientHeight / 2;
  };
  const updateSoon = () => afterLayout(update);
  addEventListener("scroll", updateSoon, { passive: true });
  updateSoon();
}
