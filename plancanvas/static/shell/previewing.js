/** Keeps the preview of the person's edits up to date, with one request at a time. */

import { previewRequest } from "./model/edits.js";
import { request } from "./session.js";
import { onChange, state, update } from "./store.js";

const RETRY_MS = 2000;

export function startPreviewing() {
  let isAsking = false;
  let retry = 0;

  async function refresh() {
    const wanted = previewRequest(state);
    const sha256 = state.plan?.sha256 ?? "";
    if (!wanted) return update({ preview: null });
    if (isAsking || wanted === state.preview?.request || state.connection !== "open") return;
    isAsking = true;
    clearTimeout(retry);
    const response = await request("/preview", wanted);
    const preview = response?.ok && (await response.json().catch(() => null));
    isAsking = false;
    if (preview) update({ preview: { ...preview, request: wanted, sha256 } });
    if (preview || wanted !== previewRequest(state)) refresh();
    else retry = setTimeout(refresh, RETRY_MS);
  }

  onChange(() => [previewRequest(state), state.connection], refresh);
}
