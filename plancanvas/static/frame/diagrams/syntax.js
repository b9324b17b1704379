/** Finds where a diagram's source declares each drawn part. It reads Mermaid's syntax tree, and searches no text. */

import { oneLine } from "../../common/words.js";

/**
 * @typedef {{start: number, end: number}} Offsets
 * @typedef {{id: string, type: string, range: Offsets, linkRange?: Offsets, children?: Syntax[]} & Record<string, unknown>} Syntax
 * @typedef {{node: Syntax, around: Syntax[]}} Mention
 *
 * @typedef {object} Declaration
 * @property {string} kind For example `node`, `message` or `task`.
 * @property {[number, number]} lines The first and last line, counted from 0 in the diagram's source.
 * @property {string} typed The source that declares the part. For a block, this is only the opening line.
 * @property {string} [name] The author's name for the part, where the syntax has names.
 * @property {string[]} ends The names of an edge's two ends. Empty for other parts.
 * @property {string[]} within The names of the groups that contain the part.
 */

const EDGE = /^(?:Edge|Transition|Relation|Relationship|Message|Link)$/;
const GROUP = /^(?:Subgraph|Composite|Namespace|Boundary)$/;
const HOLDS_STATEMENTS = /^(?:Document|Composite|Region|Namespace)$/;
// The `name` of these node types is their text, which need not be unique.
const NAMED_BY_TEXT = /^(?:Task|Section|Leaf|Actor)$/;

/**
 * @param {string} source
 * @param {Syntax | undefined} tree
 * @param {Set<string>} drawn The ids in the tree that the drawing refers to.
 * @returns {Map<string, Declaration>} The declaration for each of those ids.
 */
export function declarationsIn(source, tree, drawn) {
  const all = tree ? mentionsUnder(tree, []) : [];
  // The second mention of `n:a` is `n:a@2`. In a mind map, that is a part of its own.
  const byPart = Map.groupBy(all, ({ node }) => (drawn.has(node.id) ? node.id : node.id.replace(/@\d+$/, "")));
  /** @type {Map<string, Declaration>} */
  const declarations = new Map();
  for (const [id, mentions] of byPart) {
    if (!drawn.has(id)) continue;
    const { node } = declaring(source, mentions);
    const { start, end } = declaredOffsets(source, node);
    const ends = endsOf(node);
    const groups = ends.length ? [] : mentions.flatMap(({ around }) => around.filter(({ type }) => GROUP.test(type)));
    const within = [...groups.map((group) => nameOf(source, group)), outlineParentOf(node, tree)];
    declarations.set(id, {
      kind: node.type.toLowerCase(),
      lines: [lineAt(source, start), lineAt(source, end)],
      typed: oneLine(source.slice(start, end)),
      name: nameOf(source, node),
      ends,
      within: [...new Set(within.filter((name) => name !== undefined))],
    });
  }
  return declarations;
}

/**
 * @param {Syntax} node
 * @param {Syntax[]} around
 * @returns {Mention[]}
 */
function mentionsUnder(node, around) {
  return [{ node, around }, ...(node.children ?? []).flatMap((child) => mentionsUnder(child, [...around, node]))];
}

/**
 * Returns the mention that gives the part its text, else its shape, else a statement of its own, else the first
 * mention.
 * @param {string} source
 * @param {Mention[]} mentions
 */
function declaring(source, mentions) {
  const typed = (/** @type {Mention} */ { node }) => source.slice(node.range.start, node.range.end);
  // A state's descriptions add up. Any other text replaces the one before.
  const lastText = mentions.findLast(
    (each) => each.node.label || each.node.alias || /@\{.*\blabel\s*:/s.test(typed(each)),
  );
  return /** @type {Mention} */ (
    mentions.find(({ node }) => node.description) ??
      mentions.find((each) => lastText && typed(each) === typed(lastText)) ??
      mentions.findLast((each) => each.node.shape || each.node.pseudo || typed(each).includes("@{")) ??
      mentions.find(isStatement) ??
      mentions[0]
  );
}

/** @param {Mention} mention */
function isStatement({ node, around }) {
  return node.type === "Participant" || HOLDS_STATEMENTS.test(around.at(-1)?.type ?? "");
}

/**
 * @param {string} source
 * @param {Syntax} node
 * @returns {Offsets}
 */
function declaredOffsets(source, node) {
  const range = node.linkRange ?? node.range;
  const text = source.slice(range.start, range.end);
  const start = range.end - text.trimStart().length;
  const lineEnd = `${source}\n`.indexOf("\n", start);
  const isBlock = node.children?.some((child) => child.range.start > lineEnd);
  return { start, end: isBlock ? lineEnd : start + text.trim().length };
}

/**
 * @param {string} source
 * @param {number} offset
 */
function lineAt(source, offset) {
  return source.slice(0, offset).split("\n").length - 1;
}

/**
 * @param {string} source
 * @param {Syntax} node
 */
function nameOf(source, node) {
  const given = node.nodeId ?? node.task ?? node.edgeId ?? (NAMED_BY_TEXT.test(node.type) ? undefined : node.name);
  const name = wordsOf(given ?? node.alias);
  // Mermaid numbers what has no name, as in `task2`, and such a number passes to another part.
  return name && name !== "[*]" && source.slice(node.range.start, node.range.end).includes(name) ? name : undefined;
}

/**
 * Returns a field's string. Some grammars wrap the string in an object, together with its position.
 * @param {unknown} field
 */
function wordsOf(field) {
  const words = field instanceof Object ? (Reflect.get(field, "value") ?? Reflect.get(field, "text")) : field;
  return typeof words === "string" ? words : undefined;
}

/** @param {Syntax} node */
function endsOf({ type, id, from, to }) {
  if (!EDGE.test(type)) return [];
  if (typeof from === "string" && typeof to === "string") return [from, to];
  return /^\w+:(.+?)-?>(.+?)(?:#\d+)?$/.exec(id)?.slice(1) ?? [];
}

/**
 * Returns the name of a kanban card's column, or of the parent branch in a mind map.
 * @param {Syntax} node
 * @param {Syntax | undefined} tree
 */
function outlineParentOf({ indent, range }, tree) {
  if (typeof indent !== "number") return undefined;
  const parent = tree?.children?.findLast((each) => each.range.start < range.start && Number(each.indent) < indent);
  return wordsOf(parent?.nodeId ?? parent?.text ?? parent?.label ?? parent?.name);
}
