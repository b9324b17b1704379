/** Sums up how the comments have fared in a new round, with a button that leads to the unanswered ones. */

/** @import { Timeline } from "./timeline.js" */

import { button, byId, element, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { roundSummary } from "../model/outcomes.js";
import { showPin } from "../navigation.js";
import { around } from "../stepping.js";
import { state, watch } from "../store.js";

/** @param {Timeline} timeline */
export function startRoundSummary(timeline) {
  function showNext() {
    const ids = roundSummary(state)?.waiting ?? [];
    const id = ids[around(ids.indexOf(state.activeThread ?? ""), 1, ids.length)];
    if (!id) return;
    timeline.showThread(id, true);
    showPin(id);
  }

  const words = element("span");
  const next = button(t("round.showNext"), showNext);
  fill(byId("round"), words, next);
  watch(() => {
    const summary = roundSummary(state);
    byId("round").hidden = !summary;
    setText(words, summary?.text ?? "");
    next.hidden = !summary?.waiting.length;
  });
}
