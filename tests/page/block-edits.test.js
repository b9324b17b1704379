import assert from "node:assert/strict";
import { test } from "node:test";
import { afterAction, completedText, merged } from "../../plancanvas/static/shell/model/block-edits.js";

test("an edit carried to the agent's new text undoes none of that", () => {
  assert.equal(merged("Wait 3 days", "Wait 9 days", "Pause 3 days"), "Pause 9 days");
  assert.equal(merged("4. Tell us", "4. Tell us all", "4. Tell us\n5. Rest"), "4. Tell us all\n5. Rest");
  assert.equal(merged("Wait 3 days", "Wait 9 days", "Wait 30 days"), null);
});

test("an added row is closed and has the cells of the row above", () => {
  for (const [old, kind, typed, added] of [
    ["| a | b | c |", "row", "r4", "| r4 | | |"],
    ["| a | b | c |", "row", "r4 | x", "| r4 | x | |"],
    ["| a | b |", "row", "r4 | x |", "| r4 | x |"],
    ["| a \\| z | b |", "row", "x \\|", "| x \\| | |"],
    ["> a | b", "row", "x\n> | y", "> | x | |\n> | y | |"],
    ["| a | b |", "row", "x\n\nText", "| x | |\n\nText"],
    ["- a | b", "item", "x", "- x"],
  ]) {
    const stub = afterAction([old], { kind, peers: [[1, 1]], index: 0 }, "add");
    assert.equal(completedText({ ...stub, text: stub.made + typed }), `${old}\n${added}`);
  }
});
