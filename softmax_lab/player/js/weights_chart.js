import { Chart } from "./chart.js";
import { fittingSize, widthOf } from "./fitting.js";
import { legible, letter, stroke } from "./labels.js";
import { Panel, sentence } from "./panel.js";
import { signRamp, Thumbnail } from "./thumbnail.js";
import { restingAt } from "./timeline.js";
import { count, fill, number } from "./words.js";

/** @typedef {{left: number, top: number, width: number, height: number, k: number, j?: number}} Box */

/** The weights of three features or more: a picture a class, or bars by column. */
export class WeightsChart extends Chart {
  /** @override */
  zooms = false;
  /** @type {Box[]} */
  #boxes = [];
  #thumbnail = new Thumbnail(1);

  /** @param {import("./player.js").Player} player @param {() => import("./run.js").Run} runOf */
  constructor(player, runOf) {
    super(player, "heatmaps");
    this.runOf = runOf;
  }

  /** @override */
  get summary() {
    return fill(this.player.scene.text.about_weights, { numbers: this.caption });
  }

  /** All of it moves, so plotly gives only the toolbar and the pictures. @override */
  figure() {
    const hidden = () => ({ visible: false });
    const margin = { l: 0, r: 0, t: 0, b: 0 };
    return {
      data: [{ type: "scatter", x: [], y: [] }],
      layout: { margin, xaxis: hidden(), yaxis: hidden() },
    };
  }

  /** @override */
  get painters() {
    return { below: this.runOf().scene.wheel?.side ? this.#pictures : this.#bars };
  }

  /** @param {Pen} pen */
  #pictures(pen) {
    const [run, { theme, scene, moment }] = [this.runOf(), this.player];
    const { side, units } = /** @type {Wheel} */ (run.scene.wheel);
    const [{ shortNames }, { size }, weights] = [run.scene, theme, run.weightsAt(moment)];
    const [classes, room] = [shortNames.length, this.height - 1.9 * size];
    // Of all grids, take the one with the largest squares.
    const { columns, rows, length } = shortNames
      .map((_, i) => {
        const [columns, rows] = [i + 1, Math.ceil(classes / (i + 1))];
        return {
          columns,
          rows,
          length: Math.min(this.width / columns - size / 2, room / rows - 1.4 * size),
        };
      })
      .reduce((a, b) => (b.length > a.length + 1 ? b : a));
    if (this.#thumbnail.canvas.width !== side) this.#thumbnail = new Thumbnail(side);
    const ramp = signRamp(run.fullWeight, theme);
    const top = (room - rows * (length + 1.4 * size)) / 2;
    pen.imageSmoothingEnabled = false;
    Object.assign(pen, { strokeStyle: "#8888", lineWidth: 1 });
    this.#boxes = shortNames.map((name, k) => {
      const middle = this.width / 2 + ((k % columns) - (columns - 1) / 2) * (length + size / 2);
      const box = {
        left: middle - length / 2,
        top: top + Math.floor(k / columns) * (length + 1.4 * size) + 1.3 * size,
        width: length,
        height: length,
        k,
      };
      const picture = this.#thumbnail.paint(weights.subarray((k * run.size) / classes), ramp);
      pen.drawImage(picture, box.left, box.top, length, length);
      pen.strokeRect(box.left, box.top, length, length);
      const fitting = fittingSize(name, length, size, theme);
      letter(
        pen,
        name,
        [middle, box.top - 0.6 * size],
        legible(scene.colours[k], theme),
        theme,
        "center",
        fitting,
      );
      return box;
    });

    const [small, y, full] = [0.9 * size, this.height - size, run.fullWeight];
    const [low, high] = [`${units}:  ≤ −${full}`, `≥ ${full}`];
    const [before, after] = [low, high].map((text) => widthOf(text, small, theme) + size / 3);
    const bar = Math.max(size, Math.min(8 * size, this.width - before - after));
    const left = (this.width - bar + before - after) / 2;
    const scale = new Thumbnail(41, 1).paint(
      Array.from({ length: 41 }, (_, i) => (i / 20 - 1) * full),
      ramp,
    );
    pen.drawImage(scale, left, y - size / 3, bar, size / 1.5);
    letter(pen, low, [left - size / 3, y], theme.ink, theme, "right", small, 400);
    letter(pen, high, [left + bar + size / 3, y], theme.ink, theme, "left", small, 400);
  }

  /** As many columns as fit: those whose weights end largest, in the table's order. @param {Pen} pen */
  #bars(pen) {
    const [run, { theme, scene, moment }] = [this.runOf(), this.player];
    const { shortFeatures, units } = /** @type {Wheel} */ (run.scene.wheel);
    const [{ shortNames }, weights] = [run.scene, run.weightsAt(moment)];
    const [size, terms] = [0.9 * theme.size, run.size / shortNames.length];
    const [end, room] = [run.kept(run.steps.length - 1), this.height - 3.4 * size];
    const sizeOf = (/** @type {number} */ j) =>
      Math.max(...shortNames.map((_, k) => Math.abs(end[k * terms + j])));
    const sizes = shortFeatures.map((_, j) => sizeOf(j));
    const ranked = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]);
    const shown = ranked.slice(0, Math.max(1, Math.floor(room / size))).sort((a, b) => a - b);
    const height = Math.min(2.4 * size, room / shown.length);
    const names = Math.max(...shown.map((j) => widthOf(shortFeatures[j], size, theme))) + size;
    const width = (this.width - names) / shortNames.length;

    this.#boxes = shortNames.flatMap((name, k) => {
      const middle = names + (k + 0.5) * width;
      const fitting = fittingSize(name, 0.9 * width, theme.size, theme);
      letter(
        pen,
        name,
        [middle, 0.8 * size],
        legible(scene.colours[k], theme),
        theme,
        "center",
        fitting,
      );
      const boxes = shown.map((j, row) => {
        const box = {
          left: middle - 0.47 * width,
          top: 1.7 * size + row * height,
          width: 0.94 * width,
          height,
          k,
          j,
        };
        pen.fillStyle = "#8882";
        pen.fillRect(box.left, box.top + 0.12 * height, box.width, 0.76 * height);
        pen.fillStyle = scene.colours[k];
        const length = Math.max(-1, Math.min(1, weights[k * terms + j] / run.fullWeight));
        pen.fillRect(middle, box.top + 0.12 * height, (length * box.width) / 2, 0.76 * height);
        if (!k)
          letter(
            pen,
            shortFeatures[j],
            [names - size / 4, box.top + height / 2],
            theme.ink,
            theme,
            "right",
            size,
            400,
          );
        return box;
      });
      stroke(
        pen,
        [
          [middle, 1.7 * size],
          [middle, 1.7 * size + shown.length * height],
        ],
        theme.ink,
        1,
      );
      return boxes;
    });
    const some = fill(scene.text.largest, {
      shown: count(shown.length),
      columns: count(sizes.length),
    });
    const note = `${fill(scene.text.bars, { full: String(run.fullWeight), units })} ${shown.length < sizes.length ? some : ""}`;
    const place = [this.width / 2, 2.6 * size + shown.length * height];
    letter(
      pen,
      note,
      place,
      theme.ink,
      theme,
      "center",
      fittingSize(note, this.width, size, theme),
      400,
    );
  }

  /** The weight under the pointer, at the whole step. @override @param {number[]} pixel */
  describe([x, y]) {
    const [run, { scene, moment }] = [this.runOf(), this.player];
    const box = this.#boxes.find(
      ({ left, top, width, height }) =>
        x >= left && x < left + width && y >= top && y < top + height,
    );
    if (!box) return [];
    const { side, featureNames } = /** @type {Wheel} */ (run.scene.wheel);
    const [column, row] = [(x - box.left) / box.width, (y - box.top) / box.height].map((share) =>
      Math.floor(share * side),
    );
    const j = box.j ?? row * side + column;
    const name =
      featureNames[j] ?? fill(scene.text.pixel, { row: count(row + 1), column: count(column + 1) });
    const weight = run.weightsAt(restingAt(moment.clock))[
      (box.k * run.size) / run.scene.classNames.length + j
    ];
    return [[scene.colours[box.k], `${run.scene.classNames[box.k]} · ${name}`, number(weight)]];
  }
}

/** The same, with more room, and for any run of a race. @extends {Panel<PanelScene>} */
export class WeightPicturesPanel extends Panel {
  /** @override */
  charts = [new WeightsChart(this.player, () => this.run)];

  /** @override */
  key() {
    return this.run.scene.wheel?.side;
  }

  /** @override */
  build() {
    const { text } = this.part;
    return [
      sentence(this.run.scene.wheel?.side ? text.pictures : text.bars, "hint"),
      this.charts[0].root,
    ];
  }
}
