/** What the person must know about the plan on screen, and what to do about it. */

import { button, byId, element, fill, whenChanged } from "../../common/dom.js";
import { showPlanAgain } from "../frame.js";
import { sendAll } from "../sending.js";
import { isReadOnly, state, update, watch } from "../store.js";

const ACTIONS = {
  "Show the latest": () => update({ revision: null }),
  "Show the plan again": showPlanAgain,
  "Withdraw approval": () => sendAll({ verdict: "request-changes", note: "I withdraw my approval." }),
  Dismiss: () => update({ frameTrouble: null }),
  "Show the difference": () => {
    const mode = state.review?.format === "html" && state.mode === "plan" ? "text" : state.mode;
    update({ revision: null, base: state.review?.approval.approvedRevision ?? null, words: true, mode });
  },
};

/** @typedef {[tone: string, text: string, ...actions: (keyof typeof ACTIONS)[]]} Banner */

/** @returns {Banner | undefined} */
function approvalBanner() {
  const { review, messages } = state;
  if (!review) return undefined;
  const { status, approvedRevision, approvedSha256 } = review.approval;
  const approved = `revision ${approvedRevision} (${approvedSha256?.slice(0, 7)})`;
  /** @type {(keyof typeof ACTIONS)[]} */
  const withdraw = isReadOnly() ? [] : ["Withdraw approval"];
  const again = review.endedBy ? "" : " Read the changes, then approve again.";
  if (status === "approved") return ["good", `You approved ${approved}.`, ...withdraw];
  if (status === "changed") {
    return [
      "warn",
      `The plan departs from what you approved, ${approved}.${again}`,
      "Show the difference",
      ...withdraw,
    ];
  }
  const last = [...messages.values()].findLast((message) => message.kind === "verdict");
  return last?.lapsed && !review.endedBy
    ? ["warn", `Your approval lapsed before the agent got it.${again}`]
    : undefined;
}

/** @returns {(Banner | undefined | null | false | "")[]} */
function banners() {
  const { review, plan, frameTrouble: trouble, connection } = state;
  if (connection === "gone" && plan)
    return [["warn", "This review has been deleted. Ask the agent to open the plan again."]];
  if (connection === "wrong-link" && plan)
    return [["warn", "This link no longer works. Ask the agent to open the plan again."]];
  if (!review) return [];
  const isOld = state.revision !== null && state.revision < review.revision;
  return [
    review.endedBy === "user" && [
      "info",
      "You ended this review, so it is read-only. To go on, ask the agent to reopen it.",
    ],
    review.problem && ["warn", `${review.problem.error} This is how it last was. Ask the agent to save it again.`],
    isOld && ["info", `This is revision ${state.revision}. The latest is ${review.revision}.`, "Show the latest"],
    plan?.notice && ["info", plan.notice],
    trouble?.left && ["warn", "The frame has left the plan. Chat and verdicts still work.", "Show the plan again"],
    trouble && !trouble.left && ["warn", `The plan's script failed: ${trouble.error}`, "Dismiss"],
    approvalBanner(),
  ];
}

/** @returns {string[]} */
function placeholder() {
  const again = "Ask the agent to open the plan again.";
  if (state.connection === "wrong-link")
    return ["This link does not work", `It is incomplete, or could be used only once. ${again}`];
  if (state.connection === "gone") return ["This review has been deleted", again];
  if (state.connection === "lost")
    return ["plancanvas is not running", `This page connects by itself when it is back. ${again}`];
  const reason = state.frameFailure ?? state.review?.problem?.error;
  return reason ? ["The plan cannot be shown", reason] : ["", "Loading the plan…"];
}

export function startBanners() {
  const drawBanners = whenChanged((/** @type {Banner[]} */ shown) => {
    const drawn = shown.map(([tone, text, ...actions]) =>
      element(
        "div",
        { class: `banner ${tone}` },
        element("span", {}, text),
        ...actions.map((name) => button(name, ACTIONS[name])),
      ),
    );
    fill(byId("banners"), ...drawn);
  });
  const drawPlaceholder = whenChanged((/** @type {{words: string[], canRetry: boolean}} */ { words, canRetry }) => {
    const [title, text] = words;
    const retry = canRetry && button("Try again", showPlanAgain);
    fill(byId("placeholder"), title && element("h2", {}, title), element("p", {}, text), retry);
  });
  watch(["review", "plan", "frameTrouble", "connection", "revision", "messages", "outbox"], () => {
    drawBanners(banners().filter((banner) => Array.isArray(banner)));
  });
  watch(["review", "frameFailure", "connection", "shown"], () => {
    byId("placeholder").hidden = state.shown.revision > 0;
    drawPlaceholder({ words: placeholder(), canRetry: Boolean(state.frameFailure) && state.connection === "open" });
  });
}
