/** Small helpers that format hashes, times and source text. */

import { LOCALE } from "./language.js";
import { lazily } from "./lazily.js";

/** @param {string | undefined} sha256 */
export function shortHash(sha256) {
  return sha256?.slice(0, 7) ?? "";
}

// Making a formatter is slow, and a list may have thousands of times.
const time = lazily(() => new Intl.DateTimeFormat(LOCALE, { hour: "numeric", minute: "2-digit" }));
const dayAndTime = lazily(
  () => new Intl.DateTimeFormat(LOCALE, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" }),
);

/** @param {string} stamp */
export function shortTime(stamp) {
  const date = new Date(stamp);
  if (Number.isNaN(date.getTime())) return "";
  const isToday = date.toDateString() === new Date().toDateString();
  return (isToday ? time() : dayAndTime()).format(date);
}

/**
 * @param {string[]} lines
 * @param {import("./wire.js").Span} span
 */
export function sourceText(lines, [firstLine, start, lastLine, end]) {
  const taken = lines.slice(firstLine - 1, lastLine);
  const cut = taken.map((line, index) =>
    [...line].slice(index === 0 ? start : 0, index === taken.length - 1 ? end : undefined).join(""),
  );
  return cut.join("\n");
}

/** @param {string | null | undefined} text */
export function oneLine(text) {
  return (text ?? "").replace(/\s+/g, " ").trim();
}
