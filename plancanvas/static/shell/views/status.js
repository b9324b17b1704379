/** The one line that says where the agent is. */

import { byId, element, fill, setText } from "../../common/dom.js";
import { state, watch } from "../store.js";
import { icon } from "./icon.js";

const COPIED_MS = 2000;
// How many of the agent's messages there were when the conversation was last unfolded.
let seen = 0;

/** @returns {[tone: string, line: string, advice?: string]} With advice comes the prompt to copy. */
function standing() {
  const { connection, review } = state;
  if (connection === "wrong-link" || connection === "gone") return ["idle", "Not connected"];
  if (connection === "lost")
    return ["bad", "Disconnected", "What you send goes out once the agent runs plancanvas again."];
  if (!review) return ["idle", "Connecting…"];
  if (review.endedBy === "user") return ["idle", "You ended this review"];
  if (review.endedBy)
    return review.pending
      ? ["warn", "The agent ended the review", "It has not read what you sent since."]
      : ["idle", "The agent ended the review"];
  if (review.presence === "listening") return ["good", "Agent is listening"];
  if (review.presence === "thinking" || review.presence === "typing") return ["busy", `Agent is ${review.presence}…`];
  if (review.agentGone) return ["bad", "The agent is gone", "What you send is kept for the next one."];
  return ["warn", "Nobody is listening", "What you send is kept for the agent."];
}

function promptForAgent() {
  const file = state.review?.quotedFile ?? "FILE";
  return `I am reviewing your plan in plancanvas. Run this to get my feedback, and leave it running:\n\nplancanvas await ${file}`;
}

/**
 * On a narrow screen the conversation is folded away under the plan.
 * @param {boolean} isExpanded
 */
export function expandRail(isExpanded) {
  byId("toggle-rail").ariaExpanded = String(isExpanded);
  drawToggle();
}

function drawToggle() {
  const toggle = byId("toggle-rail");
  const said = [...state.messages.values()].filter((message) => message.fromAgent).length;
  if (toggle.ariaExpanded === "true") seen = said;
  fill(toggle, "Chat", said > seen && element("span", { class: "badge" }, `${said - seen} new`), icon("up"));
}

export function startStatus() {
  const [copy, advice, toggle] = [byId("copy-prompt"), byId("advice"), byId("toggle-rail")];
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(promptForAgent());
    copy.textContent = "Copied";
    setTimeout(() => setText(copy, "Copy prompt"), COPIED_MS);
  });
  toggle.addEventListener("click", () => expandRail(toggle.ariaExpanded !== "true"));

  watch(["connection", "review"], () => {
    const [tone, line, help = ""] = standing();
    byId("status").dataset.tone = tone;
    setText(byId("presence"), line);
    setText(advice, help);
    copy.hidden = advice.hidden = !help;
  });
  watch(["messages"], drawToggle);
}
