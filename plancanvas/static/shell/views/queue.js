/** The comments that are written but not sent. */

/** @import { Comment } from "../store.js" */

import { button, byId, element, fill, whenChanged } from "../../common/dom.js";
import { counted } from "../../common/words.js";
import { removeComment, saysSomething } from "../comments.js";
import { suggestionOf } from "../outbox.js";
import { isReadOnly, state, watch } from "../store.js";
import { numberedComments, placementOf } from "../threads.js";
import { editQueued } from "./comment-box.js";
import { icon } from "./icon.js";
import { bodyOf, quoteOf } from "./parts.js";

/** @typedef {{comment: Comment, number: number, isDetached: boolean, isLocked: boolean}} Entry */

/** @param {Entry} entry */
function rowOf({ comment, number, isDetached, isLocked }) {
  const name = number ? `comment ${number}` : "draft";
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
      element("q", { dir: "auto" }, !number && "Draft · ", isDetached && "Detached · ", quoteOf(comment.anchor)),
      ...bodyOf({ ...comment, suggestion: suggestionOf(comment) }),
    ),
    !isLocked && button(icon("pen"), () => editQueued(comment.uid), { class: "quiet", "aria-label": `Edit ${name}` }),
    button(icon("close"), remove, { class: "quiet", "aria-label": `Remove ${name}` }),
  );
}

export function startQueue() {
  const queue = byId("queue");
  let countBefore = 0;
  const draw = whenChanged((/** @type {Entry[]} */ entries) => {
    const queued = entries.filter(({ number }) => number).length;
    const drafts = entries.length - queued;
    const summary = [queued && `${counted(queued, "comment")} not sent yet`, drafts && counted(drafts, "draft")];
    const list = element("ul", {}, ...entries.map(rowOf));
    const { scrollTop = 0 } = queue.querySelector("ul") ?? {};
    queue.hidden = !entries.length;
    fill(queue, element("h2", {}, summary.filter(Boolean).join(", ")), list);
    list.scrollTop = entries.length > countBefore ? list.scrollHeight : scrollTop;
    countBefore = entries.length;
  });

  watch(["comments", "editing", "messages", "outbox", "marks", "review", "connection"], () => {
    const listed = numberedComments().filter(
      ({ comment }) => saysSomething(comment) && (comment.queued || comment.uid !== state.editing),
    );
    draw(
      listed.map((each) => ({
        ...each,
        isDetached: placementOf(each.comment)?.state === "detached",
        isLocked: isReadOnly(),
      })),
    );
  });
}
