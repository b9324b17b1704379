import assert from "node:assert/strict";
import { test } from "node:test";
import { merged } from "../../plancanvas/static/shell/model/block-edits.js";

test("an edit carried to the agent's new text undoes none of that", () => {
  assert.equal(merged("Wait 3 days", "Wait 9 days", "Pause 3 days"), "Pause 9 days");
  assert.equal(merged("4. Tell us", "4. Tell us all", "4. Tell us\n5. Rest"), "4. Tell us all\n5. Rest");
  assert.equal(merged("Wait 3 days", "Wait 9 days", "Wait 30 days"), null);
});
