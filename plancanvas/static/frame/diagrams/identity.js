/** A part's id, which does not depend on its position, and the way back from a comment to its part. */

/** @import { Part } from "./parts.js" */

const COUNT = / #\d+$/;

/**
 * The id is the author's name for the part, or else its kind, ends and words, as in `message:A>B:ok`.
 * Only parts that are alike in all that are counted, as in `message:A>B:ok #2`.
 * @param {{part: Part, words: string, holder?: string}[]} described `holder` names the class of a member.
 */
export function identify(described) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { part, words, holder } of described) {
    const name = part.declaration?.name;
    const own = name ?? [stemOf(part), part.declaration?.ends.length ? words : part.label].filter(Boolean).join(":");
    const id = holder && name ? `${holder}.${own}` : own;
    const count = (counts.get(id) ?? 0) + 1;
    counts.set(id, count);
    part.id = count > 1 ? `${id} #${count}` : id;
  }
}

/** @param {Part} part What stays of an unnamed part's id when it is reworded. */
function stemOf({ declaration }) {
  return [declaration?.kind ?? "text", declaration?.ends.join(">")].filter(Boolean).join(":");
}

/**
 * The part that a comment is on, unless that is in doubt.
 * @param {Part[]} parts
 * @param {{id: string, label: string}} node As stored with the comment.
 * @param {(part: Part) => boolean} isOnItsLines The daemon has carried those to this revision.
 */
export function partMeant(parts, node, isOnItsLines) {
  const alike = parts.filter((part) => part.id.replace(COUNT, "") === node.id.replace(COUNT, ""));
  if (alike.length) {
    const here = alike.filter((part) => !part.declaration || isOnItsLines(part));
    return only(alike) ?? only(here) ?? here.find((part) => part.id === node.id);
  }
  const ofItsStem = parts.filter((part) => `${node.id.replace(COUNT, "")}:`.startsWith(`${stemOf(part)}:`));
  if (ofItsStem.length) return only(ofItsStem.filter(isOnItsLines));
  return /^[a-z]{2,}:/.test(node.id) ? undefined : partByPosition(parts, node, isOnItsLines);
}

/**
 * Earlier releases stored a position, such as `message-3` or `edge0`, and at times another part's line or caption.
 * So neither the position nor the line is believed alone.
 * @param {Part[]} parts
 * @param {{id: string, label: string}} node
 * @param {(part: Part) => boolean} isOnItsLines
 */
function partByPosition(parts, { id, label }, isOnItsLines) {
  const messages = parts.filter((part) => part.declaration?.kind === "message");
  const number = /^message-(\d+)$/.exec(id)?.[1];
  const hasItsEnds = (/** @type {Part} */ { declaration }) =>
    `${label}: `.startsWith(`${declaration?.ends.join(" → ")}: `);
  const alike = number
    ? messages.filter((part) => part.label === label)
    : parts.filter((part) => part.label === label || hasItsEnds(part));
  const there = number
    ? messages[Number(number) - 1]
    : parts.find((part) => part.element.getAttribute("data-id") === id);
  return only(alike) ?? alike.find((part) => part === there && isOnItsLines(part));
}

/** @param {Part[]} parts */
function only(parts) {
  return parts.length === 1 ? parts[0] : undefined;
}
