/**
 * Shows an HTML file that the plan links to, in a tab of its own. The file stands in a frame, because no policy keeps
 * a top-level page's script from taking its tab, and any data with it, to another host.
 */

import "../common/labels.js";
import { decoded } from "../common/addresses.js";
import { byId } from "../common/dom.js";

const [, , key, , ...path] = location.pathname.split("/");
const frame = /** @type {HTMLIFrameElement} */ (byId("page"));
document.title = frame.title = decoded(path.join("/"));

// The person allows hosts in the review's own tab.
const review = new BroadcastChannel(`held:${key}`);
addEventListener("message", ({ data }) => {
  if (data?.type !== "held") return;
  review.postMessage(String(data.address));
  byId("held").hidden = false;
});

const address = new URL(location.href);
address.searchParams.set("tab", "");
frame.src = address.href;
