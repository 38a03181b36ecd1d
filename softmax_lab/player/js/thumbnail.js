/** A sample's pixels, or a class's weights on them, as a small picture. */

import { blend } from "./arrays.js";
import { channels, element } from "./dom.js";

const SIGNS = { rising: [214, 40, 40], falling: [33, 102, 204] };

/** @typedef {(value: number) => number[]} Ramp */

/** From the paper to the ink. @param {number[]} range @param {Theme} theme @returns {Ramp} */
export function inkRamp([low, high], theme) {
  const [paper, ink] = [channels(theme.paper), channels(theme.ink)];
  return (value) =>
    paper.map((level, i) => blend(level, ink[i], (value - low) / (high - low || 1)));
}

/** Blue at −full, the paper at 0, and red at full. @param {number} full @param {Theme} theme @returns {Ramp} */
export function signRamp(full, theme) {
  const paper = channels(theme.paper);
  return (value) => {
    const [end, mix] = [
      value > 0 ? SIGNS.rising : SIGNS.falling,
      Math.min(1, Math.abs(value) / full),
    ];
    return [
      blend(paper[0], end[0], mix),
      blend(paper[1], end[1], mix),
      blend(paper[2], end[2], mix),
    ];
  };
}

/** One canvas pixel a value. Styles enlarge it. */
export class Thumbnail {
  /** @param {number} width */
  constructor(width, height = width) {
    this.canvas = Object.assign(element("canvas", "lab-thumbnail"), { width, height });
    this.canvas.ariaHidden = "true";
    this.image = new ImageData(width, height);
    this.image.data.fill(255);
  }

  /** @param {Numbers} values @param {Ramp} ramp */
  paint(values, ramp) {
    const { data } = this.image;
    for (let i = 0; 4 * i < data.length; i++) {
      const colour = ramp(values[i] ?? 0);
      for (let channel = 0; channel < 3; channel++) data[4 * i + channel] = colour[channel];
    }
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    return this.canvas;
  }
}
