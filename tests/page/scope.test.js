import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mergedOutbox } from "../../plancanvas/static/shell/model/batches.js";
import { readEntry } from "../../plancanvas/static/shell/model/entries.js";
import { offersParts, outermost, toggled, upTo } from "../../plancanvas/static/shell/model/scope.js";
import { unseenWithin } from "../../plancanvas/static/shell/model/unseen.js";
import { VERDICTS } from "../../plancanvas/static/shell/model/verdicts.js";
import { batch, chatBatch, hash, keyed, review, revisionsOf, showing } from "./support.js";

const CHOICES = [
  ["A", 1, 9],
  ["A1", 3, 5],
  ["A2", 6, 9],
  ["B", 10, 19],
  ["B1", 12, 15],
  ["B2", 16, 19],
].map(([name, first, last]) => ({ name, first, last }));
const sections = { sha256: hash("a"), choices: CHOICES, covered: [] };

test("the names that are sent cover exactly the boxes that are ticked", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.boolean(), fc.constantFrom(...CHOICES))), (presses) => {
      const press = (ticked, [isUpTo, choice]) => (isUpTo ? upTo(CHOICES, choice) : toggled(CHOICES, ticked, choice));
      const ticked = presses.reduce(press, []);
      const sent = outermost(CHOICES, ticked);
      const covered = CHOICES.map(({ name }) => name).filter((name) => sent.some((each) => name.startsWith(each)));
      assert.deepEqual(covered, ticked);
    }),
  );
});

test("up to a subsection leaves out the rest of its parent", () => {
  assert.deepEqual(outermost(CHOICES, upTo(CHOICES, CHOICES[4])), ["A", "B1"]);
});

test("plan mode offers no part", () => {
  const offers = [false, true].map((isPlanMode) => offersParts(showing({ sections, review: review({ isPlanMode }) })));
  assert.deepEqual(offers, [true, false]);
});

test("only unseen changes in the chosen sections count, and all do if a section is unknown", () => {
  const changes = [
    { id: "in A", lines: [4, 4] },
    { id: "in B", lines: [13, 13] },
    { id: "between", after: 9 },
  ];
  const all = changes.map(({ id }) => id);
  const round = { sha256: hash("a"), assets: {}, unseen: all };
  const state = showing({ sections, round, marks: { sha256: hash("a"), changes } });
  const within = (name) => unseenWithin(state, { verdict: "approve-part", sections: [name] });
  assert.deepEqual(["A", "B", "C"].map(within), [["in A", "between"], ["in B", "between"], all]);
});

test("the outbox sends a yes to all only if that was the last verdict", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...VERDICTS, undefined)), (verdicts) => {
      const batches = verdicts.map((verdict, at) =>
        batch(at, { verdict, sections: verdict === "approve-part" ? ["A"] : undefined }),
      );
      const { items } = mergedOutbox(showing({ outbox: keyed("id", batches) }));
      const whole = items.filter((item) => item.verdict === "approve" && !item.keepsScope);
      assert.equal(whole.length, verdicts.findLast(Boolean) === "approve" ? 1 : 0);
    }),
  );
});

test("a decline is about the text that was on screen, whatever was sent after it", () => {
  const batches = [batch(1, { verdict: "decline-amendment" }), { ...chatBatch(2, "Hello"), sha256: hash("b") }];
  const state = showing({ outbox: keyed("id", batches), revisions: keyed("number", revisionsOf("ab")) });
  const { revision, items } = mergedOutbox(state);
  assert.deepEqual([revision, items.map((item) => item.declinesAmendment)], [1, [true, undefined]]);
});

test("a stored verdict is used only if it says exactly what it is about", () => {
  const isUsed = (fields) => "whole" in readEntry("outbox", "batch-1", JSON.stringify(batch(1, fields)));
  assert.equal(isUsed({ verdict: "approve-part", sections: ["A"] }), true);
  assert.equal(isUsed({ verdict: "approve-part" }), false);
  assert.equal(isUsed({ verdict: "approve", sections: ["A"] }), false);
  assert.equal(isUsed({ verdict: "accept-amendment", sha256: undefined }), false);
});
