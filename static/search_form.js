// Carries the choice of projects and of page size from one search to the next. The choices stay out
// of links to files, which clients scrape.
import { ROOT, element, find, findAll } from "./dom.js";

const KEY = `sextant-search ${ROOT.pathname}`;

/** @param {HTMLFormElement} form */
function remember(form) {
  const data = new FormData(form);
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ projects: data.getAll("project"), size: data.get("n") }));
  } catch {
    // Each search then starts afresh.
  }
}

/** @returns {{projects?: string[], size?: string | null}} */
function recall() {
  try {
    return JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  } catch {
    return {};
  }
}

/** @param {HTMLFormElement} form */
function restore(form) {
  const { projects = [], size } = recall();
  if (size && !find("[name=n]", form)) form.append(element("input", { type: "hidden", name: "n", value: size }));
  if (find("[name=project]:checked", form)) return;
  for (const box of /** @type {HTMLInputElement[]} */ (findAll("[name=project]", form)))
    box.checked = projects.includes(box.value);
}

/**
 * Nothing that narrows the search may be out of sight.
 * @param {HTMLFormElement} form
 */
function reveal(form) {
  const summary = find(".projects summary", form);
  const projects = new FormData(form).getAll("project");
  if (summary) summary.textContent = projects.length > 1 ? `${projects.length} projects` : String(projects[0] ?? "All projects");
  for (const field of /** @type {HTMLInputElement[]} */ (findAll(".options input", form)))
    if (field.value) field.closest("details")?.setAttribute("open", "");
}

export function addSearchForm() {
  const form = find("form[role=search]");
  if (!(form instanceof HTMLFormElement)) return;
  if (location.pathname === new URL("search", ROOT).pathname) remember(form);
  else restore(form);
  reveal(form);
  form.addEventListener("submit", () => remember(form));
  form.addEventListener("change", () => reveal(form));
  // By then the browser has put back what was typed.
  addEventListener("pageshow", () => setTimeout(() => reveal(form)));
}
