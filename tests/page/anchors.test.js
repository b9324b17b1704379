import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { checkedAnchor } from "../../plancanvas/static/shell/model/anchors.js";
import { readEntry } from "../../plancanvas/static/shell/model/entries.js";
import { comment } from "./support.js";

test("whatever a frame claims, the comment on it can be stored and read again", () => {
  const anything = fc.anything();
  const claim = fc.record(
    {
      span: fc.oneof(anything, fc.array(fc.integer({ min: -1, max: 12 }), { minLength: 3, maxLength: 5 })),
      selector: anything,
      tag: anything,
      snippet: anything,
      textRange: fc.oneof(anything, fc.record({ text: anything })),
      cell: anything,
      node: anything,
    },
    { requiredKeys: [] },
  );
  fc.assert(
    fc.property(fc.oneof(claim, anything), (given) => {
      const written = comment("Why?", { anchor: checkedAnchor(given, 10) });
      assert.ok("whole" in readEntry("comments", written.uid, JSON.stringify(written)));
    }),
  );
});

test("a span is kept only if it runs forward within the plan", () => {
  const spanOf = (span) => checkedAnchor({ span }, 10).span;
  for (const span of [
    [1, 0, 1, 0],
    [2, 5, 10, 0],
  ])
    assert.deepEqual(spanOf(span), span);
  for (const span of [
    [0, 0, 1, 0],
    [1, 0, 11, 0],
    [2, 0, 1, 9],
    [1, 5, 1, 4],
    [1, 0.5, 2, 0],
    [1, 0, 2],
  ]) {
    assert.equal(spanOf(span), undefined, String(span));
  }
});

test("a long quote is cut, and not into half a character", () => {
  const { snippet } = checkedAnchor({ snippet: "x".concat("😀".repeat(2000)) }, 1);
  assert.deepEqual([snippet.length, snippet.isWellFormed()], [2000, true]);
});
