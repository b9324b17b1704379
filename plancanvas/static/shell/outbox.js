/** Batches on their way. One leaves only when the daemon has it on disk, or its words are back in their boxes. */

/** @import { Message } from "../common/types.js" */
/** @import { Batch, Comment } from "./store.js" */

import { isPlaceable } from "./comments.js";
import { putBack, save } from "./saved.js";
import { refusalOf, request } from "./session.js";
import { state, update, warn, watch } from "./store.js";

const RETRY_MS = 2000;
const WILL_RETRY = "What you wrote is kept here, and sent as soon as it can be.";
let isSending = false;
let retry = 0;

function waitingBatches() {
  return [...state.outbox.values()].sort((a, b) => a.at - b.at);
}

/** @param {Comment} comment */
export function suggestionOf({ mode, old, replacement }) {
  if (old === null || mode === "comment" || (mode === "replace" && replacement === old)) return undefined;
  return { old, new: mode === "delete" ? "" : replacement };
}

/** @param {Comment} comment */
function commentItem(comment) {
  const { uid, text, attachments, anchor, revision } = comment;
  const suggestion = suggestionOf(comment);
  const item = { kind: /** @type {const} */ ("annotation"), uid, text, attachments };
  if (isPlaceable(comment)) return { ...item, anchor, revision, suggestion };
  const inWords = suggestion ? `Replace "${suggestion.old}" with "${suggestion.new}".\n\n` : "";
  return { ...item, anchor: { ...anchor, span: undefined }, text: inWords + text };
}

/** @param {Batch} batch */
function itemsOf({ id, comments, drafts, verdict }) {
  const written = drafts.map(({ box, draft }) => {
    if (box.startsWith("re-")) return { ...draft, kind: /** @type {const} */ ("answer"), question: box, asked: box };
    if (box === "message") return { ...draft, kind: /** @type {const} */ ("chat") };
    return { ...draft, kind: /** @type {const} */ ("annotation"), thread: box };
  });
  const decided = { kind: /** @type {const} */ ("verdict"), uid: id, verdict, text: "", attachments: [] };
  return [...comments.map(commentItem), ...written, ...(verdict ? [decided] : [])];
}

/** @returns {Message[]} What is in the outbox, as the conversation shows it. */
export function unconfirmedMessages() {
  const stored = new Set([...state.messages.values()].map((message) => message.uid));
  return waitingBatches().flatMap((batch) =>
    itemsOf(batch)
      .filter((item) => !stored.has(item.uid))
      .map((item) => ({
        ...item,
        id: item.uid,
        at: new Date(batch.at).toISOString(),
        revision: batch.revision ?? 0,
        state: /** @type {const} */ ("unsent"),
      })),
  );
}

/** Later batches were written to follow the refused one: a bare "go ahead" or approval must not go out alone. */
function giveAllBack() {
  // Last first, so that another tab never finds a later batch at the head of the line.
  const batches = waitingBatches().reverse();
  for (const { id, comments, drafts } of batches) {
    for (const comment of comments) save("comments", comment.uid, { ...comment, queued: true });
    for (const { box, draft } of drafts) putBack(box, draft);
    save("outbox", id, null);
  }
  const hadWords = batches.some((batch) => batch.comments.length || batch.drafts.length);
  return `${batches.length > 1 ? " Nothing after it was sent either." : ""}${hadWords ? " What you wrote is kept." : ""}`;
}

/**
 * @param {Batch} batch
 * @returns {Promise<boolean>} Whether it has left the outbox.
 */
async function post(batch) {
  const { id, revision, sha256, endSession } = batch;
  const isKnown = batch.verdict === "approve" || state.revisions.has(revision ?? 0);
  const body = { id, revision: isKnown ? revision : undefined, sha256, endSession, items: itemsOf(batch) };
  const response = await request("/feedback", JSON.stringify(body));
  if (!response) return false;
  if (!response.ok) {
    const { code, text } = await refusalOf(response);
    if (response.status >= 500) {
      warn(`${text} ${WILL_RETRY}`);
      return false;
    }
    warn(text + giveAllBack());
    if (code === "stale") update({ revision: null, base: null, words: true });
  } else if (state.notice?.text.endsWith(WILL_RETRY)) update({ notice: null });
  save("outbox", id, null);
  return true;
}

/** In order, and one at a time. */
export async function drain() {
  // Without the daemon's state, it is not known which comments can still be placed.
  if (isSending || !state.review) return;
  isSending = true;
  clearTimeout(retry);
  let [batch] = waitingBatches();
  while (batch && (await post(batch))) [batch] = waitingBatches();
  retry = batch ? setTimeout(drain, RETRY_MS) : 0;
  isSending = false;
}

export function startOutbox() {
  watch(["outbox", "connection", "revisions"], () => state.connection === "open" && drain());
}
