/** Draws a path of the repository, read-only: a file's lines, a Markdown file's rendering, or a folder's entries. */

/** @import { Code } from "../../common/wire.js" */

import { decoded } from "../../common/addresses.js";
import { button, element } from "../../common/dom.js";
import { showCode } from "../references.js";
import { state, update } from "../store.js";

/**
 * Shows another file in the pane, for the same reference in the plan.
 * @param {string} path
 * @param {[number, number] | null} [lines]
 * @param {string} [heading]
 */
export function showOther(path, lines = null, heading = "") {
  showCode({ ...(state.pane === "audit" ? {} : state.pane), path, lines, heading });
}

/** @param {Node | null | undefined} node */
function lineAt(node) {
  const row = (node instanceof Element ? node : node?.parentElement)?.closest("#pane [data-line]");
  return row instanceof HTMLElement ? Number(row.dataset.line) : 0;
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
}

/** @param {NonNullable<Code["lines"]>} lines */
export function sourceView(lines) {
  const view = element("div", { class: "lines" });
  for (const [index, tokens] of lines.entries()) {
    const words = tokens.map(([text, css]) => (css ? element("span", { class: css }, text) : text));
    view.append(element("div", { "data-line": index + 1 }, ...words));
  }
  view.addEventListener("click", pickLines);
  return view;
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
