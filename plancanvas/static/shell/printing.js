/** Prints the plan, with its receipt. A browser prints the address too, so the secret is taken out meanwhile. */

/** @import { Frame } from "./frame.js" */

import { byId, element, fill } from "../common/dom.js";
import { appendix } from "./model/appendix.js";
import { token } from "./session.js";
import { state } from "./store.js";

// A browser shrinks a page this wide to fit A4, and crops a wider one.
const PAPER_PIXELS = 1000;

// The browser cancels a print if it learns of a change of address after the print has begun.
const ADDRESS_SETTLES_MS = 200;

function hideSecret() {
  if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
}

function showSecret() {
  if (token && !location.hash) history.replaceState(history.state, "", `#token=${token}`);
}

/**
 * Sets the frame's size for print, since the browser's own Print menu prints only as much of a frame as is laid out.
 * Text that is wider than the paper grows longer when it is narrowed.
 * @param {number} height
 * @param {number} textWidth
 */
function makeRoom(height, textWidth) {
  const { style, clientWidth } = byId("stage");
  if (matchMedia("print").matches) return;
  style.setProperty("--plan-height", `${height * Math.max(textWidth / PAPER_PIXELS, 1)}px`);
  style.setProperty("--plan-width", `${Math.min(clientWidth, PAPER_PIXELS)}px`);
}

/**
 * @param {Frame} frame
 * @returns {() => void} A function that prints the plan.
 */
export function startPrinting(frame) {
  addEventListener("beforeprint", hideSecret);
  addEventListener("afterprint", showSecret);
  // When the frame is printed, only the frame gets the print events.
  frame.listen((message) => message.type === "printing" && (message.isOver ? showSecret() : hideSecret()));
  addEventListener("pointerdown", showSecret);
  frame.listen((message) => {
    if (message.type === "print-height") makeRoom(Number(message.height), Number(message.width ?? 0));
  });
  addEventListener("beforeprint", () =>
    fill(byId("appendix"), ...appendix(state).map((text) => element("p", {}, text))),
  );
  return () => {
    hideSecret();
    setTimeout(() => frame.tell({ type: "print", appendix: appendix(state) }), ADDRESS_SETTLES_MS);
  };
}
