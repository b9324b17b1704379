import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { openTab, settled } from "./support.js";

test("a watcher that throws is reported, and stops neither the others nor its own next turn", () => {
  fc.assert(
    fc.property(fc.array(fc.boolean(), { minLength: 1 }), (throwing) => {
      const { store, state, errors } = openTab();
      const seen = throwing.map((throws) => {
        const modes = [];
        store.watch(["mode"], () => {
          modes.push(state.mode);
          if (throws) throw new Error("broken");
        });
        return modes;
      });
      for (const mode of ["text", "source"]) {
        store.update({ mode });
        store.flush();
      }
      for (const modes of seen) assert.deepEqual(modes, ["plan", "text", "source"]);
      assert.equal(errors.length, 3 * throwing.filter(Boolean).length);
    }),
  );
});

test("a watcher draws once for several changes, and not for others' keys or equal values", async () => {
  const { store, state } = openTab();
  const seen = [];
  store.watch(["mode", "words"], () => seen.push([state.mode, state.words]));
  store.update({ mode: "text" });
  store.update({ words: true });
  await settled();
  store.update({ mode: "text", filter: "open" });
  await settled();
  assert.deepEqual(seen, [
    ["plan", false],
    ["text", true],
  ]);
});
