import { unpack } from "./arrays.js";
import { element, write } from "./dom.js";
import { Gallery } from "./gallery.js";
import { dot } from "./labels.js";
import { Panel, sentence } from "./panel.js";
import { count, fill, percent } from "./words.js";

const SETS = ["train", "test"];
const SHADES = { right: "0 114 178", wrong: "213 94 0" };

/** The confusion matrices of the training set and the test set. @extends {Panel<ErrorsPanelScene>} */
export class ErrorsPanel extends Panel {
  #noWinner = sentence("", "hint");
  /** The cell whose samples are shown. @type {Cell | null} */
  #chosen = null;
  /** @type {Gallery | null} */
  #gallery = null;

  /** @override */
  key() {
    return [this.run.scene.dataKey, this.run.scene.wheel?.side];
  }

  /** @param {HTMLElement} place @param {Cell} cell */
  #offer(place, cell) {
    place.onclick = () => {
      this.body.querySelector(".lab-chosen")?.classList.remove("lab-chosen");
      this.#chosen = this.#chosen === cell ? null : cell;
      place.classList.toggle("lab-chosen", Boolean(this.#chosen));
      this.rewrite();
    };
    place.onkeydown = ({ key }) => key === "Enter" && place.click();
  }

  /** @override @param {Pen} pen */
  mark(pen) {
    const { size, ink } = this.player.theme;
    for (const pixel of this.#chosen ? this.chart.pixelsOfCell(this.#chosen) : [])
      dot(pen, pixel, size / 1.8, "#ffd40066", ink);
  }

  /** @override */
  build() {
    const { text } = this.part;
    const { classNames, shortNames } = this.run.scene;
    this.sets = SETS.map((set) => {
      const table = this.table(["", ...shortNames, text.recall], [...classNames.keys()]);
      classNames.forEach((name, k) => {
        const heading = /** @type {HTMLElement} */ (table.head.children[k + 1]);
        heading.title = name;
        heading.style.borderBottom = `0.25em solid ${this.player.scene.colours[k]}`;
      });
      table.cells.forEach((row, truth) =>
        row
          .slice(0, -1)
          .forEach((place, guess) => this.#offer(place, { test: set === "test", truth, guess })),
      );
      table.root.classList.add("lab-results", "lab-matrix");
      const total = sentence();
      return { total, table, root: element("div", "", total, table.root) };
    });
    const sets = element("div", "lab-matrices", ...this.sets.map(({ root }) => root));
    sets.style.setProperty("--classes", String(classNames.length));
    const side = this.run.scene.wheel?.side;
    [this.#chosen, this.#gallery] = [null, side ? new Gallery(this, side) : null];
    return [...(this.#gallery ? [this.#gallery.root] : []), sets, this.#noWinner];
  }

  /** @override @param {number} snapshot */
  fill(snapshot) {
    const { part, run } = this;
    const classes = run.scene.classNames.length;
    const neutral = Number.isNaN(run.series("accuracy")[snapshot]);
    write(this.#noWinner, neutral ? part.text.no_winner : `${part.text.corner} ${part.text.click}`);
    this.#gallery?.fill(this.#chosen);
    this.sets?.forEach(({ root, total, table }, set) => {
      const first = (snapshot * SETS.length + set) * classes;
      let [right, points] = [0, 0];
      table.fill((k) => {
        const row = [
          ...unpack(part.counts).subarray((first + k) * classes, (first + k + 1) * classes),
        ];
        const size = row.reduce((sum, value) => sum + value);
        [right, points] = [right + row[k], points + size];
        row.forEach((value, l) => {
          const strength = neutral ? 0 : 0.45 * Math.sqrt(value / (size || 1));
          table.cells[k][l].tabIndex = value ? 0 : -1;
          table.cells[k][l].style.background =
            `rgb(${SHADES[k === l ? "right" : "wrong"]} / ${strength})`;
        });
        const texts = [...row.map(count), percent(unpack(part.recall)[first + k])];
        return texts.map((text) => (neutral ? "–" : text));
      });
      const figures = { right: neutral ? "–" : count(right), points: count(points) };
      write(total, fill(part.text[SETS[set]], figures));
      root.hidden = !points;
    });
  }
}
