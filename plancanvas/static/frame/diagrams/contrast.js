/** Keeps a diagram's text legible. Authors choose fills for one theme, and Mermaid ignores what lies under a text. */

import { element } from "../../common/dom.js";

/**
 * @typedef {[number, number, number]} Colour Red, green and blue in sRGB, each from 0 to 1.
 * @typedef {{colour: Colour, alpha: number}} Paint
 * @typedef {{shape: SVGGeometryElement, box: DOMRect, paint: Paint}} Layer
 */

// WCAG's level AA is 4.5. Black or white reaches 4.58 on any colour.
const MIN_CONTRAST = 4.55;
/** @type {[Colour, Colour]} */
const [BLACK, WHITE] = [
  [0, 0, 0],
  [1, 1, 1],
];
// The background is sampled at these fractions of a text's width and height.
const SAMPLES_ACROSS = [0.02, 0.25, 0.5, 0.75, 0.98];
const SAMPLES_DOWN = [0.3, 0.7];

/** @type {Map<string, Paint>} */
const parsed = new Map();

/**
 * Repaints in black or white each text that has too little contrast. The figure must be on the page.
 * @param {Element} figure
 */
export function makeLegible(figure) {
  const page = parseColour(getComputedStyle(figure).backgroundColor).colour;
  /** @type {Layer[]} */
  const layers = [];
  /** @type {[SVGTextElement, Colour[]][]} */
  const faint = [];
  // The elements come in painting order. Nothing is written until all are measured, so the page is laid out once.
  for (const each of figure.querySelectorAll(".drawing > svg :not(defs *, marker *, symbol *, clipPath *)")) {
    if (each instanceof SVGGeometryElement) {
      const paint = paintOf(each);
      if (paint.alpha) layers.push({ shape: each, box: each.getBoundingClientRect(), paint });
    } else if (each instanceof SVGTextElement) {
      const backgrounds = backgroundsUnder(each, layers, page);
      if (runsOf(each).some((run) => leastContrast(paintOf(run), backgrounds) < MIN_CONTRAST))
        faint.push([each, backgrounds]);
    }
  }
  for (const [text, backgrounds] of faint) repaint(text, backgrounds);
}

/** @param {SVGTextElement} text */
function runsOf(text) {
  return [text, ...text.querySelectorAll("tspan")];
}

/**
 * @param {SVGTextElement} text
 * @param {Colour[]} backgrounds
 */
function repaint(text, backgrounds) {
  const contrastOf = (/** @type {Colour} */ colour) => leastContrast({ colour, alpha: 1 }, backgrounds);
  const [onBlack, onWhite] = [contrastOf(BLACK), contrastOf(WHITE)];
  const [fill, opposite] = onBlack > onWhite ? ["#000", "#fff"] : ["#fff", "#000"];
  // No colour works across both a light and a dark fill, so such a text gets a halo.
  const needsHalo = Math.max(onBlack, onWhite) < MIN_CONTRAST;
  const halo = { stroke: opposite, "stroke-width": "4px", "stroke-linejoin": "round", "paint-order": "stroke" };
  const styles = Object.entries({ fill, "fill-opacity": "1", opacity: "1", ...(needsHalo ? halo : {}) });
  for (const run of runsOf(text)) for (const [name, value] of styles) run.style.setProperty(name, value, "important");
}

/**
 * @param {SVGTextElement} text
 * @param {Layer[]} layers
 * @param {Colour} page
 */
function backgroundsUnder(text, layers, page) {
  const { left, top, right, bottom, width, height } = text.getBoundingClientRect();
  const near = layers.filter(({ box }) => box.left < right && box.right > left && box.top < bottom && box.bottom > top);
  const points = SAMPLES_ACROSS.flatMap((x) =>
    SAMPLES_DOWN.map((y) => new DOMPoint(left + x * width, top + y * height)),
  );
  return points.map((point) =>
    near
      .filter(({ shape }) => shape.isPointInFill(point.matrixTransform(shape.getScreenCTM()?.inverse())))
      .reduce((background, { paint }) => blend(paint, background), page),
  );
}

/**
 * @param {Element} drawn
 * @returns {Paint} A transparent paint if the element has no plain fill.
 */
function paintOf(drawn) {
  const { fill, fillOpacity } = getComputedStyle(drawn);
  const { colour, alpha } = parseColour(CSS.supports("color", fill) ? fill : "transparent");
  let opacity = alpha * Number(fillOpacity);
  for (let step = /** @type {Element | null} */ (drawn); step instanceof SVGElement; step = step.parentElement) {
    opacity *= Number(getComputedStyle(step).opacity);
  }
  return { colour, alpha: opacity };
}

/**
 * Converts a computed colour in any colour space to sRGB, by having the browser mix the colour with itself.
 * @param {string} css
 */
function parseColour(css) {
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
 * @param {Colour} background
 */
function blend({ colour, alpha }, background) {
  return /** @type {Colour} */ (background.map((below, index) => below + alpha * ((colour[index] ?? 0) - below)));
}

/**
 * @param {Paint} paint
 * @param {Colour[]} backgrounds
 */
function leastContrast(paint, backgrounds) {
  const ratios = backgrounds.map(
    (background) => (luminance(blend(paint, background)) + 0.05) / (luminance(background) + 0.05),
  );
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}

/** @param {Colour} colour */
function luminance([red, green, blue]) {
  const linear = (/** @type {number} */ value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}
