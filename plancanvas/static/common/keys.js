/** The keys of a review. The shell and the frame both read this table, and `?` shows it. */

/** @type {[command: string, key: string, meaning: string][]} */
export const KEYS = [
  ["next-block", "j", "Next block"],
  ["previous-block", "k", "Previous block"],
  ["comment", "c", "Comment on the block or selection"],
  ["next-change", "n", "Next change"],
  ["previous-change", "p", "Previous change"],
  ["words", "w", "Show or hide changed words"],
  ["next-thread", "]", "Next thread"],
  ["previous-thread", "[", "Previous thread"],
  ["source", "s", "Show or hide the source"],
  ["message", "m", "Write a message"],
  ["verdicts", "v", "Go to the verdicts, then Tab to choose"],
  ["help", "?", "List the keys"],
];

/**
 * Safari ends composition before it reports the key that ended it. Only the key code tells.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/** @param {KeyboardEvent} event */
export function commandOf(event) {
  if (isComposing(event) || event.defaultPrevented) return undefined;
  // Some layouts type brackets with AltGr, which Windows reports as Ctrl and Alt.
  const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isChord) return event.shiftKey || event.altKey ? undefined : { i: "annotate", p: "print" }[event.key];
  if (event.key === "Escape") return "escape";
  const target = event.composedPath()[0];
  const isTyping =
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches("textarea, select, input:not([type=checkbox], [type=radio])"));
  return isTyping ? undefined : KEYS.find(([, key]) => key === event.key)?.[0];
}
