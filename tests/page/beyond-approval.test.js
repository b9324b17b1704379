import assert from "node:assert/strict";
import { test } from "node:test";
import { presenceLine } from "../../plancanvas/static/shell/model/presence.js";
import { keyed, message, review, showing } from "./support.js";

const FINISHED = { done: 2, total: 2, current: "" };

function status(fields, messages = []) {
  const atWork = review({ stage: "in-progress", approval: { status: "approved" }, ...fields });
  return presenceLine(showing({ review: atWork, messages: keyed("id", messages) }));
}

test("ticks outside the approved part are a warning", () => {
  const { tone, task } = status({ approval: { status: "partly-approved" }, progress: { ...FINISHED, unapproved: 2 } });
  assert.deepEqual([tone, task], ["warn", "2 tasks that you did not approve are ticked."]);
});

test("a finished plan with only notes added is done", () => {
  const progress = { ...FINISHED, hasOnlyNotes: true };
  assert.equal(status({ stage: "done", approval: { status: "changed" }, progress }).line, "Done");
});

test("the current task is shown without Markdown's marks", () => {
  const progress = { done: 0, total: 1, current: "**Edit** `src/**/a.ts`" };
  assert.equal(status({ progress }).task, "Now: Edit src/**/a.ts");
});

test("after a withdrawal the line tells of that, and not of the agent's end", () => {
  const verdicts = ["approve", "request-changes"].map((verdict) => message(verdict, { kind: "verdict", verdict }));
  assert.equal(status({ stage: "review", endedBy: "agent" }, verdicts).line, "You withdrew your approval");
});
