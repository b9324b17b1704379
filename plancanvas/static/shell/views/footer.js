/** The message box, the verdicts, and notices about either. */

import { button, byId, element, fill, setText } from "../../common/dom.js";
import { counted } from "../../common/words.js";
import { runCommand } from "../commands.js";
import { approve, sendAll } from "../sending.js";
import { isReadOnly, state, update, watch } from "../store.js";
import { numberedComments, threadsOf } from "../threads.js";
import { boundTo, createComposer } from "./composer.js";
import { icon } from "./icon.js";
import { expandRail } from "./status.js";

/**
 * The second click of a double click gives no second verdict, and does not pass a warning that the first raised.
 * @param {string} id
 * @param {() => void} act
 */
function verdictButton(id, act) {
  const control = /** @type {HTMLButtonElement} */ (byId(id));
  control.addEventListener("click", (event) => event.detail <= 1 && act());
  control.addEventListener("keydown", (event) => event.repeat && event.preventDefault());
  return control;
}

/** Why the plan cannot be approved now, if it cannot. */
function obstacle() {
  const { review, shown } = state;
  if (!review || isReadOnly()) return " ";
  if (review.endedBy) return "The agent has ended the review. You can still write to it.";
  if (review.approval.status === "approved" && review.pending) return "Approved. Requesting changes withdraws that.";
  if ([...state.outbox.values()].some((batch) => batch.verdict === "approve")) return "Your approval is not sent yet.";
  if (state.revision !== null && state.revision < review.revision) return "Only the latest revision can be approved.";
  if (review.problem) return "The plan can be approved once its file is back.";
  if (state.frameFailure) return "The plan can be approved once it is shown.";
  return shown.revision ? "" : " ";
}

function receipt() {
  const { revision } = state.shown;
  const open = threadsOf().filter((thread) => thread.status !== "resolved").length;
  const sha256 = state.revisions.get(revision)?.sha256.slice(0, 7);
  const again = state.review?.approval.status === "approved" ? " again" : "";
  const drafts = numberedComments().filter(({ comment, number }) => !number && comment.uid !== state.editing).length;
  const notes = [open && `${counted(open, "thread")} unresolved`, drafts && `without ${counted(drafts, "draft")}`];
  return [`Approves revision ${revision}${again}`, sha256, ...notes].filter(Boolean).join(" · ");
}

function drawNotice() {
  const { notice } = state;
  const dismiss = () => update({ notice: null });
  const act = () => {
    dismiss();
    notice?.action?.[1]();
  };
  fill(
    byId("notice"),
    notice &&
      element(
        "div",
        { class: `banner ${notice.tone}` },
        element("span", {}, notice.text),
        notice.action && button(notice.action[0], act),
        button(icon("close"), dismiss, { class: "quiet", "aria-label": "Dismiss" }),
      ),
  );
}

function sendAndShow() {
  expandRail(true);
  sendAll();
}

export function startFooter() {
  const send = button("Send", sendAndShow, { class: "primary" });
  const composer = createComposer({
    label: "Message",
    placeholder: "Write to the agent…",
    binding: boundTo("message"),
    submit: sendAndShow,
    buttons: [send],
  });
  fill(byId("message"), composer.root);
  const requestChanges = verdictButton("request-changes", () => sendAll({ verdict: "request-changes" }));
  const approval = verdictButton("approve", () => approve() || queueMicrotask(() => runCommand("next-change")));

  watch(["notice"], drawNotice);
  watch(["drafts", "review", "connection", "outbox"], composer.refresh);
  watch(
    [
      "review",
      "connection",
      "outbox",
      "shown",
      "frameFailure",
      "messages",
      "revisions",
      "revision",
      "comments",
      "editing",
    ],
    () => {
      send.disabled = isReadOnly();
      requestChanges.disabled = isReadOnly() || !state.review;
      approval.disabled = Boolean(obstacle());
      setText(byId("receipt"), obstacle() || receipt());
    },
  );
}
