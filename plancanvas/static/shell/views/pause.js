/** The button in the status line that pauses the approved work, and resumes it. */

import { button, setText } from "../../common/dom.js";
import { t } from "../../common/text.js";
import { offeredControl } from "../model/presence.js";
import { postBatch } from "../session.js";
import { state, warn, watch } from "../store.js";
import { onDeliberatePress } from "./deliberate.js";

/** A pause that arrived hours later would surprise, so it does not wait in the outbox for a daemon. */
async function send() {
  const control = offeredControl(state);
  if (!control) return;
  const uid = crypto.randomUUID();
  const result = await postBatch({ id: uid, items: [{ kind: "chat", uid, control }] });
  if (result === "stored") return;
  if (result !== "unreachable") warn(result.text);
  else warn(control === "pause" ? t("pause.notSent") : t("pause.resumeNotSent"));
}

export function createPauseButton() {
  const control = button("", () => {}, { id: "pause", hidden: true });
  watch(() => {
    const offered = offeredControl(state);
    control.hidden = !offered;
    setText(control, offered === "resume" ? t("pause.resume") : t("pause.pause"));
  });
  return onDeliberatePress(control, send);
}
