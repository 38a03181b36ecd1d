import { toPixels } from "./area.js";
import { element } from "./dom.js";
import { widthOf } from "./fitting.js";
import { legible, letter, mixed, stroke } from "./labels.js";
import { BATCH_COLOUR, crosshair } from "./marks.js";
import { RunChart } from "./run_chart.js";
import { inkRamp, Thumbnail } from "./thumbnail.js";
import { restingAt } from "./timeline.js";
import { number } from "./words.js";

const GOLDEN = 0.618034; // its multiples spread evenly

/** Each class is a corner, and a sample sits at the corners' mean, weighted by its probabilities. */
export class WheelChart extends RunChart {
  /** @override */
  zooms = false;
  /** Where each drawn sample was last painted, as x, y, x, y, … */
  #pixels = new Float64Array();
  /** @type {{key: string, marks: ImageBitmap[]}} */
  #stamps = { key: "", marks: [] };

  get #samples() {
    return /** @type {import("./samples.js").Samples} */ (this.run.samples);
  }

  get #count() {
    const { wheel, labels, ids } = this.#samples;
    return wheel.withTest ? labels.length : ids.length;
  }

  /** Clockwise from the top; two classes stand left and right. */
  get #corners() {
    const { classes } = this.#samples;
    return Array.from({ length: classes }, (_, k) => {
      const angle = (classes === 2 ? Math.PI : Math.PI / 2) - (2 * Math.PI * k) / classes;
      return [Math.cos(angle), Math.sin(angle)];
    });
  }

  /** @override */
  get summary() {
    return this.player.scene.text.about_wheel.replace("{numbers}", () => this.caption);
  }

  /** @override */
  signature() {
    return JSON.stringify([this.run.scene.shortNames, this.player.runs.length]);
  }

  /** The corners' markers and names. @override */
  figure() {
    const { theme, scene, runs } = this.player;
    const [{ shortNames }, corners, { size }] = [this.run.scene, this.#corners, theme];
    const margin = { l: 0, r: 0, t: 0, b: runs.length > 1 ? 0 : 1.5 * size };
    const room = [this.width, this.height - margin.b];
    // A name stands above or below its corner, and must not run off the side.
    const ups = corners.length === 2 ? [0.55, -0.55] : corners.map(([, y]) => y);
    const [top, bottom] = [Math.max(...ups), Math.min(...ups)];
    const sideways = corners.map(([x], k) => {
      const name = widthOf(shortNames[k], size, theme) / 2;
      return (room[0] / 2 - size - Math.max(size / 2, name)) / Math.abs(x);
    });
    const radius = Math.max(10, Math.min((room[1] - 5.2 * size) / (top - bottom), ...sideways));
    const [across, up] = room.map((side) => side / 2 / radius);
    const out = 1 + size / radius;
    const data = corners.map(([x, y], k) => ({
      type: "scatter",
      mode: "markers+text",
      x: [corners.length === 2 ? x : out * x],
      y: [corners.length === 2 ? 0.5 + size / radius : out * y], // above the band
      text: [`<b>${element("span", "", shortNames[k]).innerHTML}</b>`],
      textposition: y < -0.01 ? "bottom center" : "top center",
      textfont: { color: legible(scene.colours[k], theme), size: 1.1 * size },
      marker: { color: scene.colours[k], symbol: this.#samples.wheel.symbols[k], size: 0.8 * size },
    }));
    const middle = (top + bottom) / 2;
    const xaxis = { visible: false, range: [-across, across] };
    const yaxis = { visible: false, range: [middle - up, middle + up] };
    return { data, layout: { margin, xaxis, yaxis, showlegend: false } };
  }

  /** @override */
  get painters() {
    return { below: this.#paint };
  }

  /** @param {Pen} pen */
  #paint(pen) {
    const { theme, moment, runs, scene } = this.player;
    const [area, corners, samples, count] = [
      this.area(),
      this.#corners,
      this.#samples,
      this.#count,
    ];
    const [centre, rim] = [toPixels(area, 0, 0), corners.map(([x, y]) => toPixels(area, x, y))];
    for (const corner of rim) stroke(pen, [centre, corner], "#8883", 1);
    stroke(pen, [...rim, rim[0]], "#888a", 1.5);
    if (rim.length === 2)
      stroke(pen, [toPixels(area, 0, -0.55), toPixels(area, 0, 0.55)], theme.ink, 1.5); // the border

    const { outputs, winners } = samples.judge(moment, count);
    const radius = Math.hypot(rim[0][0] - centre[0], rim[0][1] - centre[1]);
    const pixels = (this.#pixels = new Float64Array(2 * count));
    for (let i = 0, at = 0; i < count; i++) {
      let [x, y] = [0, 0];
      for (let k = 0; k < corners.length; k++, at++) {
        x += outputs[at] * corners[k][0];
        y += outputs[at] * corners[k][1];
      }
      const reach = radius / Math.max(1, Math.sqrt(x * x + y * y)); // scores know no bounds
      const spread = corners.length === 2 ? ((i * GOLDEN) % 1) - 0.5 : 0;
      pixels[2 * i] = centre[0] + x * reach;
      pixels[2 * i + 1] = centre[1] - y * reach + spread * radius;
    }

    const density = pen.getTransform().a;
    const marks = this.#marks(density, radius / Math.sqrt(count));
    /** @param {number} mark @param {number} i */
    const stamp = (mark, i) => {
      const half = marks[mark].width / 2;
      pen.drawImage(
        marks[mark],
        Math.round(density * pixels[2 * i]) - half,
        Math.round(density * pixels[2 * i + 1]) - half,
      );
    };
    const { classes, labels } = samples;
    pen.save();
    pen.resetTransform();
    // In a mixed order, or the last class would cover the others.
    for (let n = 0, i = 0; n < count; n++, i = (i + 7919) % count)
      stamp(labels[i] + (samples.isTest(i) ? classes : 0), i);
    for (let i = 0; i < count; i++)
      if (winners[i] >= 0 && winners[i] !== labels[i]) stamp(2 * classes, i);
    for (const place of this.run.batch(moment.clock)) stamp(2 * classes + 1, place);
    pen.restore();

    this.panel?.mark(pen);
    if (this.cursor) crosshair(pen, this.cursor, theme);
    if (runs.length > 1) return;
    const rule = this.run.scene.probabilities ? scene.text.wheel_key : scene.text.wheel_scores;
    const key = this.key.map(
      ({ name, hollow, colour }) => `${hollow ? "□" : colour === BATCH_COLOUR ? "◎" : "◯"} ${name}`,
    );
    const words = [rule, ...key].join("    ");
    const size =
      Math.min(0.9, this.width / widthOf(`${words}    `, 1.1 * theme.size, theme)) * theme.size;
    letter(
      pen,
      words,
      [this.width / 2, this.height - 0.7 * theme.size],
      theme.ink,
      theme,
      "center",
      size,
      400,
    );
  }

  /** Each class's marker, filled and then hollow, and the two rings. @param {number} density @param {number} room a sample */
  #marks(density, room) {
    const { theme, scene } = this.player;
    const size = theme.size * Math.min(0.85, Math.max(0.33, room / 11));
    const key = String([this.plotted, size, density, theme.ink, this.#samples.classes]);
    if (key === this.#stamps.key) return this.#stamps.marks;
    const half = Math.ceil(1.4 * size * density);
    /** @param {Path2D} shape @param {number} scale @param {string} fillStyle @param {string} strokeStyle @param {number} width */
    const made = (shape, scale, fillStyle, strokeStyle, width) => {
      const canvas = new OffscreenCanvas(2 * half, 2 * half);
      const ink = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
      ink.setTransform(density * scale, 0, 0, density * scale, half, half);
      Object.assign(ink, { fillStyle, strokeStyle, lineWidth: width / scale });
      ink.fill(shape);
      ink.stroke(shape);
      return canvas.transferToImageBitmap();
    };
    const round = new Path2D();
    round.arc(0, 0, 0.4 * theme.size, 0, 2 * Math.PI);
    const drawn = this.plotted ? this.plot.querySelectorAll(".scatterlayer .point") : [];
    const shapes = this.#corners.map((_, k) =>
      drawn[k] ? new Path2D(drawn[k].getAttribute("d")) : round,
    );
    const [scale, colours] = [size / (0.8 * theme.size), scene.colours];
    const marks = [
      ...shapes.map((shape, k) =>
        made(shape, scale, colours[k], mixed(colours[k], theme.ink, 0.55), 0.7),
      ),
      ...shapes.map((shape, k) => made(shape, 0.85 * scale, theme.paper, colours[k], size / 5)),
      made(round, 1.7 * scale, "#0000", theme.ink, Math.max(1.25, size / 7)),
      made(round, 2.2 * scale, "#0000", BATCH_COLOUR, theme.size / 5),
    ];
    this.#stamps = { key, marks };
    return marks;
  }

  /** @param {number} i */
  #pixel(i) {
    return [this.#pixels[2 * i], this.#pixels[2 * i + 1]];
  }

  /** @param {number[]} pixel @param {number} reach @param {number} count of the first samples */
  #nearest([x, y], reach, count) {
    let nearest = -1;
    for (let i = 0; i < count; i++) {
      const distance = Math.hypot(this.#pixels[2 * i] - x, this.#pixels[2 * i + 1] - y);
      if (distance < reach) [nearest, reach] = [i, distance];
    }
    return nearest;
  }

  /** @override @param {number} id */
  pixelOfPoint(id) {
    const place = this.#samples.ids.indexOf(id);
    return place < 0 ? undefined : this.#pixel(place);
  }

  /** @override @param {Cell} cell */
  pixelsOfCell({ test, truth, guess }) {
    const samples = this.#samples;
    const { winners } = samples.judge(this.player.moment, this.#count);
    const members = [...winners.keys()].filter(
      (i) => winners[i] === guess && samples.labels[i] === truth,
    );
    return members.filter((i) => samples.isTest(i) === test).map((i) => this.#pixel(i));
  }

  /** @override @param {number[]} pixel @param {boolean} touch */
  click(pixel, touch) {
    const { ids } = this.#samples;
    const i = this.#nearest(pixel, touch ? 20 : 10, ids.length);
    if (i >= 0) this.tellClick(ids[i]);
  }

  /** @override @param {number[]} pixel */
  illustration(pixel) {
    const [i, { wheel }] = [this.#nearest(pixel, 10, this.#count), this.#samples];
    if (i < 0 || !wheel.side) return null;
    return new Thumbnail(wheel.side).paint(
      this.#samples.row(i),
      inkRamp(wheel.range, this.player.theme),
    );
  }

  /** A sample's class and outputs, at the whole step. @override @param {number[]} pixel */
  describe(pixel) {
    const [i, samples, { scene, moment }] = [
      this.#nearest(pixel, 10, this.#count),
      this.#samples,
      this.player,
    ];
    if (i < 0) return [];
    const { classNames, outputNames } = this.run.scene;
    const outputs = this.run.outputs(samples.row(i), this.run.weightsAt(restingAt(moment.clock)));
    const { side, shortFeatures } = samples.wheel;
    const values = side
      ? []
      : shortFeatures.slice(0, 6).map((name, j) => ["", name, number(samples.row(i)[j], 3)]);
    return [
      [scene.colours[samples.labels[i]], scene.text.class, classNames[samples.labels[i]]],
      ...values,
      ...outputNames.map((name, k) => [scene.colours[k], name, number(outputs[k])]),
    ];
  }
}
