/** A point's way through the model as bars, one row a class: x → z → exp → P → loss → push. */

import { element, write } from "./dom.js";
import { legible } from "./labels.js";
import { number } from "./words.js";

/** @typedef {{name: string, formula: (Node | string)[], symbol: (k: string) => (Node | string)[], signed?: boolean}} Stage */
/** @typedef {{values: Numbers, full: number}} Bars NaN leaves a cell empty; `full` fills one */

export const italic = (/** @type {string} */ letter, index = "") =>
  element("span", "", element("i", "", letter), element("sub", "", index));
export const power = (/** @type {(Node | string)[]} */ ...exponent) =>
  element("span", "", element("i", "", "e"), element("sup", "", ...exponent));

export class Flow {
  /** @param {Stage[]} stages @param {HTMLElement} input @param {import("./panel.js").Panel<any>} panel @param {number} label */
  constructor(stages, input, { player, run, part }, label) {
    const { shortNames, classNames } = run.scene;
    const heads = [{ name: part.text.input, formula: [italic("x")] }, ...stages].map(
      ({ name, formula }) =>
        element("div", "lab-stage", element("small", "", name), element("span", "", ...formula)),
    );
    this.cells = stages.map(({ symbol, signed }) =>
      shortNames.map((_, k) => {
        const [bar, value] = [element("div", "lab-bar"), element("b")];
        const name = element("span", "lab-symbol", ...symbol(String(k + 1)));
        name.style.color = legible(player.scene.colours[k], player.theme);
        bar.style.background = player.scene.colours[k];
        const kind = `lab-cell${signed ? " lab-signed" : ""}${k === label ? " lab-true" : ""}`;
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
    const rows = shortNames.flatMap((_, k) => this.cells.map((column) => column[k].root));
    this.root = element("div", "lab-flow", ...heads, input, ...rows);
    this.root.style.setProperty("--stages", String(stages.length));
    this.root.style.setProperty("--classes", String(shortNames.length));
    this.root.classList.toggle("lab-many", shortNames.length > 5);
  }

  /** @param {Bars[]} columns */
  move(columns) {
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
        const size = Math.abs(values[k]);
        root.style.visibility = Number.isNaN(size) ? "hidden" : "";
        const places = size >= 1000 ? 0 : size >= 100 ? 1 : size >= 10 ? 2 : decimals;
        write(
          value,
          size >= 1e5
            ? values[k].toExponential(0).replace("-", "−")
            : size < 1e5
              ? values[k]
                  .toFixed(places)
                  .replace(/^-(?=[0.]*$)/, "")
                  .replace("-", "−")
              : number(NaN),
        );
      }),
    );
  }
}
