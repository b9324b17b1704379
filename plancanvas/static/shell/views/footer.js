/** The message box, the verdicts, and notices about either. */

/** @import { RunCommand } from "../commands.js" */

import { button, byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { isReadOnly, obstacleToApproval } from "../model/permissions.js";
import { receipt } from "../model/receipt.js";
import { approve, sendAll } from "../sending.js";
import { state, update, watch } from "../store.js";
import { boundTo, createComposer } from "./composer.js";
import { icon } from "./icon.js";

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
        button(icon("close"), dismiss, { class: "quiet", "aria-label": t("banner.dismiss") }),
      ),
  );
}

function sendAndShow() {
  update({ isRailExpanded: true });
  sendAll();
}

/** @param {RunCommand} runCommand */
export function startFooter(runCommand) {
  const send = button(t("message.send"), sendAndShow, { class: "primary" });
  const composer = createComposer({
    label: t("message.name"),
    placeholder: t("message.prompt"),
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
      "plan",
      "revision",
      "comments",
      "editing",
    ],
    () => {
      send.disabled = isReadOnly(state);
      requestChanges.disabled = isReadOnly(state) || !state.review;
      const obstacle = obstacleToApproval(state);
      approval.disabled = obstacle !== null;
      setText(byId("receipt"), obstacle ? obstacle.reason : receipt(state));
    },
  );
}
