// Fetches what a first page of results has left out: exact counts, and the search's slow steps.
import { fetchMarkup, find, findAll } from "./dom.js";

const COUNTS = [".facets", ".total", ".pagetitle", ".pager"];

/**
 * A link that has the focus passes it on to its copy.
 * @param {string} part
 * @param {HTMLElement} page
 */
function replace(part, page) {
  const [shown, complete] = [find(part), find(part, page)];
  if (!shown || !complete) return;
  const focused = find("a:focus", shown)?.getAttribute("href");
  shown.replaceWith(complete);
  const copy = findAll("a", complete).find((link) => link.getAttribute("href") === focused);
  copy?.focus({ preventScroll: true });
}

export async function completeResults() {
  const link = find("a.complete.quick");
  if (!(link instanceof HTMLAnchorElement)) return;
  const page = await fetchMarkup(link.href);
  if (!page) return;
  const changesRows = find(".deferred") !== null;
  for (const part of changesRows ? ["#results"] : COUNTS) replace(part, page);
  // Back must lead to these rows, since the reader's place is kept by position.
  if (changesRows) history.replaceState(history.state, "", link.href);
}
