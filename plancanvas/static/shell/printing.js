/** A browser prints the page's address in the footer, and ours holds the secret. So it is taken out meanwhile. */

/** @import { Frame } from "./frame.js" */

import { token } from "./session.js";

function hideSecret() {
  history.replaceState(history.state, "", location.pathname + location.search);
}

function showSecret() {
  if (token && !location.hash) history.replaceState(history.state, "", `#token=${token}`);
}

/**
 * @param {Frame} frame
 * @returns {() => void} Prints the plan.
 */
export function startPrinting(frame) {
  addEventListener("beforeprint", hideSecret);
  addEventListener("afterprint", showSecret);
  // Printing the frame tells only the frame.
  frame.listen((message) => message.type === "printing" && (message.isOver ? showSecret() : hideSecret()));
  addEventListener("pointerdown", showSecret);
  return () => {
    hideSecret();
    frame.tell({ type: "print" });
  };
}
