/** A box to write in, with images. The box keeps nothing itself: each keystroke goes straight to the store. */

/** @import { Draft } from "../model/state.js" */

import { IMAGE_TYPES } from "../../common/constants.js";
import { button, element, fill } from "../../common/dom.js";
import { isComposing } from "../../common/keys.js";
import { t } from "../../common/text.js";
import { thumbnails, upload } from "../attachments.js";
import { draftIn } from "../model/drafts.js";
import { isReadOnly } from "../model/permissions.js";
import { editDraft } from "../saved.js";
import { memoize, state } from "../store.js";
import { growWithText } from "./growing.js";
import { icon } from "./icon.js";

/** @typedef {{read: () => Draft, write: (patch: Partial<Draft>) => void}} Binding */

/**
 * Returns the binding of a composer to the draft in this box.
 * @param {string} box
 * @returns {() => Binding}
 */
export function boundTo(box) {
  return () => ({ read: () => draftIn(state, box), write: (patch) => editDraft(box, patch) });
}

/**
 * @param {HTMLTextAreaElement} textarea
 * @param {(event: KeyboardEvent) => void} submit
 */
export function submitOnEnter(textarea, submit) {
  textarea.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || isComposing(event)) return;
    event.preventDefault();
    submit(event);
  });
}

/**
 * @param {object} options
 * @param {string} options.label
 * @param {string} options.placeholder
 * @param {() => Binding} options.binding Called for each use, since the comment box moves from comment to comment.
 * @param {(event: KeyboardEvent) => void} options.submit
 * @param {Element[]} options.buttons
 */
export function createComposer({ label, placeholder, binding, submit, buttons }) {
  const textarea = element("textarea", { "aria-label": label, placeholder, rows: 2, dir: "auto" });
  const showText = growWithText(textarea);
  const picker = element("input", { type: "file", accept: IMAGE_TYPES.join(), multiple: true, hidden: true });
  const pick = button(icon("image"), () => picker.click(), { class: "quiet attach", "aria-label": t("image.attach") });
  const images = element("div");
  const root = element(
    "div",
    { class: "composer" },
    textarea,
    images,
    element("div", { class: "actions" }, pick, picker, ...buttons),
  );

  /** @param {FileList | null | undefined} files */
  function attach(files) {
    const { read, write } = binding();
    if (!isReadOnly(state))
      upload([...(files ?? [])], (name) => write({ attachments: [...new Set([...read().attachments, name])] }));
  }

  /** @param {HTMLElement} area */
  function takeImagesFrom(area) {
    area.addEventListener("paste", (event) => {
      const { files, types = [] } = event.clipboardData ?? {};
      // Office programs put a picture of the text beside the text.
      if (!files?.length || types.includes("text/rtf")) return;
      // With no text to paste, the browser would still delete what is selected.
      if (!types.includes("text/plain")) event.preventDefault();
      attach(files);
    });
    area.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    area.addEventListener("drop", (event) => {
      if (event.dataTransfer?.files.length) event.preventDefault();
      attach(event.dataTransfer?.files);
    });
  }

  /** @param {string} name */
  function detach(name) {
    const { read, write } = binding();
    write({ attachments: read().attachments.filter((each) => each !== name) });
    textarea.focus();
  }

  textarea.addEventListener("input", () => binding().write({ text: textarea.value }));
  submitOnEnter(textarea, submit);
  takeImagesFrom(root);
  picker.addEventListener("change", () => {
    attach(picker.files);
    picker.value = "";
  });

  const drawImages = memoize((/** @type {string[]} */ names) => fill(images, thumbnails(names, detach)));
  return {
    root,
    textarea,
    takeImagesFrom,
    refresh() {
      const { text, attachments } = binding().read();
      showText(text);
      textarea.disabled = pick.disabled = isReadOnly(state);
      drawImages(attachments);
    },
  };
}
