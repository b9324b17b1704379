/** Draws the conversation in order: chat, threads, questions and verdicts. */

/** @import { Message } from "../../common/types.js" */
/** @import { Daemon } from "../daemon.js" */
/** @import { Thread } from "../model/threads.js" */

import { arrange, button, byId, element, fill, setText } from "../../common/dom.js";
import { t, tParts } from "../../common/text.js";
import { isReadOnly } from "../model/permissions.js";
import { allMessages, allThreads, filterOf } from "../model/threads.js";
import { flush, memoize, state, update, watch } from "../store.js";
import { standaloneMessage } from "./decisions.js";
import { createEarlierReviewOffer } from "./earlier-review.js";
import { createFilters } from "./filters.js";
import { createQuestionCard } from "./question-card.js";
import { createThreadCard } from "./thread-card.js";

/** @typedef {ReturnType<typeof startTimeline>} Timeline */
/** @typedef {{root: HTMLElement, draw: (data: any) => void}} Card */

const NEAR_END_PIXELS = 60;
const EMPTY_FILTER_NOTES = {
  open: t("timeline.noOpen"),
  answered: t("timeline.noAnswered"),
  resolved: t("timeline.noResolved"),
};

function createPlainCard() {
  const root = element("div");
  const draw = (/** @type {Message} */ message) => fill(root, standaloneMessage(message));
  return { root, draw: memoize(draw) };
}

function emptyNote() {
  if (state.filter !== "all") return element("div", { class: "empty" }, EMPTY_FILTER_NOTES[state.filter]);
  if (isReadOnly(state)) return element("div", { class: "empty" }, t("timeline.nothing"));
  return element(
    "div",
    { class: "empty" },
    element("h2", {}, t("timeline.welcome")),
    element("p", {}, t("timeline.welcomeAdvice")),
    element("p", {}, ...tParts("timeline.welcomeKeys", { key: element("kbd", {}, "?") })),
  );
}

/** @param {Daemon} daemon */
export function startTimeline(daemon) {
  const timeline = byId("timeline");
  const drawFilters = createFilters();
  const earlierOffer = createEarlierReviewOffer();
  /** @type {Map<string, Card & {at: string}>} */
  let cards = new Map();
  let isAtEnd = true;
  let height = 0;
  let unsentBefore = 0;
  /** @type {Set<string>} The ids of the agent's messages that have had a card. */
  const shownIds = new Set();
  const hiddenWords = element("span");
  const showAll = button(t("timeline.showAll"), () => update({ filter: "all" }));
  const hiddenNote = element("div", { class: "banner info hidden-words" }, hiddenWords, showAll);

  /**
   * @param {Message} message
   * @param {boolean} startsThread
   * @returns {Card & {at: string}}
   */
  function cardFor(message, startsThread) {
    const { id, at, kind } = message;
    const kept = cards.get(id);
    // Ids start again with a new database.
    if (kept?.at === at) return kept;
    if (startsThread) return { at, ...createThreadCard(id, daemon) };
    return { at, ...(kind === "question" ? createQuestionCard(message) : createPlainCard()) };
  }

  /**
   * @param {Message} message
   * @param {Map<string, Thread>} threads
   */
  function hasCard(message, threads) {
    // A reply stands by itself only where its thread belongs to an earlier review.
    if (state.filter === "all") return !threads.has(message.thread ?? "") && message.kind !== "answer";
    const thread = threads.get(message.id);
    const isWrittenIn = cards.get(message.id)?.root.querySelector(".composer:focus-within");
    return thread && (filterOf(thread) === state.filter || isWrittenIn);
  }

  /**
   * Returns a note that counts the agent's new messages which the filter hides, so that none goes unnoticed.
   * @param {Message[]} messages
   */
  function noteOfHidden(messages) {
    const said = messages.filter((message) => message.fromAgent);
    for (const { id, thread } of said) if (cards.has(id) || cards.has(thread ?? "")) shownIds.add(id);
    const count = said.filter((message) => !shownIds.has(message.id)).length;
    setText(hiddenWords, t("timeline.hidden", { count }));
    return count ? [hiddenNote] : [];
  }

  timeline.addEventListener("scroll", () => {
    // What appears above the list, such as the conditions, shortens it. That is not the person scrolling away.
    if (timeline.clientHeight !== height) return;
    isAtEnd = timeline.scrollHeight - timeline.scrollTop - timeline.clientHeight < NEAR_END_PIXELS;
  });
  function stayAtEnd() {
    if (!isAtEnd || state.activeThread || !cards.size) return;
    // A last card that is taller than the window is read from its start.
    const last = timeline.lastElementChild?.getBoundingClientRect();
    const start = last && timeline.scrollTop + last.top - timeline.getBoundingClientRect().top;
    timeline.scrollTo(0, start && last.height > timeline.clientHeight ? start : timeline.scrollHeight);
  }
  new ResizeObserver(() => {
    height = timeline.clientHeight;
    stayAtEnd();
  }).observe(timeline);

  watch(() => {
    const messages = allMessages(state);
    const threads = new Map(allThreads(state).map((thread) => [thread.root.id, thread]));
    const answers = new Map(messages.map((message) => [message.asked, message]));
    const shown = messages.filter((message) => hasCard(message, threads));
    cards = new Map(
      shown.map((message) => {
        const thread = threads.get(message.id);
        const card = cardFor(message, Boolean(thread));
        card.draw(thread ?? (message.kind === "question" ? answers.get(message.id) : message));
        return [message.id, card];
      }),
    );
    const roots = cards.size ? [...cards.values()].map((card) => card.root) : [emptyNote()];
    const earlier = state.review?.earlierReviews.length && state.filter === "all" ? [earlierOffer] : [];
    arrange(timeline, [...earlier, ...roots, ...noteOfHidden(messages)]);
    drawFilters([...threads.values()]);

    const unsent = shown.filter((message) => message.state === "unsent").length;
    if (unsent > unsentBefore) {
      isAtEnd = true;
      update({ activeThread: null });
    }
    unsentBefore = unsent;
    // The list does not scroll while the person is writing in a card.
    if (!document.activeElement?.closest("#timeline .composer")) stayAtEnd();
  });

  return {
    /**
     * @param {string} id
     * @param {boolean} takeFocus
     */
    showThread(id, takeFocus) {
      update({ activeThread: id, filter: cards.has(id) ? state.filter : "all" });
      if (takeFocus) update({ isRailExpanded: true });
      flush();
      cards.get(id)?.root.scrollIntoView({ block: "nearest" });
      if (takeFocus) cards.get(id)?.root.focus();
    },
  };
}
