import assert from "node:assert/strict";
import { test } from "node:test";
import { outcomeName } from "../../plancanvas/static/shell/model/outcomes.js";
import { allThreads, pins, threadsOf } from "../../plancanvas/static/shell/model/threads.js";
import { batch, comment, hash, keyed, message, showing } from "./support.js";

const reply = (fields) => message("reply", { thread: "fb-1", ...fields });

for (const [what, root, replies, status] of [
  ["a delivered comment", {}, [], "open"],
  ["a comment after which the agent only spoke in the chat", { state: "answered" }, [], "open"],
  ["a comment with the agent's reply", {}, [reply({ fromAgent: true })], "answered"],
  ["one that the person replied to last", {}, [reply({ fromAgent: true }), reply()], "open"],
  ["one that the person reopened", {}, [reply({ fromAgent: true }), reply({ reopens: true })], "open"],
  ["a resolved one", { resolved: true }, [reply({ fromAgent: true })], "resolved"],
]) {
  test(`${what} is ${status}`, () => {
    const whole = message("fb-1", root);
    assert.deepEqual(
      threadsOf([whole, ...replies], {}).map((thread) => [thread.replies, thread.status]),
      [[replies, status]],
    );
  });
}

test("a comment has nothing yet only once the daemon has said so", () => {
  const named = (outcomes) => threadsOf([message("fb-1")], outcomes).map(outcomeName);
  assert.deepEqual([named({}), named({ "fb-1": { text: "same" } })], [[""], ["Nothing yet"]]);
});

test("chat, and a reply whose comment is of an earlier review, start no thread", () => {
  assert.deepEqual(threadsOf([message("fb-2", { kind: "chat" }), reply()], {}), []);
});

test("numbers run on through the outbox and the queue, and a detached comment has no pin", () => {
  const { anchor } = comment("");
  const placements = { "fb-1": { state: "detached", span: null }, "fb-2": { state: "changed", span: [7, 0, 7, 3] } };
  const state = showing({
    messages: keyed("id", [message("fb-1", { anchor }), message("fb-2", { anchor })]),
    outbox: keyed("id", [batch(1, { comments: [comment("sent")] })]),
    comments: keyed("uid", [comment("draft", { queued: false }), comment("on other text", { sha256: hash("b") })]),
    marks: { sha256: hash("a"), placements },
  });
  assert.equal(allThreads(state).length, 3);
  assert.deepEqual(
    pins(state).map((pin) => [pin.number, pin.status, pin.anchor.span?.[0]]),
    [
      [2, "open", 7],
      [3, "unsent", 1],
      [0, "unsent", 1],
      [4, "unsent", undefined],
    ],
  );
});
