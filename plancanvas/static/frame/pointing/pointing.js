/** Handles hover, click and selection. The frame only reports what was pointed at; the shell does the rest. */

/** @import { Pin } from "../../common/types.js" */
/** @import { Overlay } from "./overlay.js" */
/** @import { Surface } from "../surfaces/surface.js" */

import { element } from "../../common/dom.js";
import { oneLine } from "../../common/words.js";
import { tell } from "../channel.js";
import { cellOf, elementAt, textNodesIn, textOf } from "../surfaces/surface.js";
import { visibleBox } from "./overlay.js";

// No event ends a selection by touch, so it counts as done when its handles have been still for this long.
const TOUCH_SETTLE_MS = 600;

function selectedRange() {
  const selection = getSelection();
  return selection?.rangeCount && String(selection).trim() ? selection.getRangeAt(0) : null;
}

/**
 * Returns whether any of the node's words are selected. A range may end at the very start of the next block.
 * @param {Range} range
 * @param {Text} node
 */
function isSelected(range, node) {
  const [from, to] = [
    node === range.startContainer ? range.startOffset : 0,
    node === range.endContainer ? range.endOffset : undefined,
  ];
  return range.intersectsNode(node) && node.data.slice(from, to).trim() !== "";
}

/**
 * @param {Surface} surface
 * @param {Overlay} overlay
 * @param {() => boolean} isAnnotating
 * @param {(event: MouseEvent, picked: Element) => Pin | undefined} pinAt
 * @param {(event: MouseEvent) => unknown} opensReference
 */
export function startPointing(surface, overlay, isAnnotating, pinAt, opensReference) {
  /** @type {Element | null} */
  let hovered = null;
  /** @type {Range | null} */
  let commented = null;
  let isTouch = false;
  let settling = 0;

  /** @param {Element} picked */
  function pickElement(picked) {
    if (document.fullscreenElement) document.exitFullscreen();
    const [anchor, box] = [surface.anchorOf(picked), picked.getBoundingClientRect().toJSON()];
    tell({
      type: "picked",
      sha256: surface.sha256(),
      anchor,
      box,
      exact: false,
      touch: false,
      structure: surface.structureOf?.(picked),
    });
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
    const texts = textNodesIn(range.commonAncestorContainer).filter((each) => isSelected(range, each));
    const structure = surface.structureOf?.(elementAt(texts[0] ?? around), elementAt(texts.at(-1) ?? around));
    commented = range.cloneRange();
    tell({ type: "picked", sha256: surface.sha256(), anchor, box, exact, touch: isTouch, structure });
    return true;
  }

  /** Clears the selection when its comment box closes, so that it is not commented on again. */
  function dropPicked() {
    const range = selectedRange();
    const isSame = (/** @type {number} */ how) => commented && range?.compareBoundaryPoints(how, commented) === 0;
    if (isSame(Range.START_TO_START) && isSame(Range.END_TO_END)) getSelection()?.removeAllRanges();
    commented = null;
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
      // The timeout lets the click change the selection first.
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
      const pin = pinAt(event, picked);
      const reopens = pin?.status === "unsent" && !event.altKey;
      if (!reopens) pickElement(picked);
      if (pin) tell({ type: "pin", id: pin.id, focus: reopens });
      overlay.repaint();
    },
    true,
  );

  return {
    pickElement,
    dropPicked,
    /** @type {(under: Element, isPress: boolean) => void} */
    pointAtAnything(under, isPress) {
      const picked = isAnnotating() ? surface.pickable(under, true) : null;
      hover(picked);
      if (picked && isPress) pickElement(picked);
    },
    /** Picks the selection, unless the person has scrolled away from it. */
    pickSelectionInView() {
      const box = selectedRange()?.getBoundingClientRect();
      return Boolean(box && box.bottom > 0 && box.top < innerHeight) && pickSelection();
    },
  };
}
