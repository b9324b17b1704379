import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { batch, comment, draft, MemoryStorage, message, openTab, PREFIX } from "./support.js";

/** The daemon's table, with the rule of `store/drafts.py`. */
function daemon() {
  const rows = new Map();
  return {
    rows,
    store(edits) {
      for (const { name, version, replaces, value } of edits) {
        if (rows.has(name) && !replaces.includes(rows.get(name).version)) continue;
        rows.set(name, { name, version, value: value && JSON.stringify(value) });
      }
    },
    pushTo: (tab) => tab.sync.receive({ type: "drafts", fresh: true, drafts: [...rows.values()] }),
  };
}

function exchange(server, ...tabs) {
  do {
    for (const tab of tabs) {
      server.pushTo(tab);
      server.store(tab.sync.dueEdits());
    }
    for (const tab of tabs) server.pushTo(tab);
  } while (tabs.some((tab) => tab.sync.dueEdits().length));
}

const textsOf = ({ state }) => [...state.drafts.values(), ...state.comments.values()].map(({ text }) => text).sort();
const STEPS = ["type", "comment", "post", "lose a post", "hear", "reload"];

test("however two browsers type, post, hear and reload, both end with every word, and nothing stays in their storage", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(1), fc.constantFrom(...STEPS)), { maxLength: 40, size: "max" }), (steps) => {
      const server = daemon();
      const storages = [new MemoryStorage(), new MemoryStorage()];
      const tabs = storages.map((storage) => openTab(storage));
      const typed = [];
      for (const [index, [browser, step]] of steps.entries()) {
        const { state, saved, sync } = tabs[browser];
        const word = `word${index}x`;
        if (step === "type") saved.editDraft("message", { text: `${state.drafts.get("message")?.text ?? ""} ${word}` });
        if (step === "comment")
          saved.save("comments", "c", comment(`${state.comments.get("c")?.text ?? ""} ${word}`, { uid: "c" }));
        if (step === "type" || step === "comment") typed.push(word);
        if (step === "post") server.store(sync.dueEdits());
        if (step === "lose a post") sync.dueEdits();
        if (step === "hear") server.pushTo(tabs[browser]);
        if (step === "reload") {
          tabs[browser] = openTab(storages[browser]);
          server.pushTo(tabs[browser]);
        }
      }
      exchange(server, ...tabs);
      assert.deepEqual(textsOf(tabs[0]), textsOf(tabs[1]));
      assert.deepEqual(
        new Set(
          textsOf(tabs[0])
            .join()
            .match(/word\d+x/g),
        ),
        new Set(typed),
      );
      assert.deepEqual(
        storages.flatMap(({ entries }) => [...entries]),
        [],
      );
    }),
  );
});

test("one browser's own edits never stand twice, though it deletes words and its posts go unanswered", () => {
  const edits = fc.array(fc.tuple(fc.stringMatching(/^[a-c]{1,4}$/), fc.boolean(), fc.boolean(), fc.boolean()), {
    minLength: 1,
  });
  fc.assert(
    fc.property(edits, (steps) => {
      const [server, storage] = [daemon(), new MemoryStorage()];
      let tab = openTab(storage);
      server.pushTo(tab);
      for (const [text, posts, hears, reloads] of steps) {
        tab.saved.editDraft("message", { text });
        if (posts) server.store(tab.sync.dueEdits());
        if (reloads) tab = openTab(storage);
        if (hears || reloads) server.pushTo(tab);
      }
      exchange(server, tab);
      assert.deepEqual(textsOf(tab), [steps.at(-1)[0]]);
    }),
  );
});

test("a comment that was discarded while the daemon was away does not come back", () => {
  const [server, storage] = [daemon(), new MemoryStorage()];
  const tab = openTab(storage);
  tab.saved.save("comments", "c", comment("Never mind", { uid: "c" }));
  exchange(server, tab);
  tab.saved.save("comments", "c", null);
  const later = openTab(storage);
  exchange(server, later);
  assert.deepEqual([textsOf(later), server.rows.get("comments:c").value], [[], null]);
});

test("a draft stays in the daemon while its batch is on its way, and is not shown once the batch has arrived", () => {
  const [server, tab] = [daemon(), openTab()];
  tab.saved.save("drafts", "message", draft("Stop"));
  exchange(server, tab);
  tab.saved.save("outbox", "batch-1", batch(1));
  tab.saved.save("drafts", "message", null);
  exchange(server, tab);
  const [before, after] = [openTab(), openTab()];
  after.store.update({ messages: new Map([["fb-1", message("fb-1", { uid: draft("Stop").uid })]]) });
  exchange(server, before, after);
  assert.deepEqual([textsOf(before), textsOf(after)], [["Stop"], []]);
});

test("a daemon with a new database is given what the tab holds, and so is what a release left in the storage", () => {
  const tab = openTab(new MemoryStorage([[`${PREFIX}drafts:message`, JSON.stringify(draft("From before"))]]));
  exchange(daemon(), tab);
  const [second, other] = [daemon(), openTab()];
  exchange(second, tab, other);
  assert.deepEqual(textsOf(other), ["From before"]);
});
