/** Makes a text box as tall as its text, in a browser that lacks `field-sizing`. */

import { oncePerFrame } from "../../common/dom.js";

/**
 * @param {HTMLTextAreaElement} textarea
 * @returns {(text: string) => void} A function that sets the text and resizes, since setting it fires no event.
 */
export function growWithText(textarea) {
  const resize = CSS.supports("field-sizing", "content") ? () => {} : oncePerFrame(() => fitHeight(textarea));
  textarea.addEventListener("input", resize);
  // The text wraps anew when the box is shown, or its width changes.
  new ResizeObserver(resize).observe(textarea);
  return (text) => {
    if (textarea.value === text) return;
    textarea.value = text;
    resize();
  };
}

/** @param {HTMLTextAreaElement} textarea */
function fitHeight(textarea) {
  const { style, offsetHeight, clientHeight } = textarea;
  if (!offsetHeight) return;
  const borders = offsetHeight - clientHeight;
  // The margin holds the box's room while it is measured, or the list around it would scroll.
  Object.assign(style, { height: "0", marginBottom: `${offsetHeight}px` });
  Object.assign(style, { height: `${textarea.scrollHeight + borders}px`, marginBottom: "" });
}
