/** Reloads a page that another build of the daemon served, once nothing would be lost by that. */

import { PAGE_BUILD, reloadFor } from "../common/build.js";
import { uploadsDone } from "./attachments.js";
import { saved } from "./saved.js";
import { onChange, state, update } from "./store.js";

export function startUpgrading() {
  let isReloading = false;

  async function reloadIfBehind() {
    await uploadsDone();
    if (isReloading || !state.review) return;
    const { build } = state.review;
    const isBehind = build !== PAGE_BUILD;
    isReloading = isBehind && saved.saveAgain() && reloadFor(build);
    update({ isStuckBehind: isBehind && !isReloading });
  }

  onChange(() => [state.review, state.unsaved], reloadIfBehind);
}
