/** Between a chart's values and its pixels. */

import { blend } from "./arrays.js";

/** @param {Area} area @param {number} x @param {number} y */
export const toPixels = (area, x, y) => [
  area.left + ((x - area.x[0]) / (area.x[1] - area.x[0])) * area.width,
  area.top + ((area.y[1] - y) / (area.y[1] - area.y[0])) * area.height,
];

/** The values under a pixel, or null outside. @param {Area} area @param {number[]} pixel */
export function toValues(area, [left, top]) {
  const [across, down] = [(left - area.left) / area.width, (top - area.top) / area.height];
  if (across < 0 || across > 1 || down < 0 || down > 1) return null;
  return [blend(area.x[0], area.x[1], across), blend(area.y[1], area.y[0], down)];
}

/** @param {Pen} pen @param {Area} area */
export function clipTo(pen, { left, top, width, height }) {
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
}
