/** Keeps a drawing's text legible. Its author chose fills for one theme, and Mermaid does not look under a text. */

import { element } from "../../common/dom.js";

/**
 * @typedef {[number, number, number]} Colour In sRGB, from 0 to 1.
 * @typedef {{colour: Colour, alpha: number}} Paint
 * @typedef {{shape: SVGGeometryElement, box: DOMRect, paint: Paint}} Layer
 */

// WCAG's level AA is 4.5. Black or white reaches 4.58 on any colour.
const ENOUGH = 4.55;
/** @type {[Colour, Colour]} */
const [BLACK, WHITE] = [
  [0, 0, 0],
  [1, 1, 1],
];
const ACROSS = [0.02, 0.25, 0.5, 0.75, 0.98];
const DOWN = [0.3, 0.7];

/** @type {Map<string, Paint>} */
const parsed = new Map();

/** @param {Element} figure It must be on the page. */
export function makeLegible(figure) {
  const page = parse(getComputedStyle(figure).backgroundColor).colour;
  /** @type {Layer[]} */
  const layers = [];
  /** @type {[SVGTextElement, Colour[]][]} */
  const faint = [];
  // In the order of painting. Nothing is written until all is measured, so the page is laid out once.
  for (const each of figure.querySelectorAll(".drawing > svg :not(defs *, marker *, symbol *, clipPath *)")) {
    if (each instanceof SVGGeometryElement) {
      const paint = paintOf(each);
      if (paint.alpha) layers.push({ shape: each, box: each.getBoundingClientRect(), paint });
    } else if (each instanceof SVGTextElement) {
      const grounds = groundsUnder(each, layers, page);
      if (runsOf(each).some((run) => leastContrast(paintOf(run), grounds) < ENOUGH)) faint.push([each, grounds]);
    }
  }
  for (const [text, grounds] of faint) repaint(text, grounds);
}

/** @param {SVGTextElement} text */
function runsOf(text) {
  return [text, ...text.querySelectorAll("tspan")];
}

/**
 * @param {SVGTextElement} text
 * @param {Colour[]} grounds
 */
function repaint(text, grounds) {
  const contrastOf = (/** @type {Colour} */ colour) => leastContrast({ colour, alpha: 1 }, grounds);
  const [onBlack, onWhite] = [contrastOf(BLACK), contrastOf(WHITE)];
  const [fill, opposite] = onBlack > onWhite ? ["#000", "#fff"] : ["#fff", "#000"];
  // Across a light and a dark fill no colour will do, so the text brings its own ground.
  const needsHalo = Math.max(onBlack, onWhite) < ENOUGH;
  const halo = { stroke: opposite, "stroke-width": "4px", "stroke-linejoin": "round", "paint-order": "stroke" };
  const styles = Object.entries({ fill, "fill-opacity": "1", opacity: "1", ...(needsHalo ? halo : {}) });
  for (const run of runsOf(text)) for (const [name, value] of styles) run.style.setProperty(name, value, "important");
}

/**
 * @param {SVGTextElement} text
 * @param {Layer[]} layers
 * @param {Colour} page
 */
function groundsUnder(text, layers, page) {
  const { left, top, right, bottom, width, height } = text.getBoundingClientRect();
  const near = layers.filter(({ box }) => box.left < right && box.right > left && box.top < bottom && box.bottom > top);
  const points = ACROSS.flatMap((x) => DOWN.map((y) => new DOMPoint(left + x * width, top + y * height)));
  return points.map((point) =>
    near
      .filter(({ shape }) => shape.isPointInFill(point.matrixTransform(shape.getScreenCTM()?.inverse())))
      .reduce((ground, { paint }) => over(paint, ground), page),
  );
}

/**
 * @param {Element} drawn
 * @returns {Paint} Clear if it has no plain fill.
 */
function paintOf(drawn) {
  const { fill, fillOpacity } = getComputedStyle(drawn);
  const { colour, alpha } = parse(CSS.supports("color", fill) ? fill : "transparent");
  let opacity = alpha * Number(fillOpacity);
  for (let step = /** @type {Element | null} */ (drawn); step instanceof SVGElement; step = step.parentElement) {
    opacity *= Number(getComputedStyle(step).opacity);
  }
  return { colour, alpha: opacity };
}

/** @param {string} css A computed colour in any space. The browser converts it. */
function parse(css) {
  let paint = parsed.get(css);
  if (!paint) {
    const probe = document.body.appendChild(element("i", { hidden: true }));
    probe.style.color = `color-mix(in srgb, ${css}, ${css})`;
    const numbers = getComputedStyle(probe).color.match(/-?[\d.]+(?:e-?\d+)?/g) ?? [];
    const [red = 0, green = 0, blue = 0, alpha = 1] = numbers.map((each) => Math.min(Math.max(Number(each), 0), 1));
    probe.remove();
    paint = { colour: [red, green, blue], alpha };
    parsed.set(css, paint);
  }
  return paint;
}

/**
 * @param {Paint} paint
 * @param {Colour} ground
 */
function over({ colour, alpha }, ground) {
  return /** @type {Colour} */ (ground.map((below, index) => below + alpha * ((colour[index] ?? 0) - below)));
}

/**
 * @param {Paint} paint
 * @param {Colour[]} grounds
 */
function leastContrast(paint, grounds) {
  const ratios = grounds.map((ground) => (luminance(over(paint, ground)) + 0.05) / (luminance(ground) + 0.05));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

/** @param {Colour} colour */
function luminance([red, green, blue]) {
  const linear = (/** @type {number} */ value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}
