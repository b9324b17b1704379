/** What the buttons do: each gathers what was written into one batch. */

/** @import { Batch, Comment } from "./store.js" */

import { uploadsDone } from "./attachments.js";
import { addComment, localComments, saysSomething } from "./comments.js";
import { drain } from "./outbox.js";
import { draftIn, hasContent, save } from "./saved.js";
import { isReadOnly, state, update, warn } from "./store.js";

const JUST_CHANGED_MS = 2000;
let pointedOut = 0;

/**
 * @param {Comment[]} comments
 * @param {string[]} boxes
 * @param {Partial<Batch>} [rest]
 */
export function dispatch(comments, boxes, rest = {}) {
  const drafts = boxes.map((box) => ({ box, draft: draftIn(box) })).filter(({ draft }) => hasContent(draft));
  if (isReadOnly() || !(comments.length || drafts.length || rest.verdict || rest.endSession)) return;
  const revision = rest.revision ?? (state.shown.revision || undefined);
  const sha256 = state.revisions.get(revision ?? 0)?.sha256;
  const batch = { ...rest, id: crypto.randomUUID(), at: Date.now(), revision, sha256, comments, drafts };
  update({ notice: null, filter: "all" });
  // Saved as a batch before it leaves its boxes, so there is no moment at which it is nowhere.
  const isSaved = save("outbox", batch.id, batch);
  drain();
  for (const comment of comments) save("comments", comment.uid, null);
  for (const { box } of drafts) save("drafts", box, null);
  // A full storage has just got that much room back.
  if (!isSaved) save("outbox", batch.id, batch);
}

/** @param {Partial<Batch>} [rest] */
export async function sendAll(rest = {}) {
  await uploadsDone();
  addComment();
  // Nothing can be sent after the end, so then the drafts go too.
  const comments = localComments().filter((each) => saysSomething(each) && (each.queued || rest.endSession));
  const others = rest.verdict || rest.endSession ? [...state.drafts.keys()].filter((box) => box !== "message") : [];
  // The next round is compared with this one, whatever was chosen for reading it.
  update({ base: null });
  dispatch(comments, [...others, "message"], rest);
}

/** @param {string} box The id of a thread or question. */
export async function sendOne(box) {
  await uploadsDone();
  dispatch([], [box]);
}

/** @returns {boolean} False where a change was pointed out instead. */
export function approve() {
  const { revision, changedAt } = state.shown;
  if (performance.now() - changedAt < JUST_CHANGED_MS && pointedOut !== revision) {
    pointedOut = revision;
    warn("The plan changed a moment ago, so it is not approved yet. Look at what changed, then approve again.");
    update({ words: true });
    return false;
  }
  // The revision at the click, though an image may still be uploading.
  sendAll({ verdict: "approve", revision });
  return true;
}
