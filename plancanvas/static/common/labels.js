/** Imported first by each page, it puts the words into a page's own HTML: `data-text` as text, and `data-label` as a name. */

/** @import { TextKey } from "./text.js" */

import { LANGUAGE } from "./language.js";
import { t } from "./text.js";

document.documentElement.lang = LANGUAGE;
for (const labelled of document.querySelectorAll("[data-text]")) {
  labelled.prepend(t(/** @type {TextKey} */ (labelled.getAttribute("data-text"))));
}
for (const named of document.querySelectorAll("[data-label]")) {
  named.ariaLabel = t(/** @type {TextKey} */ (named.getAttribute("data-label")));
}
