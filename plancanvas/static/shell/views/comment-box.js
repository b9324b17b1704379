/** The box that a comment is written in. The box is in the shell, so no reload of the plan can touch it. */

/** @import { Frame } from "../frame.js" */
/** @import { Comment } from "../model/state.js" */

import { button, byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { uploadsDone } from "../attachments.js";
import {
  addComment,
  cancelEditing,
  closeBox,
  editComment,
  redoOnNewText,
  removeComment,
  reopenComment,
} from "../comments.js";
import { editedComment, saysSomething, suggestionOf } from "../model/comments.js";
import { conflictMessage } from "../model/edits.js";
import { isReadOnly } from "../model/permissions.js";
import { placementOf } from "../model/threads.js";
import { showPin } from "../navigation.js";
import { sendAll } from "../sending.js";
import { flush, state, update, watch } from "../store.js";
import { announce } from "./attention.js";
import { createComposer } from "./composer.js";
import { icon } from "./icon.js";
import { quoteOf, whereOf } from "./parts.js";
import { createSuggesting } from "./suggesting.js";

/** @typedef {ReturnType<typeof startCommentBox>} CommentBox */

const GAP = 10;
const NARROWEST_FLOATING = 480;

/** @param {(comment: Comment) => void} act */
function withComment(act) {
  const comment = editedComment(state);
  if (comment) act(comment);
}

/**
 * Places the box below its subject, or else above. Where neither fits, the box is docked under the frame.
 * @param {HTMLElement} box
 * @param {Frame} frame
 */
function position(box, frame) {
  if (box.hidden) return;
  const { subject } = state;
  const stage = byId("stage");
  const { clientWidth: width, clientHeight: height } = stage;
  const needed = box.offsetHeight + 2 * GAP;
  const fitsBelow = subject && subject.bottom + needed <= height;
  const fits = fitsBelow || (subject && subject.top >= needed);
  // The preview grows in the plan, where a floating box would cover it.
  const needsRoom = width < NARROWEST_FLOATING || editedComment(state)?.mode === "edit";
  if (!box.matches(".docked") && (needsRoom || !fits)) {
    // The box stays docked until it is closed, rather than jump about as the person scrolls.
    box.classList.add("docked");
    requestAnimationFrame(() => state.editing && needsRoom && frame.tell({ type: "reveal-pin", id: state.editing }));
  }
  if (!subject || box.matches(".docked")) return;
  const top = fitsBelow ? Math.max(subject.bottom + GAP, GAP) : Math.min(subject.top, height) - needed + GAP;
  box.style.top = `${stage.offsetTop + top}px`;
  box.style.left = `${Math.max(Math.min(subject.left, width - box.offsetWidth - 2 * GAP), GAP)}px`;
}

/** @param {Frame} frame */
export function startCommentBox(frame) {
  const box = byId("comment-box");
  const quote = element("q", { dir: "auto" });
  const where = element("span", { class: "where" });
  const hint = element("p", { class: "hint", role: "status" });
  const conflict = element("p", { class: "hint conflict", role: "status" });
  const redo = button(t("edit.redo"), redoOnNewText, { class: "redo" });
  const cancel = button(t("comment.cancel"), () => leave(cancelEditing), { class: "quiet" });
  const add = button(t("comment.add"), () => submit(false), { class: "primary" });
  const discard = button(t("comment.discard"), () => leave(() => withComment(removeComment)), { class: "quiet" });
  const composer = createComposer({
    label: t("comment.name"),
    placeholder: "",
    binding() {
      const uid = state.editing ?? "";
      const read = () => state.comments.get(uid) ?? { uid, text: "", attachments: [] };
      return { read, write: (patch) => editComment(uid, patch) };
    },
    submit: submitByKey,
    buttons: [discard, cancel, add],
  });
  const suggesting = createSuggesting({
    submitByKey,
    note: composer.textarea,
    takeImagesFrom: composer.takeImagesFrom,
  });

  /** @param {() => void} close */
  function leave(close) {
    close();
    flush();
    frame.focus();
  }

  /** @param {boolean} andSend */
  async function submit(andSend) {
    await uploadsDone();
    const comment = editedComment(state);
    if (comment && saysSomething(comment)) announce(t("announce.commentAdded"));
    else if (!andSend) return;
    leave(addComment);
    if (andSend) sendAll();
  }

  /**
   * Queues the comment, and with Ctrl sends it too. An edit is only queued, since in a source box no other key does so.
   * @param {KeyboardEvent} event
   */
  function submitByKey(event) {
    const comment = editedComment(state);
    const isEdit = comment && (comment.mode !== "comment" || suggestionOf(comment));
    submit((event.ctrlKey || event.metaKey) && !isEdit);
  }

  /** @param {boolean} isReminder Whether the person has clicked elsewhere with a comment half written. */
  function focus(isReminder) {
    setText(hint, isReminder ? t("comment.finishFirst") : "");
    suggesting.focus();
  }

  /** @param {string} uid */
  function edit(uid) {
    if (isReadOnly(state)) return;
    reopenComment(uid);
    flush();
    showPin(uid);
    flush();
    focus(false);
  }

  /** Returns the plan's selected text. The box took the focus from it, though the person may only want to copy it. */
  function wordsToCopy() {
    const { selectionStart, selectionEnd } = composer.textarea;
    return selectionStart === selectionEnd ? editedComment(state)?.anchor.textRange?.text : undefined;
  }

  const close = button(icon("close"), () => leave(closeBox), {
    class: "quiet",
    "aria-label": t("comment.close"),
  });
  fill(
    box,
    element("div", { class: "subject" }, quote, where, close),
    ...suggesting.elements,
    conflict,
    redo,
    composer.root,
    hint,
  );
  new ResizeObserver(() => position(box, frame)).observe(box);

  // Safari's Copy is off while nothing is selected, unless this event is cancelled.
  composer.textarea.addEventListener("beforecopy", (event) => wordsToCopy() && event.preventDefault());
  composer.textarea.addEventListener("copy", (event) => {
    const selected = wordsToCopy();
    if (!selected) return;
    event.clipboardData?.setData("text/plain", selected);
    event.preventDefault();
  });

  /** @type {string | undefined} */
  let drawnFor;
  watch(() => {
    const comment = isReadOnly(state) ? undefined : editedComment(state);
    if (!comment) update({ editing: null });
    box.hidden = !comment;
    if (comment?.uid !== drawnFor) {
      box.classList.remove("docked");
      setText(hint, "");
      drawnFor = comment?.uid;
    }
    if (!comment) return;
    setText(quote, quoteOf(comment.anchor));
    setText(where, whereOf(placementOf(state, comment), comment.anchor));
    suggesting.draw(comment);
    setText(conflict, conflictMessage(state, comment));
    const isStruck = comment.mode === "edit" ? !comment.block?.text : comment.mode !== "comment";
    quote.classList.toggle("struck", isStruck);
    redo.hidden = state.preview?.conflicts[comment.uid] !== "changed" || !placementOf(state, comment)?.span;
    cancel.hidden = state.beforeEditing?.uid !== comment.uid;
    composer.textarea.placeholder = comment.mode === "comment" ? t("comment.prompt") : t("comment.promptWhy");
    composer.refresh();
    setText(add, comment.queued ? t("comment.save") : comment.mode === "edit" ? t("edit.queue") : t("comment.add"));
    position(box, frame);
  });

  return { focus, edit };
}
