/** The few words in a rendered block that are ours and not the plan's, in the person's language. */

import { LANGUAGE } from "../common/language.js";
import { t } from "../common/text.js";

const TASK_NAMES = { todo: t("task.todo"), done: t("task.done"), doing: t("task.doing"), dropped: t("task.dropped") };

/** @param {Element} block */
export function putOwnWords(block) {
  for (const [state, name] of Object.entries(TASK_NAMES)) {
    for (const box of block.querySelectorAll(`.task.${state} > input`)) box.ariaLabel = name;
  }
  for (const star of block.querySelectorAll(".optional > span")) {
    star.textContent = t("task.optional");
    star.setAttribute("lang", LANGUAGE);
  }
  for (const summary of block.querySelectorAll("[data-diagram] > details > summary")) {
    summary.lastChild?.replaceWith(` ${t("diagram.source")}`);
  }
}
