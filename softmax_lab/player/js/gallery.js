import { element, write } from "./dom.js";
import { legible } from "./labels.js";
import { sentence } from "./panel.js";
import { inkRamp, Thumbnail } from "./thumbnail.js";
import { restingAt } from "./timeline.js";
import { fill, number, percent } from "./words.js";

const PLACES = 10;

/** A row of samples as pictures: the most confident mistakes, or those of a cell of the matrix. */
export class Gallery {
  #title = sentence();
  #none = sentence("", "hint");
  #places;

  /** @param {import("./errors_panel.js").ErrorsPanel} panel @param {number} side */
  constructor(panel, side) {
    this.panel = panel;
    this.#places = Array.from({ length: PLACES }, () => {
      const [thumbnail, truth, guess] = [new Thumbnail(side), element("b"), element("b")];
      const root = element("button", "", thumbnail.canvas, element("small", "", truth, "→", guess));
      return { root, thumbnail, truth, guess };
    });
    const row = element("div", "lab-pictures", ...this.#places.map(({ root }) => root), this.#none);
    this.root = element("div", "lab-gallery", this.#title, row);
  }

  /** @param {Cell | null} cell */
  fill(cell) {
    const { run, part, player } = this.panel;
    const { scene, theme } = player;
    const samples = /** @type {import("./samples.js").Samples} */ (run.samples);
    const { labels, classes, wheel, ids } = samples;
    const { outputs, winners } = samples.judge(restingAt(player.moment.clock));
    const sureness = (/** @type {number} */ i) => outputs[i * classes + winners[i]];
    const belongs = (/** @type {number} */ i) =>
      cell
        ? samples.isTest(i) === cell.test && labels[i] === cell.truth && winners[i] === cell.guess
        : winners[i] >= 0 && winners[i] !== labels[i];
    const shown = [...winners.keys()].filter(belongs).sort((a, b) => sureness(b) - sureness(a));

    const { classNames, shortNames, probabilities } = run.scene;
    const title = cell
      ? fill(part.text.cell, { truth: shortNames[cell.truth], guess: shortNames[cell.guess] })
      : part.text.confident;
    write(this.#title, title + (wheel.all ? "" : part.text.of_drawn));
    write(this.#none, shown.length ? "" : part.text.none);
    this.#places.forEach(({ root, thumbnail, truth, guess }, place) => {
      const i = shown[place];
      root.hidden = i === undefined;
      if (root.hidden) return;
      thumbnail.paint(samples.row(i), inkRamp(wheel.range, theme));
      for (const [name, k] of /** @type {const} */ ([
        [truth, labels[i]],
        [guess, winners[i]],
      ])) {
        write(name, shortNames[k].slice(0, 3));
        name.style.color = legible(scene.colours[k], theme);
      }
      root.title = root.ariaLabel = fill(part.text.mistake, {
        set: samples.isTest(i) ? scene.text.test : scene.text.train,
        truth: classNames[labels[i]],
        guess: classNames[winners[i]],
        sureness: probabilities ? percent(sureness(i)) : number(sureness(i), 2),
      });
      root.disabled = samples.isTest(i) || !player.listened; // Point follows training samples
      root.onclick = () => this.panel.chart.tellClick(ids[i]);
    });
  }
}
