import assert from "node:assert/strict";
import { test } from "node:test";
import { ENGLISH } from "../../../plancanvas/static/common/english.js";
import { matchesIn, sources } from "./sources.js";

const MACHINERY = ["common/english.js", "common/text.js", "common/labels.js"];
const scripts = sources(".js")
  .filter(({ name }) => !MACHINERY.includes(name))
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
    [],
  );
});

test("no script holds a sentence", () => {
  assert.deepEqual(matchesIn(scripts, /["`](?!Bearer )[A-Z][a-z]+ [a-z$].*/g), []);
});

test("the HTML and the style sheets hold no words but the product's name", () => {
  assert.deepEqual(matchesIn(pages, />(?!plancanvas<)[^<]*\p{L}[^<]*<|(aria-label|title|alt)="[^"]+"/gu), []);
  assert.deepEqual(matchesIn(sources(".css"), /content: "[^"]*\p{L}.*/gu), []);
});
