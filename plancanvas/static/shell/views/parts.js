/** The pieces that cards are made of. */

/** @import { Anchor, Message, Placement } from "../../common/types.js" */

import { element } from "../../common/dom.js";
import { shortTime } from "../../common/words.js";
import { thumbnails } from "../attachments.js";

const CONTEXT_CHARS = 28;
const STATES = { unsent: "Not sent yet", queued: "Queued", delivered: "Delivered", answered: "Answered", sent: "" };

/** @param {Message} message */
export function byline(message) {
  return element(
    "div",
    { class: "byline" },
    element("strong", {}, message.fromAgent ? "Agent" : "You"),
    element("time", { datetime: message.at }, shortTime(message.at)),
    stateOf(message),
  );
}

/** @param {Message} message */
export function stateOf({ state }) {
  return STATES[state] && element("span", { class: `state ${state}` }, STATES[state]);
}

/**
 * @param {Pick<Message, "text" | "html" | "attachments" | "suggestion">} message
 */
export function bodyOf({ text, html, attachments, suggestion }) {
  const words = element("div", { class: html ? "prose" : "typed", dir: "auto" }, text);
  // The daemon renders the agent's Markdown with raw HTML switched off.
  if (html) words.innerHTML = html;
  const change =
    suggestion &&
    element(
      "div",
      { class: "suggestion" },
      element("span", { class: "muted" }, suggestion.new ? "Replace " : "Delete "),
      element("del", {}, suggestion.old),
      suggestion.new && element("span", { class: "muted" }, " with "),
      suggestion.new && element("ins", {}, suggestion.new),
    );
  return [change, text && words, thumbnails(attachments)];
}

/** @param {Message} message */
export function messageOf(message) {
  const kind = message.fromAgent ? "from-agent" : "from-person";
  return element("div", { class: `message ${kind}` }, byline(message), ...bodyOf(message));
}

/** @param {Anchor | undefined} anchor */
export function quoteOf(anchor) {
  if (anchor?.cell && !anchor.textRange && anchor.cell.row !== anchor.snippet)
    return `${anchor.cell.row} › ${anchor.cell.column}: ${anchor.snippet}`;
  return anchor?.snippet || `‹${anchor?.tag}›`;
}

/** @param {Placement | undefined} placement */
export function whereOf(placement) {
  if (!placement?.span) return placement ? "Detached: this text is gone" : "";
  const [first, , last] = placement.span;
  return first === last ? `Line ${first}` : `Lines ${first}–${last}`;
}

/**
 * Without the commonest Markdown. Only for text that did not change, so that no edit is hidden.
 * @param {string} source
 * @param {boolean} startsBlock
 */
function plain(source, startsBlock) {
  const words = startsBlock ? source.replace(/^(#+|[-*+]( \[.\])?|\d+[.)]) /, "") : source;
  return words.replace(/\*\*|`/g, "");
}

/**
 * Of unchanged text, only what stands next to a change.
 * @param {string} text
 * @param {boolean} followsChange
 * @param {boolean} leadsToChange
 */
function context(text, followsChange, leadsToChange) {
  const letters = [...text];
  if (letters.length < 3 * CONTEXT_CHARS) return text;
  const head = followsChange
    ? letters
        .slice(0, CONTEXT_CHARS)
        .join("")
        .replace(/(?<=\S)\s+\S*$/, "")
    : "";
  const tail = leadsToChange
    ? letters
        .slice(-CONTEXT_CHARS)
        .join("")
        .replace(/^\S*\s+(?=\S)/, "")
    : "";
  return `${head} … ${tail}`;
}

/** @param {Placement | undefined} placement */
export function thenAndNow(placement) {
  const diff = placement?.diff?.map(([kind, text], index, all) =>
    kind === "same" ? [kind, context(plain(text, index === 0), index > 0, index < all.length - 1)] : [kind, text],
  );
  /** @type {(label: string, mark: "del" | "ins") => Element[]} */
  const row = (label, mark) => {
    const parts = (diff ?? []).filter(([kind]) => kind === "same" || kind === mark);
    const words = parts.map(([kind, text]) => (kind === "same" ? text : element(mark, {}, text)));
    return [element("dt", {}, label), element("dd", { dir: "auto" }, ...words)];
  };
  return diff && element("dl", { class: "then-and-now" }, ...row("Then", "del"), ...row("Now", "ins"));
}
