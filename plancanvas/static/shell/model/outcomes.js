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
export function outcomeName({ status, outcome }) {
  if (status === "resolved") return t("thread.resolved");
  if (!outcome) return "";
  if (outcome.name === "nothing") return outcome.isDelivered ? t("outcome.nothing") : "";
  return [outcome.hasReply && t("outcome.replied"), TEXT_NAMES[outcome.text]].filter(Boolean).join(" · ");
}

/**
 * Once the agent is back with a new round: how the comments that it had have fared.
 * @param {State} state
 * @returns {{text: string, waiting: string[]} | null} `waiting` are the ids of those with nothing yet.
 */
export function roundSummary(state) {
  const { review, messages, round } = state;
  if (!review || !round || !review.canWrite || review.approval.holds) return null;
  const threads = allThreads(state).filter((thread) => thread.status !== "resolved" && thread.outcome?.isDelivered);
  const isBack = review.yourTurn || [...messages.values()].at(-1)?.fromAgent;
  if (!threads.length || !isBack) return null;
  const byName = Object.groupBy(threads, (thread) => thread.outcome?.name ?? "nothing");
  const { applied, replied, changed, nothing = [] } = byName;
  const waiting = nothing.map((thread) => thread.root.id);
  const parts = [
    applied && t("round.applied", { count: applied.length }),
    replied && t("round.replied", { count: replied.length }),
    changed && t("round.edited", { count: changed.length }),
    waiting.length && t("round.nothing", { count: waiting.length }),
  ];
  return {
    text: t("round.summary", { count: threads.length, parts: listOf(parts.flatMap((part) => part || [])) }),
    waiting,
  };
}
