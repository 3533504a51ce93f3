// The file tree. A folder's entries are fetched when it is first opened.
import { panelSwitch } from "./choices.js";
import { ROOT, element, fetchMarkup, find, findAll, targetOf } from "./dom.js";

/**
 * Opens the folders on the way to `here`.
 * @param {HTMLElement} folder
 * @param {string} here The page's path, percent-encoded as in links.
 */
async function fill(folder, here) {
  const url = folder.dataset.url;
  if (!url) return;
  delete folder.dataset.url;
  const entries = (await fetchMarkup(url))?.firstElementChild;
  if (!entries) {
    folder.dataset.url = url;
    return;
  }
  folder.append(entries);
  for (const entry of findAll(":scope > *", entries)) {
    if (entry.getAttribute("href") === `${ROOT.pathname}xref/${here}`) {
      entry.setAttribute("aria-current", "page");
      entry.scrollIntoView({ block: "center" });
    } else if (entry.dataset.url && `${ROOT.pathname}tree/${here}`.startsWith(entry.dataset.url)) {
      entry.toggleAttribute("open", true);
    }
  }
}

export function addTree() {
  const link = find(".path-bar h1 a[href*=\"/xref/\"]:last-child")?.getAttribute("href");
  if (!link) return;
  const here = link.slice(`${ROOT.pathname}xref/`.length);
  const tree = element("nav", { id: "tree", "aria-label": "Files", "data-url": `${ROOT.pathname}tree/` });
  // This event does not bubble.
  tree.addEventListener("toggle", (event) => fill(targetOf(event, "details") ?? tree, here), true);
  find("main")?.before(tree);

  const icon = "M2 3h12v10H2zM6 3v10";
  const onShow = () => fill(tree, here);
  find(".path-bar")?.prepend(panelSwitch(tree, { label: "File tree", key: "f", icon, onShow }));
}
