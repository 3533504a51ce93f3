// The file tree. A folder's entries are fetched when it is first opened.
import { ROOT, element, fetchMarkup, find, findAll, targetOf } from "./dom.js";
import { panelSwitch } from "./panels.js";
import { savedPlace } from "./place.js";

/** @type {WeakSet<HTMLElement>} */
const filled = new WeakSet();

/** @param {string | null | undefined} url */
const pathOf = (url) => new URL(url ?? "", location.href).pathname;

/**
 * Opens the folders on the way to `here`, or those that were open when the page was left.
 * @param {HTMLElement} folder
 * @param {string} here The page's path, percent-encoded as in links.
 * @param {string[] | undefined} wereOpen
 */
async function fill(folder, here, wereOpen) {
  if (filled.has(folder)) return;
  filled.add(folder);
  const entries = (await fetchMarkup(folder.dataset.url ?? ""))?.firstElementChild;
  if (!entries) {
    filled.delete(folder);
    return;
  }
  folder.append(entries);
  for (const entry of findAll(":scope > *", entries)) {
    const { url } = entry.dataset;
    if (url) {
      const isOnTheWay = `${ROOT.pathname}tree/${here}`.startsWith(pathOf(url));
      entry.toggleAttribute("open", wereOpen?.length ? wereOpen.includes(url) : isOnTheWay);
    } else if (pathOf(entry.getAttribute("href")) === `${ROOT.pathname}xref/${here}`) {
      entry.setAttribute("aria-current", "page");
      entry.scrollIntoView({ block: "center" });
      // The key for the tree was quicker than its entries.
      if (document.activeElement?.id === "tree") entry.focus();
    }
  }
}

export function addTree() {
  const link = find(".path-bar h1 a[href*=\"/xref/\"]:last-child")?.getAttribute("href");
  if (!link) return;
  const here = pathOf(link).slice(`${ROOT.pathname}xref/`.length);
  const wereOpen = savedPlace()?.openUrls;
  const tree = element("nav", { id: "tree", "aria-label": "Files", "data-url": `${ROOT.pathname}tree/` });
  // This event does not bubble.
  tree.addEventListener("toggle", (event) => fill(targetOf(event, "details") ?? tree, here, wereOpen), true);
  find("main")?.before(tree);

  const icon = "M2 3h12v10H2zM6 3v10";
  const onShow = () => fill(tree, here, wereOpen);
  find(".path-bar")?.prepend(panelSwitch(tree, { label: "File tree", key: "f", icon, onShow }));
}
