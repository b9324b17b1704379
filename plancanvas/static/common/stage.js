/** Names how far the work on an approved plan has got. The status line and the inbox both use these words. */

/** @import { InboxEntry } from "./wire.js" */

import { t } from "./text.js";

/**
 * @param {Pick<InboxEntry, "stage" | "progress" | "endedBy">} review
 * @param {InboxEntry["approval"]} status
 * @returns {{name: "working" | "done" | "closed" | "changed", text: string, task?: string} | null} Null while the plan
 *   is still under review.
 */
export function stageOf({ stage, progress, endedBy }, status) {
  const areTasksDone = Boolean(progress && progress.done === progress.total);
  if (progress?.unapproved && stage !== "review") {
    const task = t("status.unapprovedTasks", { count: progress.unapproved });
    return { name: stage === "done" ? "changed" : "working", text: t("status.beyondPart"), task };
  }
  if (stage === "done") {
    // Whoever closes a plan with tasks left has stopped the work, and has not finished it.
    const isStopped = !areTasksDone && (endedBy === "user" || Boolean(progress));
    if (isStopped) return { name: "closed", text: t("status.closed") };
    if (status === "changed" && !progress?.hasOnlyNotes) return { name: "changed", text: t("status.doneChanged") };
    return { name: "done", text: t("status.done") };
  }
  if (stage !== "in-progress") return null;
  const isPart = status === "partly-approved";
  if (isPart && areTasksDone) return { name: "done", text: t("status.partDone") };
  // A task's words come as Markdown, and the line is plain text.
  const words = progress?.current?.replace(/(`|\*\*)(.+?)\1/g, "$2");
  const task = words ? t("status.task", { task: words }) : undefined;
  return { name: "working", text: isPart ? t("status.partInProgress") : t("status.inProgress"), task };
}
