/** Chooses the status line that says where the agent is. */

/** @import { State } from "./state.js" */

import { t } from "../../common/text.js";
import { isShutOut } from "./permissions.js";

/**
 * @param {State} state
 * @returns {{tone: string, line: string, advice?: string}} Where there is advice, the page also offers a prompt to
 *   copy.
 */
export function presenceLine(state) {
  const { connection, review } = state;
  if (isShutOut(state)) return { tone: "idle", line: t("status.notConnected") };
  if (connection === "lost" || connection === "refused") {
    const advice = state.outbox.size ? t("status.keepOpen") : t("status.lostAdvice");
    return { tone: "bad", line: t("status.lost"), advice };
  }
  if (!review) return { tone: "idle", line: t("status.connecting") };
  if (review.endedBy === "user") {
    const line = t("status.youEnded");
    return review.pending ? { tone: "warn", line, advice: t("status.youEndedAdvice") } : { tone: "idle", line };
  }
  if (review.endedBy === "agent") {
    const line = t("status.agentEnded");
    return review.pending ? { tone: "warn", line, advice: t("status.agentEndedAdvice") } : { tone: "idle", line };
  }
  if (review.presence === "listening") return { tone: "good", line: t("status.listening") };
  if (review.presence === "thinking") return { tone: "busy", line: t("status.thinking") };
  if (review.presence === "typing") return { tone: "busy", line: t("status.typing") };
  if (review.agentGone) return { tone: "bad", line: t("status.agentGone"), advice: t("status.agentGoneAdvice") };
  return { tone: "warn", line: t("status.nobody"), advice: t("status.nobodyAdvice") };
}
