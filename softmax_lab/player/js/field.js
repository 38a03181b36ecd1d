/** Every class's probability on a grid of cells, and the pictures made of them. */

import { blend } from "./arrays.js";

// Colours have 256 levels, so exp(−gap) may come from a table of whole numbers, which is far faster.
const ONE = 4096;
const PER_UNIT = 256;
const WIDEST_GAP = 8;
const EXPONENTIALS = Int32Array.from({ length: WIDEST_GAP * PER_UNIT }, (_, i) =>
  Math.round(ONE * Math.exp(-i / PER_UNIT)),
);
const STRIDE = 3; // the small maps keep every third cell
const TINT = { unsure: 0.05, sure: 0.45 }; // how much of the paper the colour covers

/** A canvas to write pixel by pixel. */
export class Bitmap {
  /** @param {number} width */
  constructor(width, height = width) {
    this.canvas = new OffscreenCanvas(width, height);
    this.image = new ImageData(width, height);
    this.pixels = new Int32Array(this.image.data.buffer);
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
    this.bitmap = new Bitmap(cells);
    this.kept = Math.floor(cells / STRIDE);
    /** Each class's output, from 0 to 255, for the small maps. */
    this.levels = new Uint8ClampedArray(classes * this.kept * this.kept);
    // One row at a time:
    this.scores = new Float64Array(cells * classes);
    this.largest = new Float64Array(cells);
    this.totals = new Int32Array(cells);
  }

  /**
   * Work out every cell and return the map: colours blended by probability, fainter where unsure.
   * Without probabilities, the winning score alone gives the colour.
   * @param {import("./model.js").Scorer} scorer @param {boolean} probabilities
   * @param {Area} area @param {number[][]} colours @param {number[]} paper
   */
  paint(scorer, probabilities, area, colours, paper) {
    const { cells } = this;
    if (scorer.neutral) {
      const [red, green, blue] = paper.map((level) => blend(level, 128, 2 * TINT.unsure));
      this.levels.fill(probabilities ? 255 / this.classes : 0);
      this.bitmap.pixels.fill(pixel(red, green, blue));
      return this.bitmap.finish();
    }
    const palette = Int32Array.from(colours, ([red, green, blue]) => pixel(red, green, blue));
    const xs = new Float64Array(cells).map((_, i) =>
      blend(area.x[0], area.x[1], (i + 0.5) / cells),
    );
    for (let row = 0; row < cells; row++) {
      scorer.moveTo(blend(area.y[1], area.y[0], (row + 0.5) / cells));
      scorer.along(xs, this.scores, this.largest);
      this.#colourRow(row, probabilities, palette, paper);
      if (row % STRIDE === 1) this.#keepRow((row - 1) / STRIDE, probabilities);
    }
    return this.bitmap.finish();
  }

  /** @param {number} row @param {boolean} probabilities @param {Int32Array} palette @param {number[]} paper */
  #colourRow(row, probabilities, palette, [paperRed, paperGreen, paperBlue]) {
    const { cells, classes, scores, largest, totals } = this;
    const { pixels } = this.bitmap;
    const [table, reach] = [EXPONENTIALS, probabilities ? WIDEST_GAP : Number.MIN_VALUE];
    const slope = (TINT.sure - TINT.unsure) / (1 - 1 / classes);
    const offset = TINT.unsure - slope / classes;
    for (let column = 0, i = 0; column < cells; column++) {
      const best = largest[column];
      let red = 0;
      let green = 0;
      let blue = 0;
      let total = 0;
      for (let k = 0; k < classes; k++, i++) {
        const gap = best - scores[i];
        if (!(gap < reach)) continue;
        const share = table[(gap * PER_UNIT) | 0];
        const colour = palette[k];
        total = (total + share) | 0;
        red = (red + Math.imul(share, colour & 255)) | 0;
        green = (green + Math.imul(share, (colour >> 8) & 255)) | 0;
        blue = (blue + Math.imul(share, (colour >> 16) & 255)) | 0;
      }
      totals[column] = total;
      const scale = 1 / total;
      const sureness = probabilities ? ONE * scale : Math.min(1, Math.max(1 / classes, best));
      const tint = offset + slope * sureness;
      const ink = tint * scale;
      const bare = 1 - tint;
      pixels[row * cells + column] = pixel(
        bare * paperRed + ink * red,
        bare * paperGreen + ink * green,
        bare * paperBlue + ink * blue,
      );
    }
  }

  /** @param {number} row of the small maps @param {boolean} probabilities */
  #keepRow(row, probabilities) {
    const { classes, kept, scores, largest, totals, levels } = this;
    for (let column = 0; column < kept; column++) {
      const cell = column * STRIDE + 1;
      const scale = 255 / totals[cell];
      for (let k = 0; k < classes; k++) {
        const score = scores[cell * classes + k];
        const gap = largest[cell] - score;
        const share = gap < WIDEST_GAP ? EXPONENTIALS[(gap * PER_UNIT) | 0] : 0;
        levels[(k * kept + row) * kept + column] = probabilities ? share * scale : 255 * score;
      }
    }
  }

  /**
   * One class's output, from the paper at 0 to its colour at 1.
   * @param {number} k @param {Bitmap} bitmap of `kept` cells @param {number[]} colour @param {number[]} paper
   */
  heatmap(k, { pixels }, colour, paper) {
    const ramp = new Int32Array(256);
    for (let level = 0; level < 256; level++) {
      const mix = level / 255;
      ramp[level] = pixel(
        blend(paper[0], colour[0], mix),
        blend(paper[1], colour[1], mix),
        blend(paper[2], colour[2], mix),
      );
    }
    const levels = this.levels.subarray(k * pixels.length);
    for (let cell = 0; cell < pixels.length; cell++) pixels[cell] = ramp[levels[cell]];
  }
}
