import assert from "node:assert/strict";
import { test } from "node:test";
import { t, tParts } from "../../plancanvas/static/common/text.js";

test("the count chooses the plural form", () => {
  assert.deepEqual(
    [0, 1, 2].map((count) => t("changes.count", { count })),
    ["0 changes", "1 change", "2 changes"],
  );
});

test("a value is put in as it is, whatever it looks like", () => {
  assert.equal(t("suggestion.replace", { old: "{new}", new: "$&" }), "Replace {new} with $&");
});

test("a value that is no text keeps its place in the sentence", () => {
  const key = { localName: "kbd" };
  assert.deepEqual(tParts("timeline.welcomeKeys", { key }), ["Press ", key, " for the keys."]);
});
