/** The comments that change the plan, and what the daemon says that the plan would then be. */

/** @import { Comment, State } from "./state.js" */

import { t } from "../../common/text.js";
import { commentItem, storedUids } from "./batches.js";
import { placeableRevision, suggestionOf, unsentComments } from "./comments.js";

const CONFLICT_MESSAGES = { changed: t("edit.changed"), overlaps: t("edit.overlaps"), unfit: t("edit.unfit") };

/**
 * Those on their way, and those that a verdict would take along. The one in the box counts.
 * @param {State} state
 */
function unsentEdits(state) {
  const stored = storedUids(state);
  return unsentComments(state)
    .filter((each) => (each.queued || each.uid === state.editing) && !stored.has(each.uid))
    .filter((each) => suggestionOf(each) && placeableRevision(state, each));
}

/**
 * The uids of those that are sent, but that no agent has yet, and whose text is untouched.
 * @param {State} state
 */
function waitingEdits({ messages, round }) {
  const waiting = [...messages.values()].filter((each) => each.suggestion && each.state === "queued" && !each.resolved);
  return waiting.flatMap(({ id, uid }) => (uid && (round?.outcomes[id]?.text ?? "same") === "same" ? uid : []));
}

/**
 * The uids of all that an approval would include.
 * @param {State} state
 */
export function queuedEdits(state) {
  return [...waitingEdits(state), ...unsentEdits(state).map(({ uid }) => uid)];
}

/**
 * What to ask the daemon. Empty where there is nothing to preview.
 * @param {State} state
 */
export function previewRequest(state) {
  const sent = waitingEdits(state);
  const items = unsentEdits(state).map((each) => ({ ...commentItem(state, each), text: "", attachments: [] }));
  const { sha256, revision } = state.plan ?? {};
  return items.length + sent.length && sha256 ? JSON.stringify({ sha256, revision, items, sent }) : "";
}

/**
 * Once it is of the edits as they are now, on the text on screen.
 * @param {State} state
 */
export function currentPreview(state) {
  return state.preview?.request === previewRequest(state) ? state.preview : null;
}

/**
 * Why it cannot be made, if it cannot.
 * @param {State} state
 * @param {Comment} comment
 */
export function troubleWith({ preview }, { uid, block }) {
  const conflict = preview?.troubles[uid];
  if (conflict === "unfit" && block?.movedTo) return t("edit.unmovable");
  return conflict ? CONFLICT_MESSAGES[conflict] : "";
}

/**
 * Why the plan cannot be approved with its edits, if it cannot.
 * @param {State} state
 */
export function obstacleInEdits(state) {
  if (!queuedEdits(state).length) return null;
  const preview = currentPreview(state);
  if (!preview) return { reason: state.connection === "open" ? "" : t("obstacle.noPreview") };
  const count = Object.keys(preview.troubles).length;
  return count ? { reason: t("obstacle.edits", { count }) } : null;
}

/**
 * What an approval says of them.
 * @param {State} state
 */
export function editsToApprove(state) {
  const edits = queuedEdits(state);
  return edits.length ? { edits, editedSha256: currentPreview(state)?.editedSha256 ?? "" } : {};
}
