/** Buttons that decide something. The second half of a double click or tap never presses one. */

const DOUBLE_MS = 600;
const SLACK_PIXELS = 6;

/** The page's last two clicks, the newer last. */
const clicks = /** @type {MouseEvent[]} */ ([]);
addEventListener("click", (event) => clicks.push(event) > 2 && clicks.shift(), true);

/**
 * The first may have been on anything: what it closed can leave this button under the finger.
 * @param {HTMLElement} control
 * @param {MouseEvent} event
 */
function isSecondHalf(control, event) {
  const earlier = clicks.at(-2);
  if (event.detail > 1) return true;
  // A key's click has no count and no place.
  if (!earlier?.detail || !event.detail || event.timeStamp - earlier.timeStamp > DOUBLE_MS) return false;
  const { left, right, top, bottom } = control.getBoundingClientRect();
  const isBetween = (/** @type {number} */ low, /** @type {number} */ at, /** @type {number} */ high) =>
    low - SLACK_PIXELS <= at && at <= high + SLACK_PIXELS;
  return isBetween(left, earlier.clientX, right) && isBetween(top, earlier.clientY, bottom);
}

/**
 * @template {HTMLElement} Control
 * @param {Control} control
 * @param {() => void} act
 */
export function onDeliberatePress(control, act) {
  control.addEventListener("click", (event) => isSecondHalf(control, event) || act());
  control.addEventListener("keydown", (event) => event.repeat && event.preventDefault());
  return control;
}
