/** Gives each part of a diagram an id that does not depend on its position, and finds the part that a comment is on. */

/** @import { Part } from "./parts.js" */

const NUMBER_SUFFIX = / #\d+$/;

/**
 * Sets each part's id. The id is the author's name for the part, or else its kind, ends and words, as in
 * `message:A>B:ok`. Only parts that are alike in all of these are numbered, as in `message:A>B:ok #2`.
 * @param {{part: Part, words: string, holder?: string}[]} described `holder` is the name of a member's class.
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

/**
 * Returns the start of an unnamed part's id, which stays the same when the part is reworded.
 * @param {Part} part
 */
function stemOf({ declaration }) {
  return [declaration?.kind ?? "text", declaration?.ends.join(">")].filter(Boolean).join(":");
}

/**
 * Returns the part that a comment is on. If that is in doubt, returns undefined, and the comment stands on the whole
 * diagram.
 * @param {Part[]} parts
 * @param {{id: string, label: string}} node The part as it is stored with the comment.
 * @param {(part: Part) => boolean} isOnCommentLines Whether a part is on the comment's lines in this revision.
 */
export function partMeant(parts, node, isOnCommentLines) {
  const alike = parts.filter((part) => part.id.replace(NUMBER_SUFFIX, "") === node.id.replace(NUMBER_SUFFIX, ""));
  if (alike.length) {
    const here = alike.filter((part) => !part.declaration || isOnCommentLines(part));
    return only(alike) ?? only(here) ?? here.find((part) => part.id === node.id);
  }
  const withSameStem = parts.filter((part) => `${node.id.replace(NUMBER_SUFFIX, "")}:`.startsWith(`${stemOf(part)}:`));
  return only(withSameStem.filter(isOnCommentLines));
}

/** @param {Part[]} parts */
function only(parts) {
  return parts.length === 1 ? parts[0] : undefined;
}
