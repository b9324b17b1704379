import assert from "node:assert/strict";
import { test } from "node:test";
import { patchFor, viewRequest } from "../../plancanvas/static/shell/model/pushes.js";
import { currentMarks } from "../../plancanvas/static/shell/model/revisions.js";
import { comment, hash, keyed, message, review, revisionsOf, showing } from "./support.js";

const after = (state, push) => ({ ...state, ...patchFor(state, push) });
const statePush = (fields) => ({
  type: "state",
  state: review(),
  fresh: false,
  messages: [],
  revisions: [],
  ...fields,
});
const threeRevisions = { revisions: keyed("number", revisionsOf("abc")), messages: keyed("id", [message("fb-1")]) };

test("a push adds to the messages and revisions, and a fresh one replaces them", () => {
  const pushed = { messages: [message("fb-2")], revisions: revisionsOf("z") };
  const added = after(showing(threeRevisions), statePush({ ...pushed, revisions: revisionsOf("abcd").slice(3) }));
  assert.deepEqual([[...added.messages.keys()], added.revisions.size], [["fb-1", "fb-2"], 4]);
  const replaced = after(showing(threeRevisions), statePush({ ...pushed, fresh: true }));
  assert.deepEqual([[...replaced.messages.keys()], [...replaced.revisions.values()]], [["fb-2"], revisionsOf("z")]);
});

test("a chosen revision follows its text to a new number, or is dropped with it", () => {
  const chosen = showing({ ...threeRevisions, revision: 3, base: 1 });
  const { revision, base } = after(chosen, statePush({ fresh: true, revisions: revisionsOf("cz") }));
  assert.deepEqual([revision, base], [1, null]);
});

test("a plan is put together from what the tab has, the pieces and the push", () => {
  const plan = {
    documents: [],
    lines: ["one", "two", "# Three"],
    blocks: ["first", "gone", "last"].map((id, index) => [index + 1, id]),
    html: { first: "1", gone: "2", last: "3" },
    outline: [[3, 1, "Three", "three"]],
    tasks: ["open", "open"],
  };
  const none = { lines: [], blocks: [], html: [], outline: [], tasks: [] };
  const kept = { lines: [1, 1], blocks: [1, 1], outline: [0, 1], tasks: [1, 0] };
  const piece = { ...none, type: "piece", lines: ["2a"], blocks: [[2, "made"]] };
  const push = { ...none, type: "plan", documents: [], kept, lines: ["2b"], html: [["made", "2ab"]], tasks: ["done"] };
  assert.deepEqual(after(after(showing({ plan }), piece), push).plan, {
    documents: [],
    lines: ["one", "2a", "2b", "# Three"],
    blocks: [
      [1, "first"],
      [2, "made"],
      [4, "last"],
    ],
    html: { first: "1", made: "2ab", last: "3" },
    outline: [[4, 1, "Three", "three"]],
    tasks: ["open", "done"],
  });
});

test("marks count only for the text that they were made for, whatever its number", () => {
  const marks = { type: "marks", revision: 1, sha256: hash("a") };
  assert.equal(currentMarks(after(showing(), marks)), marks);
  assert.equal(currentMarks(after(showing(), { ...marks, sha256: hash("b") })), null);
});

test("the daemon is asked to place drafts by their text, and by a number only where that is known", () => {
  const comments = keyed("uid", [comment("here"), comment("gone", { sha256: hash("z") })]);
  const { drafts } = viewRequest(showing({ comments, revisions: keyed("number", revisionsOf("ba")) }));
  assert.deepEqual(drafts, [
    { uid: "comment here", revision: 2, sha256: hash("a"), span: [1, 0, 1, 5] },
    { uid: "comment gone", revision: 0, sha256: hash("z"), span: [1, 0, 1, 5] },
  ]);
});
