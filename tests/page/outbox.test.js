import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { startOutbox } from "../../plancanvas/static/shell/model/outbox.js";
import { batch, chatBatch, comment, openTab, settled, showing } from "./support.js";

const OUTCOMES = {
  stores: async () => "stored",
  "is unreachable": async () => "unreachable",
  "has lost its store": async () => ({ status: 503, code: "storage-lost", text: "No store." }),
  rejects: () => Promise.reject(new Error("rejected")),
  throws() {
    throw new Error("thrown");
  },
};

function sendingTab(post) {
  const tab = openTab();
  tab.store.update(showing());
  startOutbox(tab.store, tab.saved, post);
  return { ...tab, send: (sent) => tab.saved.save("outbox", sent.id, sent) };
}

test("whatever goes wrong on the way, every message arrives once and in order", async ({ mock }) => {
  mock.timers.enable({ apis: ["setTimeout"] });
  const outcomes = fc.array(fc.constantFrom(...Object.keys(OUTCOMES)));
  await fc.assert(
    fc.asyncProperty(outcomes, fc.integer({ min: 1, max: 4 }), async (planned, count) => {
      const [arrived, met] = [[], []];
      const { state, errors, send } = sendingTab(({ items }) => {
        const outcome = planned[met.length] ?? "stores";
        met.push(outcome);
        if (outcome === "stores") arrived.push(...items.map((item) => item.text));
        return OUTCOMES[outcome]();
      });
      const texts = Array.from({ length: count }, (_, index) => `Message ${index}`);
      for (const [index, text] of texts.entries()) {
        send(chatBatch(index, text));
        await settled();
      }
      for (const _ of planned) {
        mock.timers.tick(2000);
        await settled();
      }
      assert.deepEqual(arrived, texts);
      assert.deepEqual([state.outbox.size, state.notice], [0, null]);
      assert.equal(errors.length, met.filter((outcome) => outcome === "throws" || outcome === "rejects").length);
    }),
  );
});

test("a refusal gives back all that waits, also what was sent meanwhile", async () => {
  let refuse;
  const { state, send } = sendingTab(() => new Promise((resolve) => (refuse = resolve)));
  send(batch(1, { comments: [comment("Only if")], verdict: "approve" }));
  await settled();
  send(chatBatch(2, "Go ahead"));
  refuse({ status: 409, code: "stale", text: "It changed." });
  await settled();
  assert.deepEqual([state.outbox.size, state.words], [0, true]);
  assert.equal(state.comments.get("comment Only if").queued, true);
  assert.equal(state.drafts.get("message").text, "Go ahead");
  assert.equal(state.notice.text, "It changed. Nothing was sent, and what you wrote is kept.");
});

test("nothing is posted until the tab is connected", async ({ mock }) => {
  const post = mock.fn(OUTCOMES.stores);
  const { store, send } = sendingTab(post);
  store.update({ connection: "lost" });
  send(chatBatch(1, "Later"));
  await settled();
  assert.equal(post.mock.callCount(), 0);
  store.update({ connection: "open" });
  await settled();
  assert.equal(post.mock.callCount(), 1);
});
