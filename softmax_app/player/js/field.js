/** Every class's probability on a grid of cells, and the pictures made of them. */

import { blend } from "./arrays.js";

// Colours have 256 levels, so exp(−gap) may come from a table. That is three times as fast.
const PER_UNIT = 512;
const WIDEST_GAP = 10;
const EXPONENTIALS = Float32Array.from({ length: WIDEST_GAP * PER_UNIT + 1 }, (_, i) =>
  Math.exp(-i / PER_UNIT),
);
const TINT = { unsure: 0.05, sure: 0.55 }; // how much of the paper the colour covers

/** A canvas to write pixel by pixel. */
export class Bitmap {
  /** @param {number} cells along each side */
  constructor(cells) {
    this.canvas = new OffscreenCanvas(cells, cells);
    this.image = new ImageData(cells, cells);
    this.pixels = new Uint32Array(this.image.data.buffer);
  }

  finish() {
    this.canvas.getContext("2d")?.putImageData(this.image, 0, 0);
    return this.canvas;
  }
}

/** @param {number} red @param {number} green @param {number} blue */
const pixel = (red, green, blue) => 0xff000000 | (blue << 16) | (green << 8) | red;

export class Field {
  /** @param {number} cells along each side @param {number} classes */
  constructor(cells, classes) {
    this.cells = cells;
    this.classes = classes;
    this.outputs = new Float32Array(cells * cells * classes);
    this.bitmap = new Bitmap(cells);
  }

  /**
   * Work out every cell and return the map: colours blended by probability, fainter where unsure.
   * Without probabilities, the outputs are the scores and the winner alone gives the colour.
   * @param {import("./model.js").Scorer} scorer @param {boolean} probabilities
   * @param {Area} area @param {number[][]} colours @param {number[]} paper
   */
  paint(scorer, probabilities, area, colours, paper) {
    const { cells, classes, outputs } = this;
    const { pixels } = this.bitmap;
    const palette = Float64Array.from(colours.flat());
    const [paperRed, paperGreen, paperBlue] = paper;
    const [left, across] = [area.x[0], (area.x[1] - area.x[0]) / cells];
    const chance = 1 / classes;
    const tintPerSureness = (TINT.sure - TINT.unsure) / (1 - chance);
    if (scorer.neutral) {
      outputs.fill(probabilities ? chance : 0);
      const [red, green, blue] = paper.map((level) => blend(level, 128, 2 * TINT.unsure));
      pixels.fill(pixel(red, green, blue));
      return this.bitmap.finish();
    }
    for (let row = 0, cell = 0; row < cells; row++) {
      scorer.moveTo(blend(area.y[1], area.y[0], (row + 0.5) / cells));
      for (let column = 0; column < cells; column++, cell++) {
        const scores = scorer.at(left + (column + 0.5) * across);
        const first = cell * classes;
        let winner = 0;
        for (let k = 1; k < classes; k++) if (scores[k] > scores[winner]) winner = k;
        const largest = scores[winner];
        let red = 0;
        let green = 0;
        let blue = 0;
        let total = 0;
        for (let k = 0; k < classes; k++) {
          const gap = largest - scores[k];
          let share = gap < WIDEST_GAP ? EXPONENTIALS[(gap * PER_UNIT + 0.5) | 0] : 0;
          outputs[first + k] = probabilities ? share : scores[k];
          if (!probabilities) share = k === winner ? 1 : 0;
          total += share;
          red += share * palette[3 * k];
          green += share * palette[3 * k + 1];
          blue += share * palette[3 * k + 2];
        }
        const scale = 1 / total;
        for (let k = 0; k < classes; k++) outputs[first + k] *= scale;
        const sureness = probabilities ? scale : Math.min(1, Math.max(chance, largest));
        const tint = TINT.unsure + (sureness - chance) * tintPerSureness;
        pixels[cell] = pixel(
          paperRed + (red * scale - paperRed) * tint,
          paperGreen + (green * scale - paperGreen) * tint,
          paperBlue + (blue * scale - paperBlue) * tint,
        );
      }
    }
    return this.bitmap.finish();
  }

  /**
   * One class's output, from the paper at 0 to its colour at 1.
   * @param {number} k @param {Bitmap} bitmap @param {number[]} colour @param {number[]} paper
   */
  heatmap(k, bitmap, colour, paper) {
    const { cells, classes, outputs } = this;
    const size = bitmap.image.width;
    const ramp = new Uint32Array(256).map((_, level) => {
      const mixed = (/** @type {number} */ i) => blend(paper[i], colour[i], level / 255);
      return pixel(mixed(0), mixed(1), mixed(2));
    });
    const nearest = new Int32Array(size).map((_, i) => ((i + 0.5) * cells) / size);
    for (let row = 0, cell = 0; row < size; row++) {
      for (let column = 0; column < size; column++, cell++) {
        const output = outputs[(nearest[row] * cells + nearest[column]) * classes + k];
        bitmap.pixels[cell] = ramp[output >= 1 ? 255 : output > 0 ? (output * 255 + 0.5) | 0 : 0];
      }
    }
    return bitmap.finish();
  }
}
