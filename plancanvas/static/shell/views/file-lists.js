/** The parts that the pane's lists of files share. A `data-key` lets a control keep the focus when it is drawn anew. */

import { button, element } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { addToMessage } from "../references.js";

const MAX_ROWS = 500;

/** @param {string | Element} content */
export function note(content) {
  return element("p", { class: "note" }, content);
}

/**
 * @param {string} path
 * @param {() => void} open
 */
export function pathButton(path, open) {
  return button(path, open, { class: "quiet path", "data-key": path });
}

/**
 * Returns a button that puts a question into the message box, where the person can edit it.
 * @param {string} label
 * @param {string} question
 * @param {Parameters<typeof button>[2]} attributes
 */
export function askButton(label, question, attributes) {
  return button(label, () => addToMessage(question), { "data-key": question, ...attributes });
}

/**
 * Returns a heading and its list, or nothing if there are no files.
 * @template File
 * @param {string} heading
 * @param {File[]} files
 * @param {(file: File) => Element} rowOf
 */
export function fileList(heading, files, rowOf) {
  const rest = files.length > MAX_ROWS && element("li", {}, t("audit.more", { count: files.length - MAX_ROWS }));
  const list = element("ul", { class: "files", "aria-label": heading }, ...files.slice(0, MAX_ROWS).map(rowOf), rest);
  return files.length ? [element("h3", {}, heading), list] : [];
}
