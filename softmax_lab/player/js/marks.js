/** What is drawn over the colours of a map. */

import { toPixels } from "./area.js";
import { argmax } from "./arrays.js";
import { Bitmap } from "./field.js";

const CROWD = 400;
export const BATCH_COLOUR = "#FF2D95";
const SHAPES = [..."●■▲◆▼✚★⬟✖✶◀⧓"]; // as near as type gets to the classes' markers

/**
 * The key that a race's maps share, as type: the classes, then rings and lines of dashes.
 * @param {import("./player.js").Player} player
 * @returns {{sign: string, colour: string, name: string, whole?: string}[]}
 */
export function keyOf({ scene, board }) {
  const classes = scene.runs.flatMap(({ shortNames, classNames }) =>
    shortNames.map((name, k) => ({
      sign: SHAPES[k],
      colour: scene.colours[k],
      name,
      whole: classNames[k],
    })),
  );
  const marks = board.maps
    .flatMap(({ key }) => key)
    .map(({ name, colour, dash, hollow }) => {
      const strokes = dash?.filter((_, i) => i % 2 === 0).map((length) => (length < 4 ? "·" : "–"));
      return { sign: strokes?.join("").repeat(2) ?? (hollow ? "□" : "◯"), colour, name };
    });
  return [...new Map([...classes, ...marks].map((one) => [one.sign + one.name, one])).values()];
}

/** @param {Pen} pen @param {Area} area @param {number[]} segments from `borders` */
export function strokeBorders(pen, { left, top, width, height }, segments) {
  pen.beginPath();
  for (let i = 0; i < segments.length; i += 4) {
    pen.moveTo(left + segments[i] * width, top + segments[i + 1] * height);
    pen.lineTo(left + segments[i + 2] * width, top + segments[i + 3] * height);
  }
  pen.stroke();
}

/**
 * Dashes for curved borders, whose short segments would each start the pattern again.
 * @param {Pen} pen @param {Area} area @param {number[]} segments @param {number[]} dash
 */
export function dashBorders(pen, { left, top, width, height }, segments, dash) {
  pen.setLineDash(dash);
  for (let i = 0; i < segments.length; i += 4) {
    let [x0, y0, x1, y1] = segments.slice(i, i + 4).map((v, n) => v * (n % 2 ? height : width));
    const level = Math.abs(x1 - x0) > Math.abs(y1 - y0);
    if (level ? x1 < x0 : y1 < y0) [x0, y0, x1, y1] = [x1, y1, x0, y0];
    pen.lineDashOffset = level ? x0 : y0;
    pen.beginPath();
    pen.moveTo(left + x0, top + y0);
    pen.lineTo(left + x1, top + y1);
    pen.stroke();
  }
  pen.setLineDash([]);
}

/**
 * @param {Pen} pen @param {Area} area @param {{x: number, y: number}[]} points
 * @param {number} radius @param {number} thickness @param {string} colour
 */
export function rings(pen, area, points, radius, thickness, colour) {
  stampAt(pen, area, points, radius + thickness, (ink) => {
    Object.assign(ink, { lineWidth: thickness, strokeStyle: colour });
    ink.arc(0, 0, radius, 0, 2 * Math.PI);
    ink.stroke();
  });
}

/**
 * Drawing a mark once and stamping it is much quicker than drawing it at every point.
 * @param {Pen} pen @param {Area} area @param {{x: number, y: number}[]} points
 * @param {number} reach @param {(ink: OffscreenCanvasRenderingContext2D) => void} draw around 0, 0
 */
function stampAt(pen, area, points, reach, draw) {
  if (!points.length) return;
  const density = pen.getTransform().a;
  const half = Math.ceil(reach * density);
  const stamp = new OffscreenCanvas(2 * half, 2 * half);
  const ink = /** @type {OffscreenCanvasRenderingContext2D} */ (stamp.getContext("2d"));
  ink.setTransform(density, 0, 0, density, half, half);
  draw(ink);
  const corners = points.map(({ x, y }) =>
    toPixels(area, x, y).map((at) => Math.round(at * density) - half),
  );
  pen.save();
  pen.resetTransform();
  if (points.length > CROWD) {
    pen.drawImage(stampAll(ink.getImageData(0, 0, 2 * half, 2 * half), corners, pen.canvas), 0, 0);
  } else {
    const image = stamp.transferToImageBitmap();
    for (const [left, top] of corners) pen.drawImage(image, left, top);
    image.close();
  }
  pen.restore();
}

let sheet = new Bitmap(1);

/**
 * For a crowd, copying the stamp's few inked pixels beats asking the canvas thousands of times.
 * @param {ImageData} stamp @param {number[][]} corners @param {{width: number, height: number}} size
 */
function stampAll(stamp, corners, { width, height }) {
  if (sheet.image.width !== width || sheet.image.height !== height)
    sheet = new Bitmap(width, height);
  const source = new Int32Array(stamp.data.buffer);
  const inked = [...source.keys()].filter((i) => source[i] >>> 24 > 40);
  const colours = Int32Array.from(inked, (i) => source[i]);
  const offsets = Int32Array.from(
    inked,
    (i) => Math.floor(i / stamp.width) * width + (i % stamp.width),
  );
  const pixels = sheet.pixels.fill(0);
  for (const [left, top] of corners) {
    if (left < 0 || top < 0 || left + stamp.width > width || top + stamp.height > height) continue;
    const corner = top * width + left;
    for (let i = 0; i < offsets.length; i++) pixels[corner + offsets[i]] = colours[i];
  }
  return sheet.finish();
}

/**
 * Stand-ins for plotly's markers: in the shapes that it last drew, or else round.
 * @param {Pen} pen @param {Area} area @param {{x: number, y: number, label: number}[]} points
 * @param {(string | undefined)[]} shapes @param {number} radius @param {string[]} colours
 */
export function standIns(pen, area, points, shapes, radius, colours) {
  colours.forEach((colour, k) => {
    const members = points.filter(({ label }) => label === k);
    stampAt(pen, area, members, 2 * radius, (ink) => {
      const shape = new Path2D(shapes[k]);
      if (!shapes[k]) shape.arc(0, 0, radius, 0, 2 * Math.PI);
      ink.fillStyle = colour;
      ink.fill(shape);
    });
  });
}

/** @param {import("./run.js").Run} run @param {import("./model.js").Scorer} scorer */
export function wrongPoints(run, scorer) {
  if (scorer.neutral) return [];
  return [...run.points, ...run.testPoints].filter(
    ({ x, y, label }) => argmax(scorer.moveTo(y).at(x)) !== label,
  );
}

/** @param {Pen} pen @param {number[]} pixel @param {Theme} theme */
export function crosshair(pen, [x, y], { ink, size }) {
  Object.assign(pen, { strokeStyle: ink, lineWidth: size / 6 });
  pen.beginPath();
  pen.arc(x, y, 0.8 * size, 0, 2 * Math.PI);
  for (const [across, down] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ]) {
    pen.moveTo(x + across * 0.8 * size, y + down * 0.8 * size);
    pen.lineTo(x + across * 1.5 * size, y + down * 1.5 * size);
  }
  pen.stroke();
}
