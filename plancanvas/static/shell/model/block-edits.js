/** Edits of a whole block, as changes to its source: strike it, add one below, move it, tick its box. */

/** @import { Structure } from "../../common/types.js" */
/** @import { BlockEdit } from "./state.js" */

import { sourceText } from "../../common/words.js";

/** @typedef {"strike" | "add" | "up" | "down" | "tick" | "untick"} BlockAction */

const ITEM = /^([\s>]*)(?:([-*+])|(\d+)([.)]))(\s+)(`?\[[ xX~/-]\][*`]? )?/;
const NUMBER = /^([\s>]*)(\d+)(?=[.)])/;

/**
 * @param {string[]} lines
 * @param {BlockEdit["span"]} span
 * @param {(old: string) => string} change
 * @returns {BlockEdit}
 */
export function blockEdit(lines, span, change = (old) => old) {
  const old = sourceText(lines, span);
  return { span, old, text: change(old), made: change(old) };
}

/**
 * @param {string[]} lines
 * @param {[number, number]} range
 * @returns {BlockEdit["span"]}
 */
export function spanOfLines(lines, [first, last]) {
  return [first, 0, last, [...(lines[last - 1] ?? "")].length];
}

/**
 * Those that apply, given how far the block has been moved.
 * @param {string[]} lines
 * @param {Structure} structure
 * @returns {BlockAction[]}
 */
export function actionsFor(lines, { kind, peers, index }, movedBy = 0) {
  const own = peers[index];
  if (!own) return [];
  const box = kind === "item" ? ITEM.exec(lines[own[0] - 1] ?? "")?.[6] : undefined;
  /** @type {(BlockAction | false)[]} */
  const possible = [
    "strike",
    kind !== "lines" && "add",
    index + movedBy > 0 && "up",
    index + movedBy < peers.length - 1 && "down",
    box !== undefined && (/x/i.test(box) ? "untick" : "tick"),
  ];
  return possible.filter((each) => each !== false);
}

/**
 * @param {string[]} lines
 * @param {Structure} structure
 * @param {BlockAction} action
 * @returns {BlockEdit}
 */
export function afterAction(lines, structure, action, movedBy = 0) {
  const own = structure.peers[structure.index] ?? [1, 1];
  const whole = spanOfLines(lines, own);
  if (action === "strike") return blockEdit(lines, whole, () => "");
  if (action === "add") return { ...blockEdit(lines, whole, (old) => old + stubAfter(old, structure)), isStub: true };
  if (action === "up" || action === "down") return moved(lines, structure, movedBy + (action === "up" ? -1 : 1));
  const mark = action === "tick" ? "[x]" : "[ ]";
  return blockEdit(lines, spanOfLines(lines, [own[0], own[0]]), (old) => old.replace(/\[[ xX~/-]\]/, mark));
}

/**
 * Both changes of `old` in one text, or null where they touch the same words.
 * @param {string} old
 * @param {string} theirs
 * @param {string} mine
 */
export function merged(old, theirs, mine) {
  const [base = [], ...edited] = [old, theirs, mine].map((text) => [...(text.match(/\w+|./gsu) ?? [])]);
  const changes = edited.map((words) => {
    let [head, tail] = [0, 0];
    const most = Math.min(base.length, words.length);
    while (head < most && base[head] === words[head]) head++;
    while (head + tail < most && base.at(-1 - tail) === words.at(-1 - tail)) tail++;
    return { start: head, end: base.length - tail, words: words.slice(head, words.length - tail) };
  });
  const [first, second] = changes.sort((one, other) => one.start - other.start || one.end - other.end);
  if (!first || !second || first.end > second.start) return null;
  const between = base.slice(first.end, second.start);
  return [base.slice(0, first.start), first.words, between, second.words, base.slice(second.end)].flat().join("");
}

/**
 * The start of another of its kind.
 * @param {string} old
 * @param {Structure} structure
 */
function stubAfter(old, { kind, peers }) {
  const margin = /^[\s>]*/.exec(old)?.[0] ?? "";
  const blank = `\n${margin.trimEnd()}\n${margin}`;
  if (kind === "row") return `\n${margin}| `;
  if (kind === "section") return `${blank}${/^#+/.exec(old.trim())?.[0] ?? "##"} `;
  const [, , bullet, number, dot, space, box] = (kind === "item" && ITEM.exec(old)) || [];
  if (!space) return blank;
  const isLoose = (peers[1]?.[0] ?? 0) > (peers[0]?.[1] ?? 0) + 1;
  return `${isLoose ? blank : `\n${margin}`}${bullet ?? `${Number(number) + 1}${dot}`} ${box ? "[ ] " : ""}`;
}

/**
 * What stands between the blocks stays where it is, and so do the numbers of a list.
 * @param {string[]} lines
 * @param {Structure} structure
 * @param {number} by
 */
function moved(lines, { peers, index }, by) {
  const passed = peers.slice(Math.min(index, index + by), Math.max(index, index + by) + 1);
  const texts = passed.map((range) => sourceText(lines, spanOfLines(lines, range)));
  const order = by < 0 ? [...texts.slice(-1), ...texts.slice(0, -1)] : [...texts.slice(1), ...texts.slice(0, 1)];
  const text = passed.flatMap(([, last], place) => [
    renumbered(order[place] ?? "", texts[place] ?? ""),
    ...lines.slice(last, (passed[place + 1]?.[0] ?? 1) - 1),
  ]);
  const span = spanOfLines(lines, [passed[0]?.[0] ?? 1, passed.at(-1)?.[1] ?? 1]);
  return { ...blockEdit(lines, span, () => text.join("\n")), movedBy: by };
}

/**
 * A longer number needs deeper lines under it.
 * @param {string} item
 * @param {string} former The item whose place it takes.
 */
function renumbered(item, former) {
  const [own, number] = [NUMBER.exec(item)?.[2], NUMBER.exec(former)?.[2]];
  if (!own || !number) return item;
  const deeper = " ".repeat(Math.max(number.length - own.length, 0));
  return item.replace(NUMBER, (_, margin) => margin + number).replace(/\n([> ]* )(?=\S)/g, `\n$1${deeper}`);
}
