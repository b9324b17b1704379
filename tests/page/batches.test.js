import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mergedOutbox, unconfirmedMessages } from "../../plancanvas/static/shell/model/batches.js";
import { batch, chatBatch, comment, draft, hash, keyed, message, revisionsOf, showing } from "./support.js";

const waiting = (batches, fields) => showing({ outbox: keyed("id", batches), ...fields });
const known = (letters) => ({ revisions: keyed("number", revisionsOf(letters)) });

test("an approval goes out only as the last verdict, and with the hash that it was given on", () => {
  const step = fc.tuple(fc.constantFrom("approve", "request-changes", undefined), fc.constantFrom("a", "b", "c"));
  fc.assert(
    fc.property(fc.array(step, { minLength: 1 }), (steps) => {
      const batches = steps.map(([verdict, letter], at) => batch(at, { verdict, sha256: hash(letter) }));
      const { items, sha256 } = mergedOutbox(waiting(batches.toReversed(), known("ab")));
      const last = batches.filter((each) => each.verdict).at(-1);
      const approvals = items.filter((item) => item.verdict === "approve").map((item) => [item.uid, sha256]);
      assert.deepEqual(approvals, last?.verdict === "approve" ? [[last.id, last.sha256]] : []);
    }),
  );
});

test("a text that has another number now is sent under that number", () => {
  const { revision, items } = mergedOutbox(waiting([batch(1, { comments: [comment("Why?")] })], known("ba")));
  assert.deepEqual([revision, items[0].revision, items[0].anchor.span], [2, 2, [1, 0, 1, 5]]);
});

test("a suggestion on a text that is gone goes in words, without lines", () => {
  const suggestion = comment("Shorter", { old: "First", mode: "replace", replacement: "1st" });
  const { revision, items } = mergedOutbox(waiting([batch(1, { comments: [suggestion] })], known("b")));
  assert.deepEqual([revision, items[0].anchor.span, items[0].suggestion], [undefined, undefined, undefined]);
  assert.equal(items[0].text, 'Replace "First" with "1st".\n\nShorter');
});

test("a draft's box decides what it is sent as", () => {
  const drafts = ["re-2", "fb-1", "message"].map((box) => ({ box, draft: draft(box) }));
  const { items } = mergedOutbox(waiting([batch(1, { drafts })]));
  assert.deepEqual(
    items.map(({ kind, question, thread }) => [kind, question ?? thread]),
    [
      ["answer", "re-2"],
      ["annotation", "fb-1"],
      ["chat", undefined],
    ],
  );
});

test("what the daemon has already is neither sent nor shown again", () => {
  const messages = keyed("id", [message("fb-1", { uid: "draft Once" })]);
  const state = waiting([chatBatch(1, "Once"), chatBatch(2, "Twice")], { messages });
  const texts = (items) => items.map((item) => item.text);
  assert.deepEqual([texts(mergedOutbox(state).items), texts(unconfirmedMessages(state))], [["Twice"], ["Twice"]]);
});
