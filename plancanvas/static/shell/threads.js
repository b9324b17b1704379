/** The conversation as threads, and where each stands in the plan on screen. */

/** @import { Message, Pin, Placement } from "../common/types.js" */

import { isPlaceable, localComments, saysSomething, unsentComments } from "./comments.js";
import { unconfirmedMessages } from "./outbox.js";
import { currentMarks, state } from "./store.js";

/** @typedef {{root: Message, replies: Message[], number: number, status: Pin["status"]}} Thread */

export function allMessages() {
  return [...state.messages.values(), ...unconfirmedMessages()];
}

/** @param {Message} message */
function startsThread(message) {
  return message.kind === "annotation" && !message.thread;
}

/** @returns {Thread[]} */
export function threadsOf(messages = allMessages()) {
  const replies = Map.groupBy(messages, (message) => message.thread);
  return messages.filter(startsThread).map((root, index) => {
    const own = replies.get(root.id) ?? [];
    const last = own.at(-1) ?? root;
    const isAnswered = last.fromAgent || last.state === "answered";
    const status = root.resolved ? "resolved" : root.state === "unsent" ? "unsent" : isAnswered ? "answered" : "open";
    return { root, replies: own, number: index + 1, status };
  });
}

/** The comments that are not sent yet, with the numbers that they will have. A draft has none. */
export function numberedComments(threadCount = threadsOf().length) {
  let number = threadCount;
  return localComments()
    .filter((comment) => saysSomething(comment) || comment.uid === state.editing)
    .map((comment) => ({ comment, number: comment.queued ? ++number : 0 }));
}

/**
 * @param {{id?: string, uid: string | null}} comment
 * @returns {Placement | undefined} Undefined where it is not known yet, or is not in the source.
 */
export function placementOf({ id = "", uid }) {
  const known = state.marks?.placements[id] ?? state.marks?.placements[uid ?? ""];
  const unsent = known ? undefined : unsentComments().find((each) => each.uid === uid);
  const isHere = unsent && unsent.revision === state.plan?.revision && isPlaceable(unsent);
  return isHere ? { state: "same", span: unsent.anchor.span ?? null } : known;
}

/** @returns {Pin[] | null} Null while the daemon is still placing them. */
export function pins() {
  if (!currentMarks()) return null;
  const threads = threadsOf();
  const sent = threads.map(({ root, number, status }) => ({ id: root.id, number, status, comment: root }));
  const unsent = numberedComments(threads.length).map(({ comment, number }) => ({
    id: comment.uid,
    number,
    status: /** @type {const} */ ("unsent"),
    comment,
  }));
  return [...sent, ...unsent].flatMap(({ comment, ...pin }) => {
    const placement = placementOf(comment);
    if (!comment.anchor || placement?.state === "detached") return [];
    return [{ ...pin, anchor: { ...comment.anchor, span: placement?.span ?? undefined } }];
  });
}
