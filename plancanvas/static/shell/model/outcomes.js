/** What has come of each comment. A word in the chat says nothing of any one. */

/** @import { State } from "./state.js" */
/** @import { Thread } from "./threads.js" */

import { listOf, t } from "../../common/text.js";
import { allThreads } from "./threads.js";

const TEXT_NAMES = {
  same: "",
  changed: t("outcome.changed"),
  removed: t("outcome.removed"),
  applied: t("outcome.applied"),
};

/** @param {Thread} thread */
function hasReachedAgent({ root, replies }) {
  const last = [root, ...replies].findLast((message) => !message.fromAgent);
  return last?.state === "delivered" || last?.state === "answered";
}

/** @param {Thread} thread */
export function outcomeName(thread) {
  if (thread.status === "resolved") return t("thread.resolved");
  const parts = [thread.hasReply && t("outcome.replied"), TEXT_NAMES[thread.text]].filter(Boolean);
  if (parts.length) return parts.join(" · ");
  return thread.isJudged && hasReachedAgent(thread) ? t("outcome.nothing") : "";
}

/**
 * Once the agent is back with a new round: how the comments that it had have fared.
 * @param {State} state
 * @returns {{text: string, waiting: string[]} | null} `waiting` are the ids of those with nothing yet.
 */
export function roundSummary(state) {
  const { review, messages, round } = state;
  if (!review || !round || !review.canWrite || review.approval.status === "approved") return null;
  const threads = allThreads(state).filter((thread) => thread.status !== "resolved" && hasReachedAgent(thread));
  const isBack = review.yourTurn || [...messages.values()].at(-1)?.fromAgent;
  if (!threads.length || !isBack) return null;
  const applied = threads.filter((thread) => thread.text === "applied").length;
  const replied = threads.filter((thread) => thread.hasReply && thread.text !== "applied").length;
  const waiting = threads.filter((thread) => thread.status === "open").map((thread) => thread.root.id);
  const edited = threads.length - applied - replied - waiting.length;
  const parts = [
    applied && t("round.applied", { count: applied }),
    replied && t("round.replied", { count: replied }),
    edited && t("round.edited", { count: edited }),
    waiting.length && t("round.nothing", { count: waiting.length }),
  ];
  return {
    text: t("round.summary", { count: threads.length, parts: listOf(parts.flatMap((part) => part || [])) }),
    waiting,
  };
}
