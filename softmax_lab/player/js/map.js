import { clipTo, toPixels, toValues } from "./area.js";
import { argmax } from "./arrays.js";
import { Arrows } from "./arrows.js";
import { borders } from "./borders.js";
import { channels } from "./dom.js";
import { Field } from "./field.js";
import { fitLayout } from "./fitting.js";
import { mixed } from "./labels.js";
import {
  BATCH_COLOUR,
  crosshair,
  dashBorders,
  standIns,
  rings,
  strokeBorders,
  wrongPoints,
} from "./marks.js";
import { Scorer } from "./model.js";
import { RunChart } from "./run_chart.js";
import { restingAt } from "./timeline.js";
import { number } from "./words.js";

const CELLS = 300;
const RACE_CELLS = 180; // these maps are half the size

/** One run's probability map. */
export class MapChart extends RunChart {
  field = new Field(1, 1);
  /** @type {number[]} */
  segments = [];
  /** @type {{key: string, run: import("./run.js").Run, arrows: Arrows} | undefined} */
  #arrows;
  /** @type {{key: string, layout: Figure["layout"]} | undefined} */
  #axes;

  /** @param {import("./player.js").Player} player @param {number} index of its run */
  constructor(player, index) {
    super(player, index);
    this.root.addEventListener("pointerdown", (event) => {
      const onToolbar = /** @type {Element} */ (event.target).closest(".modebar");
      if (event.pointerType === "mouse" && !event.button && !onToolbar)
        this.panel?.press(this.pixelOf(event));
    });
  }

  /** @override */
  get drags() {
    return !this.panel?.takesDrags;
  }

  get arrows() {
    const { panel } = this.player.scene;
    const held =
      panel?.kind === "weights" && panel.run === this.index
        ? (panel.hand?.weights ?? [])
        : undefined;
    const key = JSON.stringify([this.area(), held]);
    if (this.#arrows?.key !== key || this.#arrows.run !== this.run)
      this.#arrows = { key, run: this.run, arrows: new Arrows(this.area(), this.run, held) };
    return this.#arrows.arrows;
  }

  get scorer() {
    return new Scorer(this.run.scene.model, this.run.weightsAt(this.player.moment));
  }

  /** Crowded maps get smaller points. */
  get pointSize() {
    const room = Math.sqrt(
      (this.width * this.height) / (this.run.points.length + this.run.testPoints.length),
    );
    return this.player.theme.size * Math.min(0.9, Math.max(0.33, room / 48));
  }

  /** @override */
  signature() {
    const { map, testPoints, dataKey } = this.run.scene;
    const { drawing, runs } = this.player.scene;
    return JSON.stringify([map, testPoints, dataKey, this.key, drawing, runs.length, this.drags]);
  }

  /** @override */
  zoomKey() {
    return this.run.scene.dataKey;
  }

  /** @override */
  figure() {
    const { scene } = this.run;
    const { drawing } = this.player.scene;
    const map = /** @type {Figure} */ (scene.map);
    const { data, layout } = structuredClone(map);
    // A point drawn near the edge must not move the map from under the pointer.
    if (!drawing || this.#axes?.key !== scene.dataKey)
      this.#axes = { key: scene.dataKey, layout: map.layout };
    for (const axis of ["xaxis", "yaxis"]) layout[axis].range = [...this.#axes.layout[axis].range];
    this.applyZoom(layout);
    const { ink, paper } = this.player.theme;
    const hollow = structuredClone(scene.testPoints);
    for (const trace of [...data, ...hollow]) {
      const solid = ["circle", "square", "pentagon"].includes(trace.marker.symbol);
      trace.marker.size = this.pointSize * (solid ? 1 : 1.2); // so that all shapes weigh the same
      // A rim nearer the ink parts a point from the ground of its own colour.
      const color = mixed(trace.marker.color, ink, 0.55);
      trace.marker.line = { width: Math.min(1.1, this.pointSize / 9), color };
    }
    for (const trace of hollow) {
      const { marker } = Object.assign(trace, { showlegend: false });
      Object.assign(marker, {
        color: paper,
        line: { color: marker.color, width: this.pointSize / 5 },
      });
      marker.size *= 0.85;
    }
    data.push(...hollow);

    for (const { name, colour, dash, hollow } of this.key) {
      const look = dash
        ? {
            mode: "lines",
            line: { color: colour, width: 2, dash: dash.map((d) => `${d}px`).join() },
          }
        : {
            mode: "markers",
            marker: { symbol: hollow ? "square-open" : "circle-open", color: colour },
          };
      data.push({ type: "scatter", name, x: [null], y: [null], ...look });
    }
    const names = [...scene.shortNames, ...this.key.map(({ name }) => name)];
    fitLayout(layout, this, names, this.player.runs.length > 1);
    return { data, layout };
  }

  /** @override @returns {Mark[]} */
  get key() {
    const { ink } = this.player.theme;
    return [
      ...super.key,
      ...this.run.references.map(({ name, dash }) => ({ name, colour: ink, dash })),
    ];
  }

  /** @override @param {number} id */
  pixelOfPoint(id) {
    const drawn = this.run.points.find((point) => point.id === id);
    return drawn && toPixels(this.area(), drawn.x, drawn.y);
  }

  /** @override @param {Cell} cell */
  pixelsOfCell({ test, truth, guess }) {
    const [{ scorer, run }, area] = [this, this.area()];
    const members = (test ? run.testPoints : run.points).filter(
      ({ label }) => label === truth && !scorer.neutral,
    );
    return members
      .filter(({ x, y }) => argmax(scorer.moveTo(y).at(x)) === guess)
      .map(({ x, y }) => toPixels(area, x, y));
  }

  /** @override */
  get painters() {
    const { arrows, panel } = this.player.scene;
    const marked = this.#crowded || this.run.batches || arrows || panel || this.cursor;
    return { below: this.#colours, above: marked ? this.#marks : undefined };
  }

  /** Whether the points would hide the borders. */
  get #crowded() {
    return this.run.points.length * this.pointSize ** 2 > (this.width * this.height) / 8;
  }

  get #ringRadius() {
    return 0.62 * this.pointSize + 1.5;
  }

  /** @param {Pen} pen @param {boolean} forPicture */
  #colours(pen, forPicture) {
    const { run, scorer } = this;
    const { theme, scene } = this.player;
    const area = this.area();
    const fineness = forPicture ? 2 : this.player.strained ? 0.5 : 1;
    const cells = (scene.runs.length > 1 ? RACE_CELLS : CELLS) * fineness;
    if (this.field.cells !== cells || this.field.classes !== scorer.classes) {
      this.field = new Field(cells, scorer.classes);
      this.root.dataset.cells = String(cells);
    }
    const [colours, paper] = [scene.colours.map(channels), channels(theme.paper)];
    const image = this.field.paint(scorer, run.scene.probabilities, area, colours, paper);
    pen.drawImage(image, area.left, area.top, area.width, area.height);

    clipTo(pen, area);
    this.segments = borders(scorer, area);
    if (!this.#crowded) this.#mistakes(pen, area);
    if (!this.plotted) {
      const traces = [...this.plot.querySelectorAll(".scatterlayer .trace")];
      const shapes = traces.map((trace) => trace.querySelector(".point")?.getAttribute("d"));
      standIns(pen, area, run.points, shapes, this.pointSize / 2, scene.colours);
    }
  }

  /** The borders, and the points on their wrong side. @param {Pen} pen @param {Area} area */
  #mistakes(pen, area) {
    const { run } = this;
    const { theme, scene } = this.player;
    const [wrong, radius] = [wrongPoints(run, this.scorer), this.#ringRadius];
    pen.globalAlpha = scene.panel?.kind === "weights" ? 0.4 : 1; // the arrows matter more
    rings(pen, area, wrong, radius, Math.max(1.25, radius / 4.5), theme.ink);
    pen.globalAlpha = 1;
    if (this.#crowded) {
      Object.assign(pen, { strokeStyle: theme.paper, lineWidth: theme.size / 3 });
      strokeBorders(pen, area, this.segments);
    }
    Object.assign(pen, { strokeStyle: theme.ink, lineWidth: theme.size / 7 });
    strokeBorders(pen, area, this.segments);
    for (const { model, weights, dash } of run.references) {
      dashBorders(pen, area, borders(new Scorer(model ?? run.scene.model, weights), area), dash);
    }
  }

  /** What must not be lost under a crowd of points. @param {Pen} pen */
  #marks(pen) {
    const { run, player } = this;
    const { theme, scene, moment } = player;
    const area = this.area();
    const thickness = theme.size / 5;
    clipTo(pen, area);
    if (this.#crowded) this.#mistakes(pen, area);
    rings(
      pen,
      area,
      run.batch(moment.clock).map((place) => run.points[place]),
      this.#ringRadius + thickness,
      thickness,
      BATCH_COLOUR,
    );
    if (scene.arrows) this.arrows.draw(pen, run.weightsAt(moment), scene.colours, theme);
    this.panel?.mark(pen);
    if (this.cursor) crosshair(pen, this.cursor, theme);
  }

  /** @override @param {number[]} pixel */
  describe(pixel) {
    const spot = toValues(this.area(), pixel);
    const { classNames, shortNames } = this.run.scene;
    if (spot || String(classNames) === String(shortNames)) return this.describeSpot(spot);
    return classNames.map((name, k) => [this.player.scene.colours[k], name, ""]); // on the legend
  }

  /** Every class's probability at a spot, at the whole step. @param {number[] | null} spot */
  describeSpot(spot) {
    if (!spot) return [];
    const { model, outputNames } = this.run.scene;
    const weights = this.run.weightsAt(restingAt(this.player.moment.clock));
    const outputs = this.run.outputs(spot, weights);
    const features = model.powers.some(([, up]) => up > 0) ? spot : spot.slice(0, 1);
    return [
      ["", "x", `(${features.map((value) => number(value, 3)).join(", ")})`],
      ...outputNames.map((name, k) => [this.player.scene.colours[k], name, number(outputs[k])]),
    ];
  }

  /** Without digits finer than a pixel, which would only lengthen the link. @param {number[]} pixel */
  spotAt(pixel) {
    const area = this.area();
    const sizes = [(area.x[1] - area.x[0]) / area.width, (area.y[1] - area.y[0]) / area.height];
    return toValues(area, pixel)?.map((value, i) => {
      const power = Math.floor(Math.log10(sizes[i]));
      return Number(`${Math.round(value / 10 ** power)}e${power}`);
    });
  }

  /** @override @param {number[]} pixel @param {boolean} touch */
  click(pixel, touch) {
    const [area, spot] = [this.area(), this.spotAt(pixel)];
    if (!spot) return;
    /** @type {number | null} */
    let point = null;
    let reach = touch ? 20 : this.pointSize / 2 + 4;
    for (const { x, y, id } of this.run.points) {
      const [left, top] = toPixels(area, x, y);
      const distance = Math.hypot(left - pixel[0], top - pixel[1]);
      if (distance < reach) [point, reach] = [id, distance];
    }
    const { panel } = this.player.scene;
    this.tellClick(point, spot, (panel?.kind === "point" && panel.sample?.label) || 0);
  }
}
