/** What all panels share: a title that names the shown step, and tables with a row a class. */

import { element, write } from "./dom.js";
import { count, fill } from "./words.js";

const READABLE = 80; // milliseconds between new digits during play

/** @template {PanelScene} Part */
export class Panel {
  #title = element("p", "lab-say lab-title");
  body = element("div", "lab-panel-body");
  root = element("section", "lab-panel", this.#title, this.body);
  /** @type {import("./chart.js").Chart[]} */
  charts = [];
  /** Whether a drag on the map is the panel's, and no zoom. */
  takesDrags = false;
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

  /** Its run's map or wheel. */
  get chart() {
    return this.player.board.maps[this.part.run];
  }

  /** For the panels that a wheel never has. */
  get map() {
    return /** @type {import("./map.js").MapChart} */ (this.chart);
  }

  get heading() {
    const { moment, scene } = this.player;
    const step = count(this.run.steps[this.run.snapshot(moment.clock)]);
    return fill(scene.text.at_step, { name: this.part.title, step });
  }

  /** Take in a new scene. What is built stays while `key` does, and so do its focus and scroll. */
  update() {
    const { part, run } = this;
    const key = JSON.stringify([part.title, part.text, run.scene.classNames, this.key()]);
    if (key !== this.#key) this.body.replaceChildren(...this.build());
    this.#key = key;
    this.rewrite();
  }

  /** Have the next frame write all the numbers again. */
  rewrite() {
    this.#written = { snapshot: -1, time: -Infinity };
    this.player.repaint();
  }

  /** A place for exact tables, which cost nothing until it is opened. */
  folded() {
    return Object.assign(element("details"), { ontoggle: () => this.rewrite() });
  }

  /** What `build` depends on, besides the words and the classes. @returns {unknown} */
  key() {
    return null;
  }

  /** @returns {Node[]} */
  build() {
    return [];
  }

  /** Bring what is not digits to a step. @param {number} _snapshot */
  move(_snapshot) {}

  /** Write the numbers of a whole step. @param {number} _snapshot */
  fill(_snapshot) {}

  /** Draw over its run's map what the panel is about. @param {Pen} _pen */
  mark(_pen) {}

  /** The mouse has gone down on its run's map. @param {number[]} _pixel */
  press(_pixel) {}

  /** The viewer has played, stepped or scrubbed. */
  timeMoved() {}

  /** The core's answer to a "weigh" event. @param {Weighed | null} _weighed */
  hear(_weighed) {}

  paint() {
    const { moment, timeline } = this.player;
    const [snapshot, time] = [this.run.snapshot(moment.clock), performance.now()];
    const tooSoon = timeline.playing && time - this.#written.time < READABLE;
    if (snapshot === this.#written.snapshot) return;
    this.move(snapshot);
    if (tooSoon) return;
    this.#written = { snapshot, time };
    write(this.#title, this.heading);
    this.fill(snapshot);
  }

  remove() {
    for (const chart of this.charts) chart.remove();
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
