/** Connects the frame to the shell. After one handshake, all messages go through a private channel. */

/** @import { FromFrame, ToFrame } from "../common/types.js" */

const { port1: port, port2: shellsEnd } = new MessageChannel();

/** @param {FromFrame} message */
export function tell(message) {
  port.postMessage(message);
}

/**
 * @template {ToFrame["type"]} Type
 * @param {Type} type
 * @param {(message: Extract<ToFrame, {type: Type}>) => void} act
 */
export function on(type, act) {
  port.addEventListener("message", ({ data }) => {
    if (data.type === type) act(data);
  });
}

/**
 * Tells the shell whether each plan got on screen, since only one that did can be approved.
 * @param {(message: Extract<ToFrame, {type: "plan"}>) => string} show Returns the hash of the text that is then on screen.
 */
export function showPlansWith(show) {
  on("plan", (message) => {
    try {
      tell({ type: "shown", sha256: show(message), document: message.document.path });
    } catch (error) {
      tell({ type: "not-shown", error: String(error) });
      throw error;
    }
  });
}

/** Hands the shell its end of the channel. Call this once all handlers are in place. */
export function greetShell() {
  port.start();
  parent.postMessage({ type: "hello" }, "*", [shellsEnd]);
}
