/** The buttons that narrow the conversation to threads of one status. */

/** @import { State } from "../model/state.js" */
/** @import { Thread } from "../model/threads.js" */

import { button, byId, fill, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { filterOf } from "../model/threads.js";
import { state, update } from "../store.js";

/** @type {[State["filter"], (count: number) => string][]} */
const FILTERS = [
  ["all", () => t("timeline.all")],
  ["open", (count) => t("timeline.open", { count })],
  ["answered", (count) => t("timeline.answered", { count })],
  ["resolved", (count) => t("timeline.resolved", { count })],
];

/** @returns {(threads: Thread[]) => void} A function that draws the buttons. */
export function createFilters() {
  const filters = FILTERS.map(([filter, nameOf]) => ({
    filter,
    nameOf,
    control: button("", () => update({ filter }), { class: "quiet" }),
  }));
  fill(byId("filters"), ...filters.map(({ control }) => control));
  return (threads) => {
    byId("filters").hidden = !threads.length;
    for (const { filter, nameOf, control } of filters) {
      setText(control, nameOf(threads.filter((thread) => filterOf(thread) === filter).length));
      control.ariaPressed = String(filter === state.filter);
    }
  };
}
