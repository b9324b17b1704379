/** Puts what the daemon pushes into the store, and tells it what this tab wants to see. */

/** @import { Message, Plan, Review, Revision } from "../common/types.js" */

import { whenChanged } from "../common/dom.js";
import { keepConnected } from "../common/socket.js";
import { isPlaceable, unsentComments } from "./comments.js";
import { api, token } from "./session.js";
import { state, update, warn, watch } from "./store.js";

/** @type {(message: object) => void} */
let send = () => {};

function view() {
  const drafts = unsentComments()
    .filter(isPlaceable)
    .map(({ uid, revision, anchor }) => ({ uid, revision, span: anchor.span }));
  return { type: "view", source: state.mode === "source", revision: state.revision, base: state.base, drafts };
}

/** @param {{state: Review, fresh: boolean, messages: Message[], revisions: Revision[]}} pushed */
function receiveState({ state: review, fresh, messages, revisions }) {
  update({ review });
  if (fresh || messages.length) {
    const known = fresh ? [] : state.messages.values();
    update({ messages: new Map([...known, ...messages].map((each) => [each.id, each])) });
  }
  if (revisions.length) {
    const all = [...state.revisions.values(), ...revisions].filter((each) => each.number <= review.revision);
    update({ revisions: new Map(all.map((each) => [each.number, each])) });
  }
}

/** @param {Plan & {text: {head: number, tail: number, lines: string[]}}} pushed Only what is new to this tab. */
function receivePlan({ text, ...plan }) {
  const before = state.plan?.lines ?? [];
  plan.lines = [...before.slice(0, text.head), ...text.lines, ...before.slice(before.length - text.tail)];
  for (const [id] of plan.blocks) plan.html[id] ??= state.plan?.html[id] ?? "";
  update({ plan });
}

export function connectToDaemon() {
  if (!token || !/^\/api\/session\/[0-9a-f]{12}$/.test(api)) return update({ connection: "wrong-link" });
  send = keepConnected(`${api}/socket`, {
    greeting: () => ({ token, ...view() }),
    changed: (connection) => state.connection !== "gone" && update({ connection }),
    receive(message) {
      if (message.type === "state") receiveState(message);
      else if (message.type === "plan") receivePlan(message);
      else if (message.type === "marks") update({ marks: message });
      else if (message.type === "gone") update({ connection: "gone" });
      else if (state.connection === "open") warn(message.error);
    },
  });
  const sendView = whenChanged(send);
  return watch(["mode", "revision", "base", "comments", "outbox", "revisions"], () => sendView(view()));
}

export function markRead() {
  send({ type: "read", revision: state.shown.revision });
  update({ base: null });
}

/**
 * @param {string} thread
 * @param {boolean} resolved
 */
export function setResolved(thread, resolved) {
  send({ type: "resolve", thread, resolved });
}
