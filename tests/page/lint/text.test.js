import assert from "node:assert/strict";
import { test } from "node:test";
import { TABLES } from "../../../plancanvas/static/common/languages.js";
import { matchesIn, sources } from "./sources.js";

const ENGLISH = TABLES.en;
const MACHINERY = /^common\/(languages\/.*|text\.js|labels\.js)$/;
// These are read by the machinery itself.
const OWN_KEYS = ["language.name", "list.separator"];
const scripts = sources(".js")
  .filter(({ name }) => !MACHINERY.test(name))
  .map(({ name, text }) => ({ name, text: text.replace(/\/\*\*.*?\*\/|(?<=^|\s)\/\/ [^\n]*/gs, "") }));
const pages = sources(".html");
const USE = /(?:\bt(?:Parts)?\(\s*|data-(?:text|label)=)"([^"]*)"/g;
const used = new Set([...scripts, ...pages].flatMap(({ text }) => [...text.matchAll(USE)].map(([, key]) => key)));

test("every key is written out where it is used", () => {
  assert.deepEqual(matchesIn(scripts, /\bt(Parts)?\(\s*[^\s"].*/g), []);
});

test("no key is missing from the table", () => {
  assert.deepEqual(
    [...used].filter((key) => !(key in ENGLISH)),
    [],
  );
});

test("no key of the table is unused", () => {
  assert.deepEqual(
    Object.keys(ENGLISH).filter((key) => !used.has(key)),
    OWN_KEYS,
  );
});

for (const [language, table] of Object.entries(TABLES)) {
  test(`${language} has the same keys, and the same values in each`, () => {
    const valuesOf = (entries) =>
      Object.entries(entries).map(([key, text]) => [key, [...new Set((text.other ?? text).match(/\{\w+\}/g))].sort()]);
    assert.deepEqual(valuesOf(table), valuesOf(ENGLISH));
  });
}

test("no script holds Chinese, or hands English words straight to the page", () => {
  assert.deepEqual(matchesIn(scripts, /\p{sc=Han}.*/gu), []);
  const sink =
    /(?:\b(?:button|warn|announce|explain)\(|setText\([^,]*, |(?:textContent|ariaLabel|title) = |(?:"aria-label"|title|placeholder|alt): )/;
  assert.deepEqual(matchesIn(scripts, new RegExp(`${sink.source}["\`]\\p{L}.*`, "gu")), []);
});

test("no script holds a sentence", () => {
  assert.deepEqual(matchesIn(scripts, /["`](?!Bearer )[A-Z][a-z]+ [a-z$].*/g), []);
});

test("the HTML and the style sheets hold no words but the product's name", () => {
  assert.deepEqual(matchesIn(pages, />(?!plancanvas<)[^<]*\p{L}[^<]*<|(aria-label|title|alt)="[^"]+"/gu), []);
  assert.deepEqual(matchesIn(sources(".css"), /content: "[^"]*\p{L}.*/gu), []);
});
