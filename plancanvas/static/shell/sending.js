/** What the buttons do: each gathers what was written into one batch. */

/** @import { Batch, Comment } from "./model/state.js" */

import { t } from "../common/text.js";
import { uploadsDone } from "./attachments.js";
import { addComment } from "./comments.js";
import { localComments, saysSomething } from "./model/comments.js";
import { draftIn, hasContent } from "./model/drafts.js";
import { editsToApprove } from "./model/edits.js";
import { canWithdraw, isReadOnly, isWaiting } from "./model/permissions.js";
import { shownAssets, shownHash, shownRevision } from "./model/revisions.js";
import { allMessages, openQuestions } from "./model/threads.js";
import { save, saved } from "./saved.js";
import { state, update } from "./store.js";

function textOnScreen() {
  return { revision: shownRevision(state), sha256: shownHash(state), assets: shownAssets(state) };
}

function termsOfApproval() {
  // One that is still in the outbox goes by its uid.
  const knownVerdicts = allMessages(state).flatMap(({ id, verdict }) => (verdict ? id : []));
  return { ...editsToApprove(state), acceptsEdits: state.acceptsEdits, knownVerdicts };
}

/** @param {Partial<Batch>} content */
function enqueue(content) {
  const batch = { comments: [], drafts: [], ...textOnScreen(), ...content, id: crypto.randomUUID(), at: Date.now() };
  update({ notice: null, filter: "all" });
  // Saved as a batch before it leaves its boxes, so there is no moment at which it is nowhere.
  save("outbox", batch.id, batch);
  for (const comment of batch.comments) save("comments", comment.uid, null);
  for (const { box, draft } of batch.drafts) if (draftIn(state, box).uid === draft.uid) save("drafts", box, null);
  // A full storage has just got that much room back.
  saved.saveAgain();
}

/**
 * @param {Comment[]} comments
 * @param {string[]} boxes
 * @param {Partial<Batch>} [rest]
 */
export function dispatch(comments, boxes, rest = {}) {
  const drafts = boxes.map((box) => ({ box, draft: draftIn(state, box) })).filter(({ draft }) => hasContent(draft));
  const hasSomething = comments.length || drafts.length || rest.verdict || rest.endSession;
  if (hasSomething && !isReadOnly(state)) enqueue({ ...rest, comments, drafts });
}

/** @param {Partial<Batch>} [rest] */
export async function sendAll(rest = {}) {
  // The text at the click, though an image may still be uploading.
  const terms = rest.verdict === "approve" ? termsOfApproval() : {};
  const atClick = { ...textOnScreen(), ...terms };
  const outboxAtClick = state.outbox;
  await uploadsDone();
  // Pressed again while an image was still on its way.
  if (rest.verdict && isWaiting(state, rest.verdict) && outboxAtClick !== state.outbox) return;
  addComment();
  // Nothing can be sent after the end, so then the drafts go too.
  const comments = localComments(state).filter((each) => saysSomething(each) && (each.queued || rest.endSession));
  const others = [...state.drafts.keys()].filter((box) => box !== "message");
  // The next round is compared with this one, whatever was chosen for reading it.
  update({ base: null });
  dispatch(comments, [...others, "message"], { ...rest, ...atClick });
}

/** All that have been begun, so that the agent gets them together. */
export async function sendAnswers() {
  await uploadsDone();
  dispatch(
    [],
    openQuestions(state).map(({ id }) => id),
  );
}

/** @param {string} box The id of a thread. */
export async function sendOne(box) {
  await uploadsDone();
  dispatch([], [box]);
}

/**
 * @param {string} text For the chat, apart from whatever is being written.
 * @param {number} [diffSince]
 */
export function sendWords(text, diffSince) {
  const draft = { uid: crypto.randomUUID(), text, attachments: [], diffSince };
  if (!isReadOnly(state)) enqueue({ drafts: [{ box: "message", draft }] });
}

export function withdrawApproval() {
  if (!canWithdraw(state)) return;
  const withdrawal = { verdict: /** @type {const} */ ("request-changes"), note: t("verdict.withdrawal") };
  // After End review the daemon takes a withdrawal, but nothing beside it.
  if (isReadOnly(state)) enqueue(withdrawal);
  else sendAll(withdrawal);
}
