/** The card for a thread: a comment with its replies. */

/** @import { Daemon } from "../daemon.js" */
/** @import { Thread } from "../model/threads.js" */

import { button, element, fill } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { outcomeName } from "../model/outcomes.js";
import { isReadOnly } from "../model/permissions.js";
import { placementOf } from "../model/threads.js";
import { showPin } from "../navigation.js";
import { sendOne } from "../sending.js";
import { memoize, state, update } from "../store.js";
import { boundTo, createComposer } from "./composer.js";
import { messageOf, quoteOf, thenAndNow, whereOf } from "./parts.js";

/**
 * @param {string} id
 * @param {Daemon} daemon
 */
export function createThreadCard(id, daemon) {
  /** @type {ReturnType<typeof createComposer> | undefined} */
  let composer;
  let isResolved = false;

  function showInPlan() {
    update({ activeThread: id });
    showPin(id);
  }

  function toggleResolved() {
    daemon.setResolved(id, !isResolved);
    if (state.activeThread === id) update({ activeThread: null });
  }

  async function send() {
    await sendOne(id);
    closeComposer();
    root.focus();
  }

  function openComposer() {
    const buttons = [button(t("thread.reply"), send, { class: "primary" })];
    composer ??= createComposer({
      label: t("thread.replyBox"),
      placeholder: t("thread.replyPrompt"),
      binding: boundTo(id),
      submit: send,
      buttons,
    });
    if (!composer.root.isConnected) actions.before(composer.root);
    reply.hidden = true;
    return composer;
  }

  function closeComposer() {
    composer?.root.remove();
    composer = undefined;
    reply.hidden = false;
  }

  const head = button("", showInPlan, { class: "head" });
  const body = element("div", { class: "body" });
  const reply = button(t("thread.reply"), () => openComposer().textarea.focus(), { class: "quiet" });
  const resolve = button(t("thread.resolve"), toggleResolved, { class: "quiet" });
  const actions = element("div", { class: "actions" }, reply, resolve);
  const root = element("article", { class: "card thread", tabindex: -1 }, head, body, actions);

  const drawContent = memoize(
    (/** @type {[Thread, ReturnType<typeof placementOf>, string]} */ [thread, placement, where]) => {
      root.ariaLabel = t("thread.name", { number: thread.number });
      root.dataset.status = thread.status;
      root.dataset.placement = placement?.state ?? "";
      fill(
        head,
        element("span", { class: `number ${thread.status}` }, String(thread.number)),
        element("span", { class: "where" }, where),
        element("span", { class: "status" }, outcomeName(thread)),
        !placement?.diff && element("q", { dir: "auto" }, quoteOf(thread.root.anchor)),
      );
      const messages = [thread.root, ...thread.replies];
      const drawn = messages.map(messageOf);
      const lastOfPerson = messages.findLastIndex((message) => !message.fromAgent);
      for (const reply of drawn.slice(lastOfPerson + 1)) reply.classList.add("last-word");
      fill(body, thenAndNow(placement), ...drawn);
      resolve.textContent = isResolved ? t("thread.reopen") : t("thread.resolve");
    },
  );

  return {
    root,
    /** @param {Thread} thread */
    draw(thread) {
      isResolved = thread.status === "resolved";
      const placement = placementOf(state, thread.root);
      // Text that the person's own edit replaced is not reported as detached.
      const isReplaced = thread.outcome?.text === "applied" && !placement?.span;
      drawContent([thread, placement, whereOf(isReplaced ? undefined : placement, thread.root.anchor)]);
      root.classList.toggle("active", state.activeThread === id);
      actions.hidden = isReadOnly(state) || thread.status === "unsent";
      resolve.disabled = state.connection !== "open";
      if (state.drafts.has(id)) openComposer();
      else if (composer && !composer.root.contains(document.activeElement)) closeComposer();
      composer?.refresh();
    },
  };
}
