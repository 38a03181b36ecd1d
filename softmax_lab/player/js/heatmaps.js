import { toValues } from "./area.js";
import { Chart } from "./chart.js";
import { channels } from "./dom.js";
import { Bitmap } from "./field.js";
import { fittingSize } from "./fitting.js";
import { strokeBorders } from "./marks.js";

/** One small map a class, showing the same part of the plane as the large one. */
export class Heatmaps extends Chart {
  /** @override */
  zooms = false;
  #bitmap = new Bitmap(1);

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    super(player, "heatmaps");
  }

  get map() {
    return /** @type {import("./map.js").MapChart} */ (this.player.board.maps[0]);
  }

  /** The large map's height over its width. */
  get #shape() {
    const { width, height } = this.map.ready ? this.map.area() : { width: 1, height: 1 };
    return height / width;
  }

  /** @override */
  signature() {
    return JSON.stringify([this.player.scene.heatmaps, this.#shape]);
  }

  /** @override */
  figure() {
    const { data, layout } = structuredClone(/** @type {Figure} */ (this.player.scene.heatmaps));
    const { width, height } = this;
    const size = this.player.theme.size * (data.length > 4 ? 0.8 : 1);
    const [gap, above, below] = [1.2 * size, 1.6 * size, 2.3 * size];
    // Of all grids, take the one with the largest maps.
    const grids = data.map((_, i) => {
      const [columns, rows] = [i + 1, Math.ceil(data.length / (i + 1))];
      const side = Math.min(width / columns - gap, (height / rows - above - below) / this.#shape);
      return { columns, rows, side };
    });
    const { columns, rows, side: room } = grids.reduce((a, b) => (b.side > a.side ? b : a));
    const side = Math.max(room, 8);
    data.forEach((trace, k) => {
      const x = ((k % columns) + 0.5) / columns;
      const spare = (height / rows - above - side * this.#shape - below) / 2;
      const top = 1 - Math.floor(k / columns) / rows - (above + Math.max(0, spare)) / height;
      const bottom = top - (side * this.#shape) / height;
      layout[`xaxis${k ? k + 1 : ""}`].domain = [x - side / width / 2, x + side / width / 2];
      layout[`yaxis${k ? k + 1 : ""}`].domain = [Math.max(0, bottom), top];
      const place = { x, xref: "paper", yref: "paper", xanchor: "center" };
      const title = layout.annotations[k];
      const font = { size: fittingSize(title.text, width / columns - 4, size, this.player.theme) };
      Object.assign(title, place, { y: top, yanchor: "bottom", font });
      const bar = { y: bottom, yanchor: "top", len: side / width, thickness: size / 2 };
      Object.assign(trace.colorbar, place, bar, {
        xpad: 0,
        ypad: 3,
        tickfont: { size: 0.85 * size },
      });
      trace.colorscale[0][1] = this.player.theme.paper;
    });
    return { data, layout: { ...layout, margin: { l: 0, r: 0, t: 0, b: 0 } } };
  }

  /** @override */
  get painters() {
    return { below: this.#colours };
  }

  /** @param {Pen} pen */
  #colours(pen) {
    const { theme, scene } = this.player;
    const { field, segments } = this.map;
    if (field.classes !== this.shown.data.length) return; // the large map has yet to catch up
    Object.assign(pen, { strokeStyle: theme.ink, lineWidth: 0.7 });
    const { straight } = this.map.scorer;
    if (this.#bitmap.image.width !== field.kept) this.#bitmap = new Bitmap(field.kept || 1);
    this.shown.data.forEach((_, k) => {
      const area = this.area(k);
      field.heatmap(k, this.#bitmap, channels(scene.colours[k]), channels(theme.paper));
      pen.drawImage(this.#bitmap.finish(), area.left, area.top, area.width, area.height);
      if (straight) strokeBorders(pen, area, segments); // curves are too many pieces
    });
  }

  /** @override @param {number[]} pixel */
  describe(pixel) {
    const { x, y } = this.map.area();
    const spots = this.shown.data.map((_, k) => toValues({ ...this.area(k), x, y }, pixel));
    return this.map.describeSpot(spots.find(Boolean) ?? null);
  }
}
