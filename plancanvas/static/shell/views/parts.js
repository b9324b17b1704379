/** The pieces that cards are made of. */

/** @import { Anchor, Message } from "../../common/types.js" */
/** @import { Placement, Suggestion } from "../../common/wire.js" */

import { element } from "../../common/dom.js";
import { t, tParts } from "../../common/text.js";
import { hanLanguageOf, inWholeWords, restOfWords } from "../../common/unspaced.js";
import { shortTime } from "../../common/words.js";
import { thumbnails } from "../attachments.js";
import { ownLines } from "../model/documents.js";
import { state } from "../store.js";

const CONTEXT_CHARS = 28;
const WORDS = /\[.\]|[\w.]+|./gsu;
const STATES = {
  unsent: t("message.unsent"),
  queued: t("message.queued"),
  delivered: t("message.delivered"),
  answered: t("message.answered"),
  sent: "",
};

/** @param {Message} message */
export function byline(message) {
  return element(
    "div",
    { class: "byline" },
    element("strong", {}, message.fromAgent ? t("message.fromAgent") : t("message.fromYou")),
    timeOf(message),
    stateOf(message),
  );
}

/** @param {Message} message */
function timeOf({ at }) {
  return element("time", { datetime: at }, shortTime(at));
}

/** @param {Message} message */
export function stateOf({ state: stored, kind }) {
  // That the agent has spoken since answers what was said in the chat, and nothing else.
  const shown = stored === "answered" && kind !== "chat" ? "delivered" : stored;
  return STATES[shown] && element("span", { class: `state ${shown}` }, STATES[shown]);
}

/**
 * @param {Pick<Message, "text" | "html" | "attachments" | "suggestion">} message
 */
export function bodyOf({ text, html, attachments, suggestion }) {
  const words = element("div", { class: html ? "prose" : "typed", dir: "auto", lang: hanLanguageOf(text) }, text);
  // The daemon renders the agent's Markdown with raw HTML switched off.
  if (html) words.innerHTML = html;
  return [suggestion && suggested(suggestion), text && words, thumbnails(attachments)];
}

/**
 * Of a block's source, only the stretch that is edited.
 * @param {string} old
 * @param {string} fresh
 * @returns {[string, string]}
 */
function differingWords(old, fresh) {
  if (fresh.startsWith(`${old}\n`)) return ["", fresh.slice(old.length).trim()];
  if (old.length + fresh.length < 2 * CONTEXT_CHARS) return [old, fresh];
  const [before, after] = [old.match(WORDS) ?? [], fresh.match(WORDS) ?? []];
  const [most, rest] = [Math.min(before.length, after.length), { head: 0, tail: 0 }];
  while (rest.head < most && before[rest.head] === after[rest.head]) rest.head++;
  while (rest.head + rest.tail < most && before.at(-1 - rest.tail) === after.at(-1 - rest.tail)) rest.tail++;
  const cut = (/** @type {string[]} */ words) => words.slice(rest.head, words.length - rest.tail).join("");
  const [ahead, behind] = [before.slice(0, rest.head).join(""), before.slice(before.length - rest.tail).join("")];
  const [head, tail] = restOfWords(ahead, cut(before), cut(after), behind);
  const [gone, come] = [(head + cut(before) + tail).trim(), (head + cut(after) + tail).trim()];
  return gone || come ? [gone, come] : [old, fresh];
}

/** @param {Suggestion} suggestion */
function suggested(suggestion) {
  const [old, fresh] = differingWords(suggestion.old, suggestion.new);
  const marked = { old: element("del", {}, old), new: element("ins", {}, fresh) };
  const replaced = old.trim() ? tParts("suggestion.replace", marked) : tParts("suggestion.add", marked);
  const parts = fresh.trim() ? replaced : tParts("suggestion.delete", marked);
  const shown = parts.map((part) =>
    typeof part === "string" ? part && element("span", { class: "muted" }, part) : part,
  );
  return element("div", { class: "suggestion" }, ...shown);
}

/** @param {Message} message */
export function messageOf(message) {
  if (message.reopens) {
    return element("div", { class: "byline reopened" }, t("thread.reopened"), timeOf(message), stateOf(message));
  }
  const kind = message.fromAgent ? "from-agent" : "from-person";
  return element("div", { class: `message ${kind}` }, byline(message), ...bodyOf(message));
}

/** @param {Anchor | undefined} anchor */
export function quoteOf(anchor) {
  if (anchor?.cell && !anchor.textRange && anchor.cell.row !== anchor.snippet)
    return `${anchor.cell.row} › ${anchor.cell.column}: ${anchor.snippet}`;
  return anchor?.snippet || `‹${anchor?.tag}›`;
}

/**
 * @param {Placement | undefined} placement
 * @param {Anchor | undefined} anchor
 */
export function whereOf(placement, anchor) {
  if (!placement?.span) return [anchor?.file, placement && t("comment.detached")].filter(Boolean).join(" · ");
  const { path, first, last } = ownLines(state.plan, placement.span);
  const lines = first === last ? t("comment.line", { line: first }) : t("comment.lines", { first, last });
  return [path, first && lines].filter(Boolean).join(" · ");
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
  const byWords = placement?.diff && inWholeWords(placement.diff);
  const diff = byWords?.map(([kind, text], index, all) =>
    kind === "same" ? [kind, context(plain(text, index === 0), index > 0, index < all.length - 1)] : [kind, text],
  );
  /** @type {(label: string, mark: "del" | "ins") => Element[]} */
  const row = (label, mark) => {
    const parts = (diff ?? []).filter(([kind]) => kind === "same" || kind === mark);
    const words = parts.map(([kind, text]) => (kind === "same" ? text : element(mark, {}, text)));
    return [element("dt", {}, label), element("dd", { dir: "auto" }, ...words)];
  };
  return (
    diff && element("dl", { class: "then-and-now" }, ...row(t("changes.then"), "del"), ...row(t("changes.now"), "ins"))
  );
}
