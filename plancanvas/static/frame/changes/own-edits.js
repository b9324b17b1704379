/**
 * Shows the person's edits in place. The daemon sends them as changes from the edited text back to the text on screen,
 * so each insertion is turned into a deletion, and each deletion into an insertion.
 */

/** @import { Tracked } from "../../common/wire.js" */
/** @import { Blocks } from "../surfaces/blocks.js" */

import { element } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { linesOf, main } from "../surfaces/blocks.js";

const MARKS = ".ghost, .new, .ghost > ins";
/** @type {Record<string, string>} */
const OPPOSITES = { ins: "del", del: "ins" };

/**
 * @param {Blocks} blocks
 * @param {Tracked} tracked
 * @param {(changes: Tracked["changes"], oldBlocks: Tracked["oldBlocks"]) => void} showChanges
 */
export function showOwnEdits(blocks, { changes, oldBlocks, ticks }, showChanges) {
  const agentMarks = new Set(main.querySelectorAll(MARKS));
  showChanges(changes, oldBlocks);
  const own = [...main.querySelectorAll(MARKS)].filter((mark) => !agentMarks.has(mark)).map(inverted);
  for (const mark of own) if (mark.matches("ins.ghost:not(.removed, .before)")) putAfterStruck(mark);
  for (const [line, state] of ticks) showTick(blocks, line, state === "done");
}

/** @param {Element} mark */
function inverted(mark) {
  const opposite = OPPOSITES[mark.localName];
  const turned = opposite ? document.createElement(opposite) : mark;
  if (turned !== mark) {
    turned.className = mark.className;
    turned.append(...mark.childNodes);
    mark.replaceWith(turned);
  }
  turned.classList.add("own");
  if (turned.hasAttribute("aria-description")) turned.setAttribute("aria-description", t("changes.added"));
  return turned;
}

/** @param {Element} inserted */
function putAfterStruck(inserted) {
  const isStruck = (/** @type {Node | null} */ node) => node instanceof Element && node.matches(".new.own");
  while (isStruck(inserted.nextSibling)) inserted.nextSibling?.after(inserted);
}

/**
 * @param {Blocks} blocks
 * @param {number} line
 * @param {boolean} isDone
 */
function showTick(blocks, line, isDone) {
  const tasks = blocks.on(line, line).flatMap((block) => [...block.element.querySelectorAll(".task[data-l]")]);
  const box = tasks.findLast((task) => linesOf(task)[0] === line)?.querySelector(":scope > input");
  const label = isDone ? t("edit.ticked") : t("edit.unticked");
  box?.after(
    element("input", { type: "checkbox", class: "ghost own", disabled: true, checked: isDone, "aria-label": label }),
  );
}
