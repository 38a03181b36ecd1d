/** A point's way through the model as bars, for each class: x → z → exp → P → loss → push. */

import { element, write } from "./dom.js";
import { legible } from "./labels.js";
import { inkRamp, signRamp, Thumbnail } from "./thumbnail.js";
import { subscripted } from "./words.js";

/** @typedef {(Node | string)[]} Markup */
/** @typedef {{name: string, formula: Markup, symbol?: (k: string) => Markup, signed?: boolean}} Stage */
/** @typedef {{values: Numbers, full: number}} Bars NaN leaves a cell empty; `full` fills one */

export const italic = (/** @type {string} */ letter, index = "") =>
  element("span", "", element("i", "", letter), element("sub", "", index));
export const power = (/** @type {Markup} */ ...exponent) =>
  element("span", "", element("i", "", "e"), element("sup", "", ...exponent));

/** A cell has room for about five digits. @param {number} value @param {number} decimals */
function brief(value, decimals) {
  const size = Math.abs(value);
  const places = Math.max(0, decimals - Math.max(0, Math.floor(Math.log10(size))));
  const text =
    size < 1e4 ? value.toFixed(places).replace(/^-(?=[0.]*$)/, "") : value.toExponential(0);
  return text.replace("-", "−");
}

/** @param {Stage} stage */
const heading = ({ name, formula }) =>
  element("div", "lab-stage", element("small", "", name), element("span", "", ...formula));

/** A column a stage, and a row a class. */
export class Flow {
  /** @param {Stage[]} stages @param {import("./point_panel.js").PointPanel} panel @param {Sample} sample */
  constructor(stages, panel, sample) {
    const { player, run } = (this.panel = panel);
    const { shortNames, classNames } = run.scene;
    this.sample = sample;
    this.cells = stages.map(({ symbol, signed }) =>
      shortNames.map((_, k) => {
        const [bar, value] = [element("div", "lab-bar"), element("b")];
        const name = element("span", "lab-symbol", ...(symbol?.(panel.indexOf(k)) ?? []));
        name.style.color = legible(player.scene.colours[k], player.theme);
        bar.style.background = player.scene.colours[k];
        const kind = `lab-cell${signed ? " lab-signed" : ""}${k === sample.label ? " lab-true" : ""}`;
        const root = element(
          "div",
          kind,
          element("div", "", name, value),
          element("div", "lab-track", bar),
        );
        root.title = classNames[k];
        return { root, bar, value };
      }),
    );
    this.headings = stages.map(heading);
    this.root = element("div", "lab-flow");
    this.root.style.setProperty("--stages", String(stages.length));
    this.root.style.setProperty("--classes", String(shortNames.length));
  }

  arrange() {
    const { run, part } = this.panel;
    const { x, terms, values } = this.sample;
    const shown = run.scene.wheel
      ? [subscripted("x", 1), "⋮", subscripted("x", x.length)]
      : terms.map((term, j) => (term === "1" ? term : `${term} = ${brief(values[j], 2)}`));
    const input = element("div", "lab-input", ...shown.map((line) => element("div", "", line)));
    const rows = run.scene.classNames.flatMap((_, k) => this.cells.map((column) => column[k].root));
    this.root.append(
      heading({ name: part.text.input, formula: [italic("x")] }),
      ...this.headings,
      input,
      ...rows,
    );
    this.root.classList.toggle("lab-many", run.scene.classNames.length > 5);
    return this;
  }

  /** @param {Bars[]} columns @param {Numbers} _weights */
  move(columns, _weights) {
    columns.forEach(({ values, full }, i) =>
      this.cells[i].forEach(({ bar }, k) => {
        bar.style.transform = `scaleX(${Math.max(-1, Math.min(1, values[k] / full)) || 0})`;
      }),
    );
  }

  /** @param {Bars[]} columns @param {number} decimals */
  fill(columns, decimals) {
    columns.forEach(({ values }, i) =>
      this.cells[i].forEach(({ root, value }, k) => {
        const empty = Number.isNaN(values[k]);
        root.style.visibility = empty ? "hidden" : "";
        write(value, empty ? "" : brief(values[k], decimals));
      }),
    );
  }
}

/** For a picture: a column a class, headed by its weights and by their products with the pixels. */
export class PictureFlow extends Flow {
  /** @type {Thumbnail[][]} */
  #pictures = [];

  /** @override */
  arrange() {
    const { run, part, player } = this.panel;
    const { side, range } = /** @type {Wheel} */ (run.scene.wheel);
    const names = run.scene.shortNames.map((name, k) => {
      const made = element("b", "lab-symbol", name);
      made.style.color = legible(player.scene.colours[k], player.theme);
      return made;
    });
    this.#pictures = [0, 1].map(() => names.map(() => new Thumbnail(side)));
    const [weights, products] = this.#pictures.map((row) => row.map(({ canvas }) => canvas));
    const picture = new Thumbnail(side).paint(this.sample.x, inkRamp(range, player.theme));
    const times = element("div", "lab-times", picture, "×", italic("w"));
    times.title = part.text.weights_name;
    this.root.append(
      ...[element("span"), ...names, times, ...weights],
      ...[heading({ name: `= ${part.text.product}`, formula: ["Σ ↓"] }), ...products],
      ...this.cells.flatMap((row, i) => [this.headings[i], ...row.map(({ root }) => root)]),
    );
    this.root.classList.add("lab-across");
    return this;
  }

  /** @override @param {Bars[]} columns @param {Numbers} weights */
  move(columns, weights) {
    super.move(columns, weights);
    const [{ run, player }, { values }] = [this.panel, this.sample];
    const largest = Math.max(...values.slice(0, this.sample.x.length).map(Math.abs)) || 1;
    const [plain, product] = [1, largest].map((times) =>
      signRamp(times * run.fullWeight, player.theme),
    );
    this.#pictures[0].forEach((thumbnail, k) => {
      const own = weights.slice(k * values.length, (k + 1) * values.length);
      thumbnail.paint(own, plain);
      this.#pictures[1][k].paint(
        values.map((value, j) => value * own[j]),
        product,
      );
    });
  }

  /** @override @param {Bars[]} columns */
  fill(columns) {
    super.fill(columns, 2);
  }
}
