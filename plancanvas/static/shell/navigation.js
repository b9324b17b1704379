/** Goes to a document, or to a place in one. Each is an entry of the browser's history, and keeps its place. */

/** @import { Scroll, ToFrame } from "../common/types.js" */

import { closeBox } from "./comments.js";
import { editedComment, saysSomething } from "./model/comments.js";
import { currentDocument, documentAt, isFolder, pathOfAnchor } from "./model/documents.js";
import { pins } from "./model/threads.js";
import { state, update, watch } from "./store.js";

/** @type {Scroll} */
const TOP = { line: 0, y: 0, hash: "" };

function pathInAddress() {
  return new URLSearchParams(location.search).get("document");
}

/** @param {string} path */
function addressOf(path) {
  return `?${new URLSearchParams({ document: path })}${location.hash}`;
}

/** @param {string | null} path */
function switchTo(path) {
  const [from, to] = [currentDocument(state), currentDocument({ ...state, document: path })];
  if (!from || !to) return update({ document: path });
  if (from === to) return;
  const comment = editedComment(state);
  if (comment && !saysSomething(comment)) closeBox();
  // By the document's own lines, since an edit to another one moves the plan's.
  const places = new Map(state.places).set(from.path, { ...state.scroll, line: state.scroll.line - from.offset });
  const place = places.get(to.path) ?? TOP;
  update({ document: to.path, places, scroll: { ...place, line: place.line + to.offset }, subject: null });
  update({ linkTrouble: null });
}

/**
 * @param {string} path
 * @param {ToFrame | null} [sought] What the frame is to show there, rather than where the person left off.
 */
export function showDocument(path, sought = null) {
  if (path !== currentDocument(state)?.path && state.plan?.documents.some((each) => each.path === path)) {
    history.pushState(null, "", addressOf(path));
    switchTo(path);
  }
  update({ sought });
}

/** @param {number} line */
export function showLine(line) {
  showDocument(documentAt(state.plan, line)?.path ?? "", { type: "reveal-line", line });
}

/** @param {string} id */
export function showPin(id) {
  const pin = pins(state)?.find((each) => each.id === id);
  if (pin) showDocument(pathOfAnchor(state.plan, pin.anchor), { type: "reveal-pin", id });
}

export function startNavigation() {
  update({ document: pathInAddress() });
  addEventListener("popstate", () => switchTo(pathInAddress()));
  // A reload shows the same document, also one that was renamed.
  watch(["plan"], () => {
    const path = currentDocument(state)?.path;
    if (isFolder(state.plan) && path && pathInAddress() && path !== pathInAddress()) {
      history.replaceState(null, "", addressOf(path));
    }
  });
}
