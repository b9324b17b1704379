/** The one way to text for people. Keys are written out at each call, so that a test can find them all. */

import { ENGLISH } from "./english.js";

/** @typedef {keyof typeof ENGLISH} TextKey */
/** @typedef {{other: string} & Partial<Record<Intl.LDMLPluralRule, string>>} PluralForms */

const PLURALS = new Intl.PluralRules("en");

/**
 * @param {TextKey} key
 * @param {Record<string, string | number>} [values] `count` chooses the plural form.
 */
export function t(key, values = {}) {
  return tParts(key, values).join("");
}

/**
 * The text in pieces, for a sentence with elements in it.
 * @template Value
 * @param {TextKey} key
 * @param {Record<string, Value>} values
 * @returns {(string | Value)[]}
 */
export function tParts(key, values) {
  /** @type {string | PluralForms} */
  const entry = ENGLISH[key];
  const pattern = typeof entry === "string" ? entry : (entry[PLURALS.select(Number(values.count))] ?? entry.other);
  // Splitting on a group leaves the names at the odd places.
  return pattern.split(/\{(\w+)\}/).map((piece, index) => (index % 2 ? (values[piece] ?? `{${piece}}`) : piece));
}
