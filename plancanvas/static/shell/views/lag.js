/** Shows a note over the plan while the page is behind. The note shifts no layout, and a short wait gets none. */

import { byId, setText } from "../../common/dom.js";
import { lagOf } from "../model/lag.js";
import { memoize, state, watch } from "../store.js";

const NOTICEABLE_MS = 1000;

export function startLagNote() {
  const note = byId("lag");
  let timer = 0;
  const draw = memoize((/** @type {string} */ text) => {
    clearTimeout(timer);
    if (!text || note.textContent) setText(note, text);
    else timer = setTimeout(() => setText(note, text), NOTICEABLE_MS);
  });
  watch(() => draw(lagOf(state)));
}
