/** Draws a path of the repository, read-only: a file's lines or diff, a Markdown file's rendering, or a folder. */

/** @import { Code } from "../../common/wire.js" */

import { decoded } from "../../common/addresses.js";
import { button, element } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { codeView, followLine, followsGap, signOf, textsOf } from "../model/code.js";
import { showCode } from "../references.js";
import { state, update } from "../store.js";
import { announce } from "./attention.js";

/**
 * Shows another file in the pane, for the same reference in the plan.
 * @param {string} path
 * @param {[number, number] | null} [lines]
 * @param {string} [heading]
 */
export function showOther(path, lines = null, heading = "") {
  showCode({ ...codeView(state), path, lines, heading, hasDiff: false, isDiff: false });
}

/** @param {Node | null | undefined} node */
function rowAt(node) {
  const row = (node instanceof Element ? node : node?.parentElement)?.closest("#pane [data-line]");
  return row instanceof HTMLElement ? row : null;
}

/** @param {Node | null | undefined} node */
function lineAt(node) {
  return Number(rowAt(node)?.dataset.line ?? 0);
}

/**
 * Returns a line as a screen reader is to say it.
 * @param {Code} code
 * @param {number} place
 */
function lineInWords({ lines, diff }, place) {
  const text = lines?.[place - 1]?.map(([words]) => words).join("") ?? "";
  const [old, line] = diff?.numbers[place - 1] ?? [place, place];
  if (!line) return t("diff.removedLine", { line: old, text });
  return old ? t("pane.line", { line, text }) : t("diff.addedLine", { line, text });
}

/** @param {MouseEvent} event */
function pickLines(event) {
  const selection = getSelection();
  const clicked = lineAt(/** @type {Node} */ (event.target));
  const dragged = selection && !selection.isCollapsed ? [selection.anchorNode, selection.focusNode].map(lineAt) : null;
  const ends = (dragged ?? [(event.shiftKey && state.pickedLines?.[0]) || clicked, clicked]).filter(Boolean);
  if (ends.length) update({ pickedLines: [Math.min(...ends), Math.max(...ends)] });
}

/** @param {KeyboardEvent} event */
function pickLinesByKey(event) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  event.preventDefault();
  const [first, last] = state.pickedLines ?? [0, 0];
  const line = Math.min(Math.max((event.shiftKey || by > 0 ? last : first) + by, 1), state.code?.lines?.length ?? 1);
  update({ pickedLines: event.shiftKey && first ? [Math.min(first, line), line] : [line, line] });
  document.querySelector(`#pane [data-line="${line}"]`)?.scrollIntoView({ block: "nearest" });
  if (state.code) announce(lineInWords(state.code, line));
}

/**
 * @param {(Element | string)[]} words
 * @param {[number, number][]} numbers
 * @param {number} index
 */
function diffRow(words, numbers, index) {
  const [old, now] = numbers[index] ?? [0, 0];
  const sign = signOf([old, now]);
  const tag = /** @type {const} */ ({ "+": "ins", "-": "del", " ": "span" })[sign];
  const attributes = { "data-number": now || old, "data-sign": sign, class: followsGap(numbers, index) && "after-gap" };
  return element("div", { "data-line": index + 1, ...attributes }, element(tag, {}, ...words));
}

/** @param {Code} code */
export function sourceView({ lines = [], diff }) {
  const view = element("div", { class: diff ? "lines diff" : "lines" });
  for (const [index, tokens] of lines.entries()) {
    const words = tokens.map(([text, css]) => (css ? element("span", { class: css }, text) : text));
    view.append(diff ? diffRow(words, diff.numbers, index) : element("div", { "data-line": index + 1 }, ...words));
  }
  view.addEventListener("click", pickLines);
  return view;
}

/**
 * Returns an end of the browser's selection as a line and a count of the characters before it in that line.
 * @param {Node | null} node
 * @param {number} offset
 */
function placeOf(node, offset) {
  const row = rowAt(node);
  if (!node || !row) return null;
  const range = new Range();
  range.setStart(row, 0);
  range.setEnd(node, offset);
  return { line: lineAt(row), column: range.toString().length };
}

/**
 * @param {Element} row
 * @param {number} column
 * @returns {[Node, number]}
 */
function pointIn(row, column) {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let left = column;
  for (let node = walker.nextNode(); node instanceof Text; node = walker.nextNode()) {
    if (left <= node.length) return [node, left];
    left -= node.length;
  }
  return [row, 0];
}

/**
 * Draws a file's next version. The lines in view stay where they are on the screen, and selected words stay selected.
 * @param {HTMLElement} body
 * @param {Code} before
 * @param {Code} after
 * @param {() => void} draw
 */
export function redrawInPlace(body, before, after, draw) {
  const rows = () => /** @type {HTMLElement[]} */ ([...body.querySelectorAll("[data-line]")]);
  const { scrollLeft, scrollTop, clientHeight } = body;
  const inView = rows()
    .filter(({ offsetTop }) => offsetTop >= scrollTop && offsetTop < scrollTop + clientHeight)
    .map((row) => ({ line: lineAt(row), top: row.offsetTop - scrollTop }));
  const selection = getSelection();
  const anchor = selection && !selection.isCollapsed ? placeOf(selection.anchorNode, selection.anchorOffset) : null;
  const focus = selection && placeOf(selection.focusNode, selection.focusOffset);

  draw();

  const [old, now, drawn] = [textsOf(before), textsOf(after), rows()];
  const rowNow = (/** @type {number} */ line) => drawn[followLine(old, now, line) - 1];
  const kept = inView.find(({ line }) => rowNow(line));
  // At the very top, lines that are added above are to come into view.
  body.scrollTo(scrollLeft, kept && scrollTop ? (rowNow(kept.line)?.offsetTop ?? 0) - kept.top : scrollTop);
  if (!anchor || !focus) return;
  const [from, to] = [rowNow(anchor.line), rowNow(focus.line)];
  if (from && to) selection?.setBaseAndExtent(...pointIn(from, anchor.column), ...pointIn(to, focus.column));
}

/** @param {HTMLElement} body The part of the pane that scrolls, and has the focus. */
export function pickLinesByKeys(body) {
  body.addEventListener("keydown", (event) => body.querySelector(".lines") && pickLinesByKey(event));
}

/**
 * @param {string} html The daemon has rendered it with raw HTML switched off.
 * @param {string} path
 */
export function renderedView(html, path) {
  const view = element("div", { class: "prose", dir: "auto" });
  view.innerHTML = html;
  view.addEventListener("click", (event) => {
    const address = /** @type {Element} */ (event.target).closest("a")?.getAttribute("href");
    const url = address ? URL.parse(address, `file:///${encodeURI(path)}`) : null;
    if (url?.protocol !== "file:") return;
    event.preventDefault();
    showOther(decoded(url.pathname.slice(1)), null, url.hash.slice(1));
  });
  return view;
}

/**
 * Finds a heading by the letters and digits of its id, since every site spells ids a little differently.
 * @param {Element} view
 * @param {string} id
 */
export function headingIn(view, id) {
  const letters = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  return [...view.querySelectorAll("h1, h2, h3, h4, h5, h6")].find(
    (heading) => letters(heading.textContent) === letters(decoded(id)),
  );
}

/**
 * @param {string[]} entries
 * @param {string} path
 */
export function folderView(entries, path) {
  const item = (/** @type {string} */ name) =>
    element(
      "li",
      {},
      button(name, () => showOther(`${path}/${name}`), { class: "quiet path" }),
    );
  return element("ul", { class: "files" }, ...entries.map(item));
}
