// Starts every script. The pages also work without them.
import { addAssume } from "./assume.js";
import { addBranches } from "./branches.js";
import { addCompletions } from "./completions.js";
import { addConditions } from "./conditions.js";
import { find } from "./dom.js";
import { addFinder } from "./finder.js";
import { addHover } from "./hover.js";
import { addLineChoice } from "./lines.js";
import { addOutline } from "./outline.js";
import { keepPlace } from "./place.js";
import { addRevisionPicker } from "./revisions.js";
import { completeResults } from "./results.js";
import { addSearchForm } from "./search_form.js";
import { addShortcuts } from "./shortcuts.js";
import { addThemeSwitch } from "./theme.js";
import { addTree } from "./tree.js";

addThemeSwitch();
addShortcuts();
addSearchForm();
completeResults();
addCompletions();
addFinder();
addTree();
addBranches();
addAssume();
addRevisionPicker();

const listing = find("#src");
if (listing) {
  addOutline();
  addLineChoice(listing);
  addHover(listing);
  addConditions(listing);
}
keepPlace();
