/** A comment with its answers. */

/** @import { Thread } from "../threads.js" */

import { button, element, fill, whenChanged } from "../../common/dom.js";
import { setResolved } from "../daemon.js";
import { tellFrame } from "../frame.js";
import { sendOne } from "../sending.js";
import { isReadOnly, state, update } from "../store.js";
import { placementOf } from "../threads.js";
import { boundTo, createComposer } from "./composer.js";
import { messageOf, quoteOf, thenAndNow, whereOf } from "./parts.js";

const STATUS_NAMES = { unsent: "", open: "Open", answered: "Answered", resolved: "Resolved" };

/** @param {string} id */
export function createThreadCard(id) {
  /** @type {ReturnType<typeof createComposer> | undefined} */
  let composer;
  let isResolved = false;

  function showInPlan() {
    update({ activeThread: id });
    tellFrame({ type: "reveal-pin", id });
  }

  function toggleResolved() {
    setResolved(id, !isResolved);
    if (state.activeThread === id) update({ activeThread: null });
  }

  async function send() {
    await sendOne(id);
    closeComposer();
    root.focus();
  }

  function openComposer() {
    const buttons = [button("Reply", send, { class: "primary" })];
    composer ??= createComposer({
      label: "Your reply",
      placeholder: "Reply…",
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
  const reply = button("Reply", () => openComposer().textarea.focus(), { class: "quiet" });
  const resolve = button("Resolve", toggleResolved, { class: "quiet" });
  const actions = element("div", { class: "actions" }, reply, resolve);
  const root = element("article", { class: "card thread", tabindex: -1 }, head, body, actions);

  const drawContent = whenChanged((/** @type {[Thread, ReturnType<typeof placementOf>]} */ [thread, placement]) => {
    root.ariaLabel = `Thread ${thread.number}`;
    root.dataset.status = thread.status;
    root.dataset.placement = placement?.state ?? "";
    fill(
      head,
      element("span", { class: `number ${thread.status}` }, String(thread.number)),
      element("span", { class: "where" }, whereOf(placement)),
      element("span", { class: "status" }, STATUS_NAMES[thread.status]),
      !placement?.diff && element("q", { dir: "auto" }, quoteOf(thread.root.anchor)),
    );
    fill(body, thenAndNow(placement), ...[thread.root, ...thread.replies].map(messageOf));
    resolve.textContent = isResolved ? "Reopen" : "Resolve";
  });

  return {
    root,
    /** @param {Thread} thread */
    draw(thread) {
      isResolved = thread.status === "resolved";
      drawContent([thread, placementOf(thread.root)]);
      root.classList.toggle("active", state.activeThread === id);
      actions.hidden = isReadOnly() || thread.status === "unsent";
      resolve.disabled = state.connection !== "open";
      if (state.drafts.has(id)) openComposer();
      else if (composer && !composer.root.contains(document.activeElement)) closeComposer();
      composer?.refresh();
    },
  };
}
