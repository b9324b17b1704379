/** Hover, click and selection. The frame only reports what was pointed at; the shell does the rest. */

/** @import { Overlay } from "./overlay.js" */
/** @import { Surface } from "./surface.js" */

import { element } from "../common/dom.js";
import { oneLine } from "../common/words.js";
import { tell } from "./channel.js";
import { visibleBox } from "./overlay.js";
import { cellOf, elementAt, textOf } from "./surface.js";

// A selection by touch has no end of its own: its handles just stop moving.
const TOUCH_SETTLE_MS = 600;

function selectedRange() {
  const selection = getSelection();
  return selection?.rangeCount && String(selection).trim() ? selection.getRangeAt(0) : null;
}

/**
 * @param {Surface} surface
 * @param {Overlay} overlay
 * @param {() => boolean} isAnnotating
 * @param {(event: MouseEvent) => string | undefined} pinAt
 * @param {(event: MouseEvent) => unknown} opensReference
 */
export function startPointing(surface, overlay, isAnnotating, pinAt, opensReference) {
  /** @type {Element | null} */
  let hovered = null;
  let isTouch = false;
  let settling = 0;

  /** @param {Element} picked */
  function pickElement(picked) {
    if (document.fullscreenElement) document.exitFullscreen();
    const [anchor, box] = [surface.anchorOf(picked), picked.getBoundingClientRect().toJSON()];
    tell({ type: "picked", sha256: surface.sha256(), anchor, box, exact: false, touch: false });
  }

  function pickSelection() {
    const range = selectedRange();
    if (!range || !isAnnotating()) return false;
    const around = elementAt(range.commonAncestorContainer);
    const text = textOf(range.cloneContents()).trim();
    if (!text || around.closest("[contenteditable], .ghost")) return false;
    const { span, exact } = surface.spanOf(range);
    const { selector, node } = surface.anchorOf(surface.pickable(around, true) ?? around);
    const anchor = {
      span,
      selector,
      node,
      tag: "text",
      snippet: oneLine(text),
      textRange: { text },
      ...cellOf(around),
    };
    const box = range.getBoundingClientRect().toJSON();
    tell({ type: "picked", sha256: surface.sha256(), anchor, box, exact, touch: isTouch });
    return true;
  }

  /** @param {MouseEvent} event */
  function pickableAt(event) {
    const isOurs = isAnnotating() && event.target instanceof Element && !overlay.isTargetOf(event);
    return isOurs && !opensReference(event)
      ? surface.pickable(/** @type {Element} */ (event.target), event.altKey)
      : null;
  }

  /** @param {Element | null} over */
  function hover(over) {
    if (over === hovered) return;
    hovered = over;
    paintHover(hoverGroup);
  }

  /** @param {HTMLElement} group */
  function paintHover(group) {
    const box = isAnnotating() && hovered && visibleBox(hovered);
    group.replaceChildren(...(box ? [overlay.place(element("div", { class: "outline hover" }), box)] : []));
  }

  const hoverGroup = overlay.addGroup(paintHover);
  addEventListener("pointermove", (event) => hover(event.buttons ? null : pickableAt(event)), true);
  document.documentElement.addEventListener("pointerleave", () => hover(null));
  addEventListener("pointerdown", (event) => (isTouch = event.pointerType === "touch"), true);

  addEventListener(
    "mouseup",
    (event) => {
      // After the click has had its effect on the selection.
      if (event.button === 0 && !isTouch && !overlay.isTargetOf(event)) setTimeout(pickSelection);
    },
    true,
  );

  document.addEventListener("selectionchange", () => {
    clearTimeout(settling);
    if (isTouch) settling = setTimeout(pickSelection, TOUCH_SETTLE_MS);
  });

  addEventListener(
    "click",
    (event) => {
      const picked = event.isTrusted && !selectedRange() && pickableAt(event);
      if (!picked || picked.closest(".panned")) return;
      if (event.altKey) {
        event.preventDefault();
        event.stopPropagation();
      }
      const id = pinAt(event);
      pickElement(picked);
      if (id) tell({ type: "pin", id, focus: false });
      overlay.repaint();
    },
    true,
  );

  return { pickElement, pickSelection };
}
