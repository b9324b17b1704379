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
function itemsOf({ id, comments, drafts, verdict, note = "" }) {
  const written = drafts.map(({ box, draft }) => {
    if (box.startsWith("re-")) return { ...draft, kind: /** @type {const} */ ("answer"), question: box, asked: box };
    if (box === "message") return { ...draft, kind: /** @type {const} */ ("chat") };
    return { ...draft, kind: /** @type {const} */ ("annotation"), thread: box };
  });
  const decided = { kind: /** @type {const} */ ("verdict"), uid: id, verdict, text: note, attachments: [] };
  return [...comments.map(commentItem), ...written, ...(verdict ? [decided] : [])];
}

/** The daemon may have stored a batch and died before it could say so. */
function storedUids() {
  return new Set([...state.messages.values()].map((message) => message.uid));
}

/** @returns {Message[]} What is in the outbox, as the conversation shows it. */
export function unconfirmedMessages() {
  const stored = storedUids();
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

/**
 * Those that came after a refused batch go back too: a bare "go ahead" or approval must not go out alone.
 * @returns {boolean} Whether there were any words.
 */
function giveAllBack() {
  const stored = storedUids();
  // Last first, so that another tab never finds a later batch at the head of the line.
  const batches = waitingBatches().reverse();
  for (const { id, comments, drafts } of batches) {
    for (const each of comments) if (!stored.has(each.uid)) save("comments", each.uid, { ...each, queued: true });
    for (const { box, draft } of drafts) if (!stored.has(draft.uid)) putBack(box, draft);
    save("outbox", id, null);
  }
  return batches.some((batch) => batch.comments.length || batch.drafts.length);
}

/**
 * All that waits goes as one, so the agent cannot act on an approval whose withdrawal is right behind it.
 * @param {Batch[]} batches
 */
function merged(batches) {
  const stored = storedUids();
  const decided = batches.findLast((batch) => batch.verdict);
  const isApproval = decided?.verdict === "approve";
  const { revision, sha256 } = (isApproval ? decided : batches.at(-1)) ?? {};
  const standing = batches.map((batch) =>
    batch.verdict === "approve" && batch !== decided ? { ...batch, verdict: undefined } : batch,
  );
  return {
    id: batches.map((batch) => batch.id).join(),
    revision: isApproval || state.revisions.has(revision ?? 0) ? revision : undefined,
    sha256,
    endSession: batches.some((batch) => batch.endSession),
    items: standing.flatMap(itemsOf).filter((item) => !stored.has(item.uid)),
  };
}

/**
 * @param {Batch[]} batches
 * @returns {Promise<boolean>} Whether they have left the outbox.
 */
async function post(batches) {
  const body = merged(batches);
  if (body.items.length || body.endSession) {
    const response = await request("/feedback", JSON.stringify(body));
    if (!response) return false;
    if (!response.ok) {
      const { code, text } = await refusalOf(response);
      const isFinal = response.status < 500;
      if (isFinal) warn(giveAllBack() ? `${text} Nothing was sent, and what you wrote is kept.` : text);
      else warn(`${text} ${WILL_RETRY}`);
      if (code === "stale") update({ revision: null, base: null, words: true });
      return isFinal;
    }
  }
  if (state.notice?.text.endsWith(WILL_RETRY)) update({ notice: null });
  for (const { id } of batches) save("outbox", id, null);
  return true;
}

export async function drain() {
  // Without the daemon's state, it is not known what it has, or which comments can still be placed.
  if (isSending || state.connection !== "open") return;
  isSending = true;
  clearTimeout(retry);
  while (state.outbox.size && (await post(waitingBatches())));
  if (state.outbox.size) retry = setTimeout(drain, RETRY_MS);
  isSending = false;
}

export function startOutbox() {
  watch(["outbox", "connection"], drain);
}
