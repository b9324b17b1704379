/** The pieces that cards are made of. */

/** @import { Anchor, Message } from "../../common/types.js" */
/** @import { Placement, Suggestion } from "../../common/wire.js" */

import { element } from "../../common/dom.js";
import { t, tParts } from "../../common/text.js";
import { hanLanguageOf, inWholeWords, restOfWords } from "../../common/unspaced.js";
import { shortTime } from "../../common/words.js";
import { thumbnails } from "../attachments.js";
import { splitAtFences } from "../model/code.js";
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
export function stateOf({ state: stored, kind, isHanded, control }) {
  // The status line says what has come of a pause.
  if (control) return "";
  if (isHanded) return element("span", { class: "state delivered" }, t("message.handed"));
  // A later message of the agent counts as an answer only to a chat message.
  const shown = stored === "answered" && kind !== "chat" ? "delivered" : stored;
  return STATES[shown] && element("span", { class: `state ${shown}` }, STATES[shown]);
}

/**
 * @param {Pick<Message, "text" | "html" | "attachments" | "suggestion">} message
 */
export function bodyOf({ text, html, attachments, suggestion }) {
  const parts = splitAtFences(text).map((part) =>
    part.isCode ? element("pre", { dir: "ltr" }, part.text) : part.text,
  );
  const words = element("div", { class: html ? "prose" : "typed", dir: "auto", lang: hanLanguageOf(text) }, ...parts);
  // The daemon renders the agent's Markdown with raw HTML switched off.
  if (html) words.innerHTML = html;
  return [suggestion && suggested(suggestion), text && words, thumbnails(attachments)];
}

/**
 * Returns the old and new words of only the edited stretch of a block's source.
 * @param {string} old
 * @param {string} fresh
 * @returns {[string, string]}
 */
function differingWords(old, fresh) {
  if (fresh.startsWith(`${old}\n`)) return ["", fresh.slice(old.length).trim()];
  if (old.length + fresh.length < 2 * CONTEXT_CHARS) return [old, fresh];
  const before = old.match(WORDS) ?? [];
  const after = fresh.match(WORDS) ?? [];
  const most = Math.min(before.length, after.length);
  // The number of words that both versions share at each end.
  const shared = { head: 0, tail: 0 };
  while (shared.head < most && before[shared.head] === after[shared.head]) shared.head++;
  while (shared.head + shared.tail < most && before.at(-1 - shared.tail) === after.at(-1 - shared.tail)) shared.tail++;
  const cut = (/** @type {string[]} */ words) => words.slice(shared.head, words.length - shared.tail).join("");
  const ahead = before.slice(0, shared.head).join("");
  const behind = before.slice(before.length - shared.tail).join("");
  const [head, tail] = restOfWords(ahead, cut(before), cut(after), behind);
  const removed = (head + cut(before) + tail).trim();
  const added = (head + cut(after) + tail).trim();
  return removed || added ? [removed, added] : [old, fresh];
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
 * Returns the words for where a comment is, such as its document and lines.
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
 * Strips the commonest Markdown. Only unchanged text may be given, so that no edit is hidden.
 * @param {string} source
 * @param {boolean} startsBlock
 */
function plain(source, startsBlock) {
  const words = startsBlock ? source.replace(/^(#+|[-*+]( \[.\])?|\d+[.)]) /, "") : source;
  return words.replace(/\*\*|`/g, "");
}

/**
 * Shortens unchanged text to what stands next to a change.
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

/**
 * Returns the commented text as it was and as it is now, if it has changed.
 * @param {Placement | undefined} placement
 */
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
