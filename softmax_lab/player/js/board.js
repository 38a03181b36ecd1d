import { Curves } from "./curves.js";
import { element, write } from "./dom.js";
import { ErrorsPanel } from "./errors_panel.js";
import { FigureChart } from "./figure.js";
import { Heatmaps } from "./heatmaps.js";
import { LandscapePanel } from "./landscape_panel.js";
import { MapChart } from "./map.js";
import { PadPanel } from "./pad_panel.js";
import { PointPanel } from "./point_panel.js";
import { SlicePanel } from "./slice_panel.js";
import { WeightPicturesPanel, WeightsChart } from "./weights_chart.js";
import { WeightsPanel } from "./weights_panel.js";
import { WheelChart } from "./wheel.js";

const PANELS = {
  point: PointPanel,
  slice: SlicePanel,
  weights: WeightsPanel,
  landscape: LandscapePanel,
  errors: ErrorsPanel,
  weight_pictures: WeightPicturesPanel,
  pad: PadPanel,
};

/** The charts and the panel that a Scene calls for. Those that stay keep their zoom. */
export class Board {
  /** @type {{chart: MapChart | WheelChart, root: HTMLElement, title: HTMLElement, numbers: HTMLElement, note: HTMLElement}[]} */
  #maps = [];
  /** @type {Heatmaps | null} */
  #heatmaps = null;
  /** @type {WeightsChart | null} */
  #weights = null;
  /** @type {FigureChart | null} */
  #figure = null;
  /** @type {import("./panel.js").Panel<any> | null} */
  panel = null;
  #row = element("div", "lab-maps");

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.curves = new Curves(player);
    const curves = element("div", "lab-curves", this.curves.options, this.curves.root);
    this.root = element("div", "lab-board", this.#row, curves);
  }

  get maps() {
    return this.#maps.map(({ chart }) => chart);
  }

  /** @returns {import("./chart.js").Chart[]} */
  get charts() {
    const others = [
      this.#maps.length ? this.curves : null,
      this.#heatmaps,
      this.#weights,
      this.#figure,
    ];
    return [
      ...this.maps,
      ...others.filter((chart) => chart !== null),
      ...(this.panel?.charts ?? []),
    ];
  }

  update() {
    const { player } = this;
    const { runs, heatmaps, figure, panel } = player.scene;
    this.#arrangeMaps(runs);
    if (runs.length) this.curves.update();
    const withHeatmaps = heatmaps && !panel;
    this.#heatmaps = this.#keep(this.#heatmaps, withHeatmaps && (() => new Heatmaps(player)));
    const withWeights = runs.length === 1 && runs[0].wheel && !panel;
    this.#weights = this.#keep(
      this.#weights,
      withWeights && (() => new WeightsChart(player, () => player.runs[0])),
    );
    this.#figure = this.#keep(this.#figure, figure && (() => new FigureChart(player)));
    if (panel && !(this.panel instanceof PANELS[panel.kind])) this.panel = this.#keep(this.panel);
    this.panel = this.#keep(this.panel, panel && (() => new PANELS[panel.kind](player)));
    this.panel?.update();
  }

  /**
   * Keep or make a part while there is a way to make it, and else remove it.
   * @template {{root: HTMLElement, remove: () => void}} Part
   * @param {Part | null} part @param {(() => Part) | null | false} [make]
   */
  #keep(part, make) {
    if (!make) return (part?.remove(), null);
    if (!part) this.root.append((part = make()).root);
    return part;
  }

  /** @param {RunScene[]} runs */
  #arrangeMaps(runs) {
    const kindOf = (/** @type {number} */ i) => (runs[i].wheel ? WheelChart : MapChart);
    const unfit = this.maps.findIndex((chart, i) => !(runs[i] && chart instanceof kindOf(i)));
    for (const { chart, root } of unfit < 0 ? [] : this.#maps.splice(unfit)) {
      chart.remove();
      root.remove();
    }
    while (this.#maps.length < runs.length) {
      const chart = new (kindOf(this.#maps.length))(this.player, this.#maps.length);
      const [title, numbers, note] = [element("b"), element("span"), element("small")];
      const caption = element("div", "lab-caption", title, numbers);
      const root = element(
        "div",
        chart instanceof WheelChart ? "lab-map lab-wheel" : "lab-map",
        caption,
        chart.root,
        note,
      );
      this.#maps.push({ chart, root, title, numbers, note });
      this.#row.append(root);
    }
    this.#maps.forEach(({ root, title, note }, i) => {
      title.textContent = title.title = runs[i].title;
      note.textContent = runs[i].note;
      root.style.setProperty("--run", runs[i].colour);
    });
  }

  paint() {
    const { runs, moment, scene } = this.player;
    for (const chart of this.charts) chart.paint();
    this.panel?.paint();
    if (runs.length < 2) return;
    this.#maps.forEach(({ numbers }, i) =>
      write(
        numbers,
        runs[i].caption(moment.clock, scene.text, !scene.panel && this.maps[i].width > 250),
      ),
    );
  }
}
