/** Batches on their way. One leaves only when the daemon has it on disk, or its words are back in their boxes. */

/** @import { Message } from "../common/types.js" */
/** @import { Batch, Comment } from "./store.js" */

import { isPlaceable } from "./comments.js";
import { draftIn, editDraft, save } from "./saved.js";
import { refusalOf, request } from "./session.js";
import { state, update, warn, watch } from "./store.js";

const RETRY_MS = 2000;
let isSending = false;
let retry = 0;

export function waitingBatches() {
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

/** @param {Batch} batch */
function giveBack({ comments, drafts }) {
  for (const comment of comments) save("comments", comment.uid, { ...comment, queued: true });
  for (const { box, draft } of drafts) {
    // A question that was answered in another tab has no box any more.
    const isAnswered = [...state.messages.values()].some((message) => message.asked === box);
    const target = isAnswered ? "message" : box;
    const since = draftIn(target);
    // Another tab may have met the same refusal first.
    const text = since.text.includes(draft.text) ? since.text : [draft.text, since.text].filter(Boolean).join("\n\n");
    const attachments = [...new Set([...draft.attachments, ...since.attachments])];
    editDraft(target, { text, attachments, choices: isAnswered ? undefined : draft.choices });
  }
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
      warn(`${text} What you wrote is kept here, and sent as soon as it can be.`);
      return false;
    }
    giveBack(batch);
    warn(batch.comments.length || batch.drafts.length ? `${text} What you wrote is kept below.` : text);
    if (code === "stale") update({ revision: null, base: null, words: true });
  } else if (retry) update({ notice: null });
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
