/** Draws the comments that are written but not sent. */

/** @import { Comment } from "../model/state.js" */
/** @import { CommentBox } from "./comment-box.js" */

import { button, byId, element, fill } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { removeComment } from "../comments.js";
import { moveInWords, noteOf, saysSomething, suggestionOf } from "../model/comments.js";
import { conflictMessage } from "../model/edits.js";
import { isReadOnly } from "../model/permissions.js";
import { numberedComments, placementOf } from "../model/threads.js";
import { memoize, state, watch } from "../store.js";
import { icon } from "./icon.js";
import { bodyOf, quoteOf } from "./parts.js";

/** @typedef {{comment: Comment, number: number, isDetached: boolean, isLocked: boolean, conflict: string}} Entry */

/** @param {Entry[]} entries */
function summaryOf(entries) {
  const queued = entries.filter(({ number }) => number).length;
  const comments = t("queue.comments", { count: queued });
  if (queued === entries.length) return comments;
  const drafts = t("queue.drafts", { count: entries.length - queued });
  return queued ? t("queue.both", { comments, drafts }) : drafts;
}

/**
 * @param {Entry} entry
 * @param {CommentBox} commentBox
 */
function rowOf({ comment, number, isDetached, isLocked, conflict }, commentBox) {
  const editLabel = number ? t("queue.editComment", { number }) : t("queue.editDraft");
  const removeLabel = number ? t("queue.removeComment", { number }) : t("queue.removeDraft");
  const caption = [
    !number && t("queue.draft"),
    isDetached && t("queue.detached"),
    comment.anchor.file,
    quoteOf(comment.anchor),
  ];
  const move = moveInWords(comment);
  const remove = () => {
    removeComment(comment);
    byId("timeline").focus();
  };
  return element(
    "li",
    {},
    element("span", { class: "number unsent" }, number ? String(number) : "…"),
    element(
      "div",
      { class: "words" },
      element("q", { dir: "auto" }, caption.filter(Boolean).join(" · ")),
      move && element("div", { class: "muted" }, move),
      ...bodyOf({ ...comment, text: noteOf(comment), suggestion: move ? undefined : suggestionOf(comment) }),
      conflict && element("div", { class: "conflict" }, conflict),
    ),
    !isLocked && button(icon("pen"), () => commentBox.edit(comment.uid), { class: "quiet", "aria-label": editLabel }),
    button(icon("close"), remove, { class: "quiet", "aria-label": removeLabel }),
  );
}

/** @param {CommentBox} commentBox */
export function startQueue(commentBox) {
  const queue = byId("queue");
  let countBefore = 0;
  const draw = memoize((/** @type {Entry[]} */ entries) => {
    const list = element("ul", {}, ...entries.map((entry) => rowOf(entry, commentBox)));
    const { scrollTop = 0 } = queue.querySelector("ul") ?? {};
    queue.hidden = !entries.length;
    fill(queue, element("h2", {}, summaryOf(entries)), list);
    list.scrollTop = entries.length > countBefore ? list.scrollHeight : scrollTop;
    countBefore = entries.length;
  });

  watch(() => {
    const listed = numberedComments(state).filter(
      ({ comment }) => saysSomething(comment) && (comment.queued || comment.uid !== state.editing),
    );
    draw(
      listed.map((each) => ({
        ...each,
        isDetached: placementOf(state, each.comment)?.state === "detached",
        isLocked: isReadOnly(state),
        conflict: conflictMessage(state, each.comment),
      })),
    );
  });
}
