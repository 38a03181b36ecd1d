/** What all panels share: a title that names the shown step, and tables with a row a class. */

import { element, write } from "./dom.js";
import { count, fill } from "./words.js";

/** @typedef {import("./map.js").MapChart} MapChart */

const READABLE = 80; // milliseconds between new digits during play

/** @template {PanelScene} Part */
export class Panel {
  #title = element("p", "lab-say lab-title");
  body = element("div", "lab-panel-body");
  root = element("section", "lab-panel", this.#title, this.body);
  #key = "";
  #written = { snapshot: -1, time: 0 };

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.body.tabIndex = 0; // it may scroll
  }

  get part() {
    return /** @type {Part} */ (/** @type {unknown} */ (this.player.scene.panel));
  }

  get run() {
    return this.player.runs[this.part.run];
  }

  /** Take in a new scene. What is built stays while `key` does, and so do its focus and scroll. */
  update() {
    const { part, run } = this;
    const key = JSON.stringify([part.title, part.text, run.scene.classNames, this.key()]);
    if (key !== this.#key) this.body.replaceChildren(...this.build());
    this.#key = key;
    this.#written = { snapshot: -1, time: -Infinity };
  }

  /** What `build` depends on, besides the words and the classes. @returns {unknown} */
  key() {
    return null;
  }

  /** @returns {Node[]} */
  build() {
    return [];
  }

  /** Write the numbers of a whole step. @param {number} _snapshot */
  fill(_snapshot) {}

  /** Draw over a map what the panel is about. @param {Pen} _pen @param {MapChart} _map */
  mark(_pen, _map) {}

  paint() {
    const { moment, timeline, scene } = this.player;
    const [snapshot, time] = [this.run.snapshot(moment.clock), performance.now()];
    const tooSoon = timeline.playing && time - this.#written.time < READABLE;
    if (snapshot === this.#written.snapshot || tooSoon) return;
    this.#written = { snapshot, time };
    const step = count(this.run.steps[snapshot]);
    write(this.#title, fill(scene.text.at_step, { name: this.part.title, step }));
    this.fill(snapshot);
  }

  remove() {
    this.root.remove();
  }

  /**
   * A table whose rows each belong to a class, with empty cells to fill.
   * @param {string[]} header @param {number[]} classes of its rows @param {number} [bold] a class
   */
  table(header, classes, bold) {
    const { classNames, shortNames } = this.run.scene;
    const cells = classes.map(() => header.slice(1).map(() => element("td")));
    const rows = classes.map((k, i) => {
      const name = element("td", "lab-class", classes[i - 1] === k ? "" : shortNames[k]);
      name.title = classNames[k];
      name.style.borderLeftColor = this.player.scene.colours[k];
      return element("tr", k === bold ? "lab-bold" : "", name, ...cells[i]);
    });
    const head = element("tr", "", ...header.map((text) => element("th", "", text)));
    const table = element("table", "", element("thead", "", head), element("tbody", "", ...rows));
    return {
      root: element("div", "lab-table", table),
      head,
      cells,
      /** @param {(row: number) => string[]} texts */
      fill: (texts) =>
        cells.forEach((row, i) => texts(i).forEach((text, j) => write(row[j], text))),
    };
  }
}

export const sentence = (text = "", kind = "plain") => element("p", `lab-say lab-${kind}`, text);
