/** The entry point inside an HTML plan. */

/** @import { Plan } from "../common/types.js" */

import { startAnnotation } from "./annotation.js";
import { greetShell, on, showPlansWith, tell } from "./channel.js";
import { pageSurface } from "./page-surface.js";
import { scrollToLine } from "./scrolling.js";

let plan = /** @type {Plan} */ (/** @type {unknown} */ ({ revision: 0, lines: [] }));
const surface = pageSurface(() => plan);

showPlansWith((message) => {
  const { scroll } = message;
  plan = message.plan;
  if (scroll?.y) scrollTo({ top: scroll.y, behavior: "instant" });
  else if (scroll && scroll.line > 1) scrollToLine(surface, scroll.line);
});
on("print", () => print());
addEventListener("pagehide", () => tell({ type: "left" }));

const pins = startAnnotation(surface, true);
// The plan's scripts may still be building the page.
addEventListener("load", pins.relocate);
greetShell();
