/**
 * Looks up all text for people in the page's language. Keys are written out at each call, so that a test can find them
 * all.
 */

import { LANGUAGE, LOCALE } from "./language.js";
import { TABLES } from "./languages.js";
import { lazily } from "./lazily.js";

/** @typedef {keyof typeof import("./languages/en.js").default} TextKey */
/** @typedef {{other: string} & Partial<Record<Intl.LDMLPluralRule, string>>} PluralForms */

/** @typedef {Record<TextKey, string | PluralForms>} Table */

const TABLE = /** @type {Table} */ (TABLES[LANGUAGE]);
const plurals = lazily(() => new Intl.PluralRules(LANGUAGE));

/**
 * @param {string | PluralForms} entry
 * @param {unknown} count
 */
function patternOf(entry, count) {
  if (typeof entry === "string") return entry;
  return entry[plurals().select(Number(count))] ?? entry.other;
}

/** @param {string[]} items */
export function listOf(items) {
  return items.join(t("list.separator"));
}

/**
 * @param {TextKey} key
 * @param {Record<string, string | number>} [values] `count` chooses the plural form.
 */
export function t(key, values = {}) {
  return tParts(key, values).join("");
}

/**
 * Returns the text in pieces, for a sentence with elements in it.
 * @template Value
 * @param {TextKey} key
 * @param {Record<string, Value>} values
 * @returns {(string | Value)[]}
 */
export function tParts(key, values) {
  const { count } = values;
  /** @type {Record<string, string | Value>} */
  const shown = typeof count === "number" && count > 999 ? { ...values, count: count.toLocaleString(LOCALE) } : values;
  // Splitting on a group leaves the names at the odd places.
  const pieces = patternOf(TABLE[key], count).split(/\{(\w+)\}/);
  return pieces.map((piece, index) => (index % 2 ? (shown[piece] ?? `{${piece}}`) : piece));
}
