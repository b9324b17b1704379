import assert from "node:assert/strict";
import { test } from "node:test";
import { groupOf, standingOf } from "../../plancanvas/static/inbox/standing.js";

for (const [fields, group, text] of [
  [{ yourTurn: true }, "yours", "Nobody is listening"],
  [{ yourTurn: true, hearing: "at-once" }, "yours", "Agent is listening"],
  [{ yourTurn: true, agentGone: true, pending: 1 }, "yours", "The agent is gone"],
  [{ approval: "approved", stage: "in-progress", agentGone: true }, "work", "The agent is gone"],
  [{ approval: "approved", stage: "done", agentGone: true }, "ended", "Done"],
  [{ approval: "approved", stage: "in-progress", isPaused: true }, "work", "Paused"],
  [{}, "agents", "Agent has your feedback"],
  [{ presence: "listening", yourTurn: true }, "yours", "Agent is listening"],
  [{ presence: "queued", pending: 2, approval: "approved" }, "agents", "2 not delivered"],
  [{ approval: "approved", stage: "in-progress", presence: "ended" }, "work", "In progress"],
  [{ approval: "partly-approved", stage: "in-progress" }, "work", "In progress, approved in part"],
  [{ approval: "changed", stage: "in-progress", hasAmendment: true, yourTurn: true }, "yours", "Amendment to decide"],
  [{ approval: "changed", stage: "in-progress", progress: { done: 0, total: 1 } }, "work", "You declined an amendment"],
  [{ approval: "changed", stage: "in-progress" }, "work", "Changed since approval"],
  [{ approval: "approved", stage: "done" }, "ended", "Done"],
  [{ approval: "changed", awaitsEdits: true }, "agents", "Your edits are not made yet"],
  [{ presence: "ended", approval: "changed" }, "ended", "Changed since approval"],
  [{ presence: "ended" }, "ended", "Ended"],
]) {
  test(`${JSON.stringify(fields)} reads "${text}"`, () => {
    const entry = { presence: "waiting", pending: 0, approval: "unapproved", yourTurn: false, ...fields };
    assert.deepEqual([groupOf(entry), standingOf(entry).text], [group, text]);
  });
}
