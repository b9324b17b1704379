/** The page's own files, as text. */

import { readdirSync, readFileSync } from "node:fs";

const STATIC = new URL("../../../plancanvas/static/", import.meta.url);

/** @param {string} extension */
export function sources(extension) {
  const names = readdirSync(STATIC, { recursive: true }).filter((name) => !name.startsWith("vendor/"));
  const found = names.filter((name) => name.endsWith(extension));
  if (!found.length) throw new Error(`There are no ${extension} files in ${STATIC}.`);
  return found.map((name) => ({ name, text: readFileSync(new URL(name, STATIC), "utf8") }));
}

/**
 * Each match as "file: text", which is what a failing check should print.
 * @param {{name: string, text: string}[]} files
 * @param {RegExp} pattern
 */
export function matchesIn(files, pattern) {
  return files.flatMap(({ name, text }) => [...text.matchAll(pattern)].map(([match]) => `${name}: ${match}`));
}
