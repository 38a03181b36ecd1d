/** Words on a canvas, set on the thing that they name. */

import { blend } from "./arrays.js";
import { channels } from "./dom.js";

/** @param {string} from @param {string} to @param {number} mix */
export function mixed(from, to, mix) {
  const ends = channels(to);
  return `rgb(${channels(from).map((level, i) => Math.round(blend(level, ends[i], mix)))})`;
}

/** A light colour cannot be read as type, so each is drawn towards the ink. */
export const legible = (/** @type {string} */ colour, /** @type {Theme} */ { ink }) =>
  mixed(colour, ink, 0.3);

/**
 * With a rim of paper, so that it can be read over anything.
 * @param {Pen} pen @param {string} text @param {number[]} pixel @param {string} colour
 * @param {Theme} theme @param {CanvasTextAlign} textAlign
 */
export function letter(
  pen,
  text,
  [x, y],
  colour,
  theme,
  textAlign = "left",
  size = theme.size,
  weight = 600,
) {
  const font = `${weight} ${size}px ${theme.font}`;
  pen.save();
  Object.assign(pen, { font, textAlign, textBaseline: "middle", lineJoin: "round" });
  Object.assign(pen, { strokeStyle: theme.paper, fillStyle: colour, lineWidth: size / 4 });
  pen.strokeText(text, x, y);
  pen.fillText(text, x, y);
  pen.restore();
}

/**
 * Labels at the ends of lines, moved apart where they would overlap.
 * @param {Pen} pen @param {{text: string, colour: string, pixel: number[]}[]} labels
 * @param {Area} area @param {Theme} theme
 */
export function endLabels(pen, labels, { top, height }, theme) {
  const size = Math.min(theme.size, height / labels.length);
  const shown = labels.filter(({ pixel }) => pixel.every(Number.isFinite));
  if (size < 0.6 * theme.size) return; // the tooltip names them
  shown.sort((a, b) => a.pixel[1] - b.pixel[1]);
  const heights = shown.map(({ pixel }) => pixel[1]);
  heights.forEach((y, i) => (heights[i] = Math.max(y, (heights[i - 1] ?? top - size / 2) + size)));
  for (let i = heights.length - 1; i >= 0; i--)
    heights[i] = Math.min(heights[i], (heights[i + 1] ?? top + height + size / 2) - size);
  shown.forEach(({ text, colour, pixel }, i) =>
    letter(
      pen,
      text,
      [pixel[0] + size * 0.6, heights[i]],
      legible(colour, theme),
      theme,
      "left",
      size,
    ),
  );
}

/** @param {Pen} pen @param {number[]} pixel @param {number} radius @param {string} fill @param {string} rim */
export function dot(pen, [x, y], radius, fill, rim) {
  Object.assign(pen, { fillStyle: fill, strokeStyle: rim, lineWidth: radius / 3 });
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
  pen.stroke();
}

/** @param {Pen} pen @param {number[][]} pixels @param {string} colour @param {number} width @param {number[]} dash */
export function stroke(pen, pixels, colour, width, dash = []) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dash);
  pen.beginPath();
  for (const [x, y] of pixels) pen.lineTo(x, y);
  pen.stroke();
  pen.setLineDash([]);
}
