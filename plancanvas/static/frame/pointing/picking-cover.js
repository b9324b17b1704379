/** Covers an HTML plan to catch the next press, so that the person can point at a control or an embedded frame. */

import { element } from "../../common/dom.js";
import { on } from "../channel.js";

const STYLE = "all: initial; position: fixed; inset: 0; z-index: 2147483646; cursor: crosshair";

/** @param {(under: Element, isPress: boolean) => void} point */
export function startPickingCover(point) {
  const cover = element("div", { style: STYLE });
  let [isAsked, isAltHeld] = [false, false];

  function draw() {
    if (isAsked || isAltHeld) document.documentElement.append(cover);
    else cover.remove();
  }

  /** @param {MouseEvent} event */
  function report(event) {
    const under = document.elementsFromPoint(event.clientX, event.clientY).find((each) => document.body.contains(each));
    if (under && event.isTrusted) point(under, event.type === "click");
  }

  cover.addEventListener("pointermove", report);
  cover.addEventListener("click", (event) => {
    event.stopPropagation();
    report(event);
  });
  // The cover goes up as soon as Alt is held. A press would move a slider, or go to an embedded frame, before any click
  // event arrives.
  for (const name of /** @type {const} */ (["keydown", "keyup", "pointermove", "blur"])) {
    addEventListener(name, (event) => {
      const isHeld = "altKey" in event && event.altKey;
      if (isHeld === isAltHeld) return;
      isAltHeld = isHeld;
      draw();
    });
  }
  on("settings", ({ picksAnything }) => {
    if (picksAnything === isAsked) return;
    isAsked = picksAnything;
    draw();
  });
}
