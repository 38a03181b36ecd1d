/** Each class's weights on the two features, as an arrow from the middle of the map. */

import { stroke } from "./labels.js";

const REACH = { run: 0.33, hand: 0.42 }; // of the map's shorter side, for the longest arrow

/** An arrow points the way in which its class's score rises fastest on the screen. */
export class Arrows {
  /** Pixels for each unit of weight, across and up. @type {number[]} */
  #units;

  /** @param {Area} area @param {import("./run.js").Run} run @param {Numbers} [held] weights to make room for, if there is a hand */
  constructor(area, run, held) {
    const { powers, scale } = run.scene.model;
    const twoFeatures = powers.some(([, up]) => up > 0);
    this.terms = powers.length;
    this.origin = [area.left + area.width / 2, area.top + area.height / 2];
    const units = (this.#units = [
      (area.x[1] - area.x[0]) / area.width / scale[0],
      twoFeatures ? (area.y[0] - area.y[1]) / area.height / scale[1] : 0,
    ]);
    const side = Math.min(area.width, area.height);
    // Even beside a run that barely moves, a hand can make scores differ by a few across the map.
    const perPixel =
      Math.max(
        this.longest(run.weights) / REACH.run,
        this.longest(held ?? []) / REACH.hand,
        held ? 10 / side : 1e-300,
      ) / side;
    this.#units = units.map((unit) => unit / perPixel);
  }

  /** In pixels. @param {Numbers} weights @param {number} k a row */
  vector(weights, k) {
    const [across, up] = this.#units;
    return [weights[k * this.terms] * across, up && weights[k * this.terms + 1] * up];
  }

  /** @param {Numbers} weights */
  longest(weights) {
    let most = 0;
    for (let k = 0; k * this.terms < weights.length; k++) {
      const [x, y] = this.vector(weights, k);
      most = Math.max(most, x * x + y * y);
    }
    return Math.sqrt(most);
  }

  /** @param {Numbers} weights @param {number} k */
  tip(weights, k) {
    return this.vector(weights, k).map((length, i) => this.origin[i] + length);
  }

  /** The weights of an arrow that ends here. @param {number[]} pixel */
  weightsAt(pixel) {
    return this.#units.flatMap((unit, i) => (unit ? [(pixel[i] - this.origin[i]) / unit] : []));
  }

  /** @param {Pen} pen @param {Numbers} weights @param {string[]} colours @param {Theme} theme */
  draw(pen, weights, colours, { ink, size }) {
    for (let k = 0; k * this.terms < weights.length; k++) {
      const [x, y] = this.vector(weights, k);
      const length = Math.hypot(x, y);
      if (!(length > 1)) continue;
      const [head, shaft] = [Math.min(size, length), size / 6];
      const half = [
        [0, shaft],
        [length - head, shaft],
        [length - head, head / 2],
        [length, 0],
      ];
      pen.save();
      pen.translate(this.origin[0], this.origin[1]);
      pen.rotate(Math.atan2(y, x));
      pen.beginPath();
      for (const [along, aside] of half) pen.lineTo(along, aside);
      for (const [along, aside] of half.reverse()) pen.lineTo(along, -aside);
      pen.closePath();
      Object.assign(pen, { fillStyle: colours[k], strokeStyle: ink, lineWidth: 1.5 });
      pen.fill();
      pen.stroke();
      pen.restore();
    }
  }

  /**
   * From each tip, a dashed arrow against the gradient. Their lengths are in proportion.
   * @param {Pen} pen @param {Numbers} weights @param {Numbers} gradient @param {Theme} theme
   */
  drawPushes(pen, weights, gradient, { ink, size }) {
    const longest = this.longest(gradient);
    if (!gradient.some((slope) => Math.abs(slope) > 1e-6)) return; // it has arrived
    for (let k = 0; k * this.terms < weights.length; k++) {
      const [x, y] = this.vector(gradient, k).map((length) => (-3.6 * size * length) / longest);
      const [from, length] = [this.tip(weights, k), Math.hypot(x, y)];
      if (!(length > size)) continue;
      const to = [from[0] + x, from[1] + y];
      const [u, v] = [x, y].map((part) => (part / length) * size * 0.5);
      const head = [
        [to[0] - u - v * 0.7, to[1] - v + u * 0.7],
        to,
        [to[0] - u + v * 0.7, to[1] - v - u * 0.7],
      ];
      stroke(pen, [from, to], ink, size / 7, [size / 3, size / 5]);
      stroke(pen, head, ink, size / 7);
    }
  }
}
