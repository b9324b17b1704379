import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { mergedOutbox } from "../../plancanvas/static/shell/model/batches.js";
import { receipt } from "../../plancanvas/static/shell/model/receipt.js";
import { pins } from "../../plancanvas/static/shell/model/threads.js";
import {
  batch,
  chatBatch,
  comment,
  draft,
  hash,
  keyed,
  MemoryStorage,
  message,
  openTab,
  PREFIX,
  showing,
} from "./support.js";

const METHODS = ["length", "key", "getItem", "setItem", "removeItem"];

/** Whole entries of each kind. What the person wrote in each is a word of the form `word7x`. */
const WHOLE = [
  ["drafts:message", draft("word1x", { uid: "d1" })],
  ["drafts:re-2", draft("word2x", { uid: "d2", choices: ["word3x"] })],
  ["comments:c1", comment("word4x", { uid: "c1", old: "First", mode: "replace", replacement: "word5x" })],
  ["outbox:batch-1", batch(1, { comments: [comment("word6x", { uid: "c2" })] })],
  [
    "outbox:batch-2",
    batch(2, { drafts: [{ box: "fb-1", draft: draft("word7x", { uid: "d3" }) }], verdict: "approve" }),
  ],
];

function pathsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => [[name], ...pathsIn(inner).map((path) => [name, ...path])]);
}

function replacedAt(whole, path, replace) {
  const copy = structuredClone(whole);
  const parent = path.slice(0, -1).reduce((outer, name) => outer[name], copy);
  parent[path.at(-1)] = replace(parent[path.at(-1)]);
  return JSON.stringify(copy);
}

/** The entry as it should be, cut short, or with one part missing, wrapped or of another type. */
function storedForms(whole) {
  const text = JSON.stringify(whole);
  const path = fc.constantFrom(...pathsIn(whole));
  return fc.oneof(
    fc.constant(text),
    fc.nat(text.length).map((length) => text.slice(0, length)),
    fc.constant(`[${text}]`),
    fc.json(),
    path.map((at) => replacedAt(whole, at, () => undefined)),
    path.map((at) => replacedAt(whole, at, (part) => ({ wrapped: part }))),
    fc.tuple(path, fc.oneof(fc.jsonValue(), fc.constant(1e300))).map(([at, junk]) => replacedAt(whole, at, () => junk)),
  );
}

const anyEntries = fc.tuple(...WHOLE.map(([name, whole]) => storedForms(whole).map((text) => [PREFIX + name, text])));
const wordsIn = (texts) => [...new Set([...texts].join().match(/word\dx/g))].sort();
const wordsOf = ({ drafts, comments, outbox }) => wordsIn([JSON.stringify([...drafts, ...comments, ...outbox])]);

test("whatever is stored, the page has every word of it, can work with it, and has it again after a reload", () => {
  fc.assert(
    fc.property(anyEntries, (entries) => {
      const storage = new MemoryStorage(entries);
      const written = wordsIn(storage.entries.values());
      const { state } = openTab(storage);
      assert.deepEqual(wordsOf(state), written);

      const { drafts, comments, outbox } = state;
      const connected = showing({ drafts, comments, outbox, marks: { sha256: hash("a"), placements: {} } });
      for (const derive of [mergedOutbox, pins, receipt]) derive(connected);

      const reloaded = openTab(storage).state;
      assert.deepEqual(wordsOf(reloaded), written);
      assert.equal(reloaded.notice, null);
    }),
  );
});

test("whatever the storage refuses, it loses no word, and the person can go on writing", () => {
  fc.assert(
    fc.property(anyEntries, fc.subarray(METHODS), (entries, fails) => {
      const storage = new MemoryStorage(entries, fails);
      const written = wordsIn(storage.entries.values());
      const { state, saved } = openTab(storage);
      const inTab = wordsOf(state);
      assert.deepEqual(wordsIn([...storage.entries.values(), ...inTab]), written);
      saved.editDraft("fb-9", { text: "New" });
      assert.equal(state.drafts.get("fb-9").text, "New");
      assert.equal(saved.saveAgain(), !fails.includes("setItem"));
    }),
  );
});

test("a damaged entry stays in a full storage until its words are safe elsewhere", () => {
  const storage = new MemoryStorage([[`${PREFIX}comments:c1`, '{"text": "Half a thou']], ["setItem"]);
  openTab(storage);
  storage.fails = [];
  assert.equal(openTab(storage).state.drafts.get("message").text, '{"text": "Half a thou');
});

test("whole entries are taken as they are, with a later build's fields, and other keys are left alone", () => {
  const entries = WHOLE.map(([name, whole]) => [PREFIX + name, JSON.stringify({ ...whole, later: true })]);
  entries.push([`${PREFIX}seen:1`, "{"], ["plancanvas:ffffffffffff:drafts:message", "{"]);
  const storage = new MemoryStorage(entries);
  const { state } = openTab(storage);
  assert.deepEqual([state.drafts.size, state.comments.size, state.outbox.size, state.notice], [2, 1, 2, null]);
  assert.deepEqual([...storage.entries].slice(0, entries.length), entries);
});

test("of a comment with the wrong shape, the words and images are kept and the bookkeeping is not", () => {
  const damaged = comment("Too slow", { at: "", attachments: ["0a1b.png"] });
  const { state } = openTab(new MemoryStorage([[`${PREFIX}comments:${damaged.uid}`, JSON.stringify(damaged)]]));
  const { text, attachments } = state.drafts.get("message");
  assert.deepEqual({ text, attachments }, { text: "Too slow\n\nFirst", attachments: ["0a1b.png"] });
});

for (const [flaw, name, stored] of [
  ["is cut short", "batch-1", '{"id": "batch-1", "drafts": [{"draft": {"text": "Only if'],
  ["stands under another name", "other", JSON.stringify(chatBatch(1, "Only if"))],
  [
    "approves no hash",
    "batch-1",
    JSON.stringify({ ...chatBatch(1, "Only if"), verdict: "approve", sha256: undefined }),
  ],
]) {
  test(`nothing goes out behind a batch that ${flaw}`, () => {
    const approval = JSON.stringify(batch(2, { verdict: "approve" }));
    const storage = new MemoryStorage([
      [`${PREFIX}outbox:${name}`, stored],
      [`${PREFIX}outbox:batch-2`, approval],
    ]);
    const { state } = openTab(storage);
    assert.equal(state.outbox.size, 0);
    assert.deepEqual([...storage.entries.keys()], [`${PREFIX}drafts:message`, `${PREFIX}edit:drafts:message`]);
    assert.match(state.drafts.get("message").text, /Only if/);
    assert.match(state.notice.text, /nothing that waited was sent/);
  });
}

test("a draft whose thread is gone moves to the message box, once though two tabs see it", () => {
  const storage = new MemoryStorage([[`${PREFIX}drafts:fb-1`, JSON.stringify(draft("Half a reply"))]]);
  const [first, second] = [openTab(storage), openTab(storage)];
  first.store.update({ review: {}, messages: keyed("id", [message("fb-1")]) });
  first.saved.rescueStrandedDrafts();
  assert.deepEqual([...first.state.drafts.keys()], ["fb-1"]);
  for (const { store, saved } of [first, second]) {
    saved.load(`${PREFIX}drafts:message`);
    store.update({ review: {}, messages: new Map() });
    saved.rescueStrandedDrafts();
  }
  assert.deepEqual(
    [...openTab(storage).state.drafts].map(([box, { text }]) => [box, text]),
    [["message", "Half a reply"]],
  );
});
