/**
 * Puts translated text into a page's own HTML: `data-text` as content, and `data-label` as the accessible name. Each
 * page imports this module first.
 */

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
