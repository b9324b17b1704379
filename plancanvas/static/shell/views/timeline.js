/** The conversation in order: chat, threads, questions and verdicts. */

/** @import { Message } from "../../common/types.js" */
/** @import { Thread } from "../threads.js" */

import { arrange, button, byId, element, fill, whenChanged } from "../../common/dom.js";
import { flush, isReadOnly, state, update, watch } from "../store.js";
import { allMessages, threadsOf } from "../threads.js";
import { icon } from "./icon.js";
import { bodyOf, messageOf, stateOf } from "./parts.js";
import { createQuestionCard } from "./question-card.js";
import { expandRail } from "./status.js";
import { createThreadCard } from "./thread-card.js";

const FILTERS = { all: "All", open: "Open", answered: "Answered", resolved: "Resolved" };
const NEAR_END_PIXELS = 60;

const timeline = byId("timeline");
/** @type {Map<string, {root: HTMLElement, draw: (data: any) => void}>} */
let cards = new Map();

/**
 * @param {string} id
 * @param {boolean} takeFocus
 */
export function showThread(id, takeFocus) {
  update({ activeThread: id, filter: cards.has(id) ? state.filter : "all" });
  flush();
  if (takeFocus) expandRail(true);
  cards.get(id)?.root.scrollIntoView({ block: "nearest" });
  if (takeFocus) cards.get(id)?.root.focus();
}

/** @param {Message} verdict */
function verdictOf(verdict) {
  const isApproval = verdict.verdict === "approve";
  const what = `${isApproval ? "You approved" : "You requested changes to"} revision ${verdict.revision}`;
  return element(
    "div",
    { class: `verdict${isApproval && !verdict.lapsed ? " approved" : ""}` },
    element(
      "div",
      { class: "byline" },
      icon(isApproval ? "tick" : "pen"),
      element("strong", {}, what),
      stateOf(verdict),
    ),
    verdict.lapsed && element("div", {}, "It lapsed before the agent got it, so the agent was told not to start."),
    ...bodyOf(verdict),
  );
}

function createPlainCard() {
  const root = element("div");
  const draw = (/** @type {Message} */ message) =>
    fill(root, (message.kind === "verdict" ? verdictOf : messageOf)(message));
  return { root, draw: whenChanged(draw) };
}

/** @param {Thread} thread */
function filterOf({ status }) {
  return status === "unsent" ? "open" : status;
}

function emptyNote() {
  if (state.filter !== "all") return element("div", { class: "empty" }, `No ${state.filter} threads.`);
  if (isReadOnly()) return element("div", { class: "empty" }, "Nothing to show.");
  return element(
    "div",
    { class: "empty" },
    element("h2", {}, "Point at what you mean"),
    element("p", {}, "Click any part of the plan to comment on it. Select words to suggest a change."),
    element("p", {}, "Press ", element("kbd", {}, "?"), " for the keys."),
  );
}

export function startTimeline() {
  const filters = Object.entries(FILTERS).map(([filter, name]) => ({
    filter,
    name,
    control: button(name, () => update({ filter }), { class: "quiet" }),
  }));
  fill(byId("filters"), ...filters.map(({ control }) => control));
  let isAtEnd = true;
  let unsentBefore = 0;
  timeline.addEventListener("scroll", () => {
    isAtEnd = timeline.scrollHeight - timeline.scrollTop - timeline.clientHeight < NEAR_END_PIXELS;
  });
  const stayAtEnd = () => isAtEnd && !state.activeThread && timeline.scrollTo(0, timeline.scrollHeight);
  new ResizeObserver(stayAtEnd).observe(timeline);

  watch(["messages", "outbox", "drafts", "marks", "filter", "activeThread", "connection", "review"], () => {
    const messages = allMessages();
    const threads = new Map(threadsOf(messages).map((thread) => [thread.root.id, thread]));
    const answers = new Map(messages.map((message) => [message.asked, message]));
    const shown = messages.filter((message) => {
      const thread = threads.get(message.id);
      const isWrittenIn = cards.get(message.id)?.root.querySelector(".composer:focus-within");
      if (state.filter !== "all") return thread && (filterOf(thread) === state.filter || isWrittenIn);
      // A reply stands by itself only where its thread belongs to an earlier review.
      return !threads.has(message.thread ?? "") && message.kind !== "answer";
    });
    const before = cards;
    cards = new Map(
      shown.map((message) => {
        const [{ id, kind }, thread] = [message, threads.get(message.id)];
        const create = () =>
          thread ? createThreadCard(id) : kind === "question" ? createQuestionCard(message) : createPlainCard();
        /** @type {NonNullable<ReturnType<typeof cards.get>>} */
        const card = before.get(id) ?? create();
        card.draw(thread ?? (kind === "question" ? answers.get(id) : message));
        return [id, card];
      }),
    );
    arrange(timeline, cards.size ? [...cards.values()].map((card) => card.root) : [emptyNote()]);

    byId("filters").hidden = !threads.size;
    for (const { filter, name, control } of filters) {
      const count = [...threads.values()].filter((thread) => filterOf(thread) === filter).length;
      control.textContent = filter === "all" ? name : `${name} ${count}`;
      control.ariaPressed = String(filter === state.filter);
    }

    const unsent = shown.filter((message) => message.state === "unsent").length;
    if (unsent > unsentBefore) {
      isAtEnd = true;
      update({ activeThread: null });
    }
    unsentBefore = unsent;
    // Not under someone who is writing in a card.
    if (!document.activeElement?.closest("#timeline .composer")) stayAtEnd();
  });
}
