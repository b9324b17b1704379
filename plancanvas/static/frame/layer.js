/** The entry point inside an HTML plan. */

/** @import { Plan } from "../common/types.js" */

import { hanLanguageOf } from "../common/unspaced.js";
import { greetShell, on, showPlansWith, tell } from "./channel.js";
import { findPicturesBy, watchPictures } from "./pictures.js";
import { startAnnotation } from "./pointing/annotation.js";
import { startPrinting } from "./printing.js";
import { scrollToLine } from "./scrolling.js";
import { pageSurface } from "./surfaces/page-surface.js";
import { textOf } from "./surfaces/surface.js";

const REDRAW_MS = 100;

function startLayer() {
  /** @type {Plan | null} */
  let plan = null;
  findPicturesBy(location.pathname);
  // This page shows the text that its address names, even if the shell already knows a later one.
  const servedHash = new URLSearchParams(location.search).get("sha256") ?? "";
  const surface = pageSurface(() => plan);

  showPlansWith((message) => {
    const { scroll } = message;
    if (!plan) watchPictures(() => message.document.path);
    plan = message.plan;
    const language = !document.documentElement.lang && hanLanguageOf(textOf(document.body ?? document.head));
    if (language) document.documentElement.lang = language;
    if (scroll?.y) scrollTo({ top: scroll.y, behavior: "instant" });
    else if (scroll && scroll.line > message.document.offset + 1) scrollToLine(surface, scroll.line);
    return servedHash;
  });
  startPrinting(true);
  on("return-to", ({ scroll }) => {
    if (scroll.hash !== location.hash) location.replace(scroll.hash || "#");
    scrollTo({ top: scroll.y, behavior: "instant" });
  });
  addEventListener("pagehide", () => tell({ type: "left" }));

  const pins = startAnnotation(surface, true);
  // The plan's scripts may build, redraw, show and hide at any time.
  let timer = 0;
  const relocateSoon = () => {
    if (timer) return;
    timer = setTimeout(() => {
      timer = 0;
      pins.relocate();
    }, REDRAW_MS);
  };
  const watched = {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: ["hidden", "class", "style"],
  };
  new MutationObserver(relocateSoon).observe(document.body ?? document.documentElement, watched);
  addEventListener("load", pins.relocate);
  greetShell();
}

startLayer();
