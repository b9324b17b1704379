/** Tells Chinese, Japanese and Korean apart, and finds words in text that has no spaces. */

import { lazily } from "./lazily.js";

const UNSPACED = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー]$/u;
const CONTEXT_CHARS = 24;
export const wordSegmenter = lazily(() => new Intl.Segmenter("zh", { granularity: "word" }));

/**
 * Returns the language of a sample. The browser needs it, since one Han character is drawn differently in each.
 * @param {string} sample
 * @returns {string | undefined} Undefined unless the sample is Chinese, Japanese or Korean.
 */
export function hanLanguageOf(sample) {
  const start = sample.slice(0, 10_000);
  /** @param {RegExp} script */
  const isIn = (script) => (start.match(script)?.length ?? 0) > start.length / 50;
  if (isIn(/[\p{sc=Hiragana}\p{sc=Katakana}]/gu)) return "ja";
  if (isIn(/\p{sc=Hangul}/gu)) return "ko";
  return isIn(/\p{sc=Han}/gu) ? "zh" : undefined;
}

/**
 * @param {string[]} lines
 * @param {number} [offset]
 */
export function languageOfLines(lines, offset = 0) {
  return hanLanguageOf(lines.slice(offset, offset + 200).join(""));
}

/**
 * Returns the offsets, in characters, at which words start and end.
 * @param {string[]} chars
 */
function boundariesIn(chars) {
  const boundaries = new Set([0]);
  let at = 0;
  for (const { segment } of wordSegmenter().segment(chars.join(""))) {
    at += [...segment].length;
    boundaries.add(at);
  }
  return boundaries;
}

/**
 * Widens an edit to whole words. The daemon compares unspaced text by character, and only the browser has a dictionary.
 * @param {string} before The unchanged text ahead of an edit.
 * @param {string} deleted
 * @param {string} inserted
 * @param {string} after
 * @returns {[string, string]} The text to add on each side, so that both versions are whole words.
 */
export function restOfWords(before, deleted, inserted, after) {
  const [ahead, behind] = [[...before.slice(-CONTEXT_CHARS)], [...after.slice(0, CONTEXT_CHARS)]];
  const isUnspaced = (/** @type {string | undefined} */ char) => UNSPACED.test(char ?? "");
  if (!isUnspaced(ahead.at(-1)) && !isUnspaced(behind[0])) return ["", ""];
  const versions = [deleted, inserted].map((words) => ({
    end: ahead.length + [...words].length,
    boundaries: boundariesIn([...ahead, ...words, ...behind]),
  }));
  let [start, extra] = [ahead.length, 0];
  while (isUnspaced(ahead[start - 1]) && !versions.every(({ boundaries }) => boundaries.has(start))) start--;
  while (isUnspaced(behind[extra]) && !versions.every(({ boundaries, end }) => boundaries.has(end + extra))) extra++;
  return [ahead.slice(start).join(""), behind.slice(0, extra).join("")];
}

/**
 * @param {[string, string][]} diff Pairs of a kind (`same`, `del` or `ins`) and a text.
 * @returns {[string, string][]}
 */
export function inWholeWords(diff) {
  const pieces = [{ same: "", del: "", ins: "" }];
  for (const [kind, text] of diff) {
    const last = /** @type {(typeof pieces)[0]} */ (pieces.at(-1));
    if (kind === "same" && (last.del || last.ins)) pieces.push({ same: text, del: "", ins: "" });
    else last[/** @type {keyof typeof last} */ (kind)] += text;
  }
  for (const [index, piece] of pieces.entries()) {
    if (!piece.del && !piece.ins) continue;
    const next = pieces[index + 1] ?? { same: "" };
    const [head, tail] = restOfWords(piece.same, piece.del, piece.ins, next.same);
    piece.same = piece.same.slice(0, piece.same.length - head.length);
    [piece.del, piece.ins, next.same] = [
      head + piece.del + tail,
      head + piece.ins + tail,
      next.same.slice(tail.length),
    ];
  }
  return pieces.flatMap((piece) => Object.entries(piece).filter(([, text]) => text));
}
