import { clipTo, toPixels } from "./area.js";
import { Chart } from "./chart.js";
import { dot, stroke } from "./labels.js";
import { margins } from "./theme.js";

/** A slide's special figure: charts, side by side. If it has frames, the timeline's step picks one. */
export class FigureChart extends Chart {
  /** @override */
  zooms = false;
  /** @override */
  saves = false;

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    super(player, "figure");
  }

  get #source() {
    return /** @type {SpecialFigure} */ (this.player.scene.figure);
  }

  /** @override */
  signature() {
    return JSON.stringify([this.#source.data, this.#source.layout]);
  }

  /** @override */
  figure() {
    const [data, layout] = structuredClone([this.#source.data, this.#source.layout]);
    const { theme } = this.player;
    const { l, r } = margins(theme);
    if (this.#source.tight) layout.margin = { l: 2 * theme.size };
    const count = Object.keys(layout).filter((key) => key.startsWith("xaxis")).length;
    const gap = (this.#source.tight ? theme.size : l + r) / (this.width - l - r);
    const width = (1 + gap) / count;
    for (let i = 0; i < count; i++)
      layout[`xaxis${i ? i + 1 : ""}`].domain = [i * width, Math.min(1, (i + 1) * width - gap)];
    return { data, layout };
  }

  /** @override */
  get summary() {
    return this.#source.summary;
  }

  /** @override */
  get painters() {
    return this.#source.frames ? { above: this.#strokes } : {};
  }

  /** @param {Pen} pen */
  #strokes(pen) {
    const { moment, theme } = this.player;
    for (const { subplot, colour, lines } of this.#source.frames?.[moment.clock].strokes ?? []) {
      const area = this.area(subplot);
      pen.save();
      clipTo(pen, area);
      for (const line of lines) {
        const pixels = line.map(([x, y]) => toPixels(area, x, y));
        stroke(pen, pixels, colour, theme.size / 5);
        for (const pixel of subplot ? pixels : [])
          dot(pen, pixel, theme.size / 4.7, colour, colour);
      }
      pen.restore();
    }
  }
}
