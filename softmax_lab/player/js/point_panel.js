import { toPixels } from "./area.js";
import { unpack } from "./arrays.js";
import { element, write } from "./dom.js";
import { crosshair } from "./marks.js";
import { Scorer, softmax } from "./model.js";
import { Panel, sentence } from "./panel.js";
import { count, fill, number } from "./words.js";

/** One point's way from x to its share of the gradient. @extends {Panel<PointPanelScene>} */
export class PointPanel extends Panel {
  /** @override */
  key() {
    const { sample } = this.part;
    return [
      sample?.point,
      sample?.sentence,
      sample?.inputs,
      this.run.scene.dataKey,
      sample?.label,
      this.run.scene.probabilities,
    ];
  }

  /** @override */
  build() {
    const { sample, text } = this.part;
    if (!sample) return [sentence(text.hint, "hint")];
    const { probabilities, classNames } = this.run.scene;
    const classes = [...classNames.keys()];
    const way = probabilities ? [text.shifted, text.exponential, text.probability] : [text.target];
    const error = probabilities ? text.error : text.squared_error;
    const terms = sample.terms.map((term) => `× ${term}`);
    const parts = (this.parts = {
      way: this.table([text.class, text.score, ...way], classes, sample.label),
      loss: sentence(),
      share: sentence(),
      gradient: this.table([text.class, error, ...terms], classes, sample.label),
    });
    const first = sentence(sample.sentence);
    if (Array.isArray(sample.point)) first.append(" ", this.#supposing(sample.point, sample.label));
    const inputs = sentence(sample.inputs);
    return [first, inputs, parts.way.root, parts.loss, parts.share, parts.gradient.root];
  }

  /** A spot between the points has no class, so the viewer gives it one.
   * @param {number[]} spot @param {number} label */
  #supposing([x, y], label) {
    const { classNames, dataKey } = this.run.scene;
    const menu = element("select", "", ...classNames.map((name) => new Option(name)));
    Object.assign(menu, { selectedIndex: label, disabled: !this.player.listened });
    const click = { run: this.part.run, dataKey, x, y, point: null };
    menu.onchange = () => this.player.tell("click", { ...click, label: menu.selectedIndex });
    return element("label", "", `${this.part.text.supposed} `, menu);
  }

  /** @override @param {Pen} pen @param {import("./map.js").MapChart} map */
  mark(pen, map) {
    const { sample, run } = this.part;
    if (!sample || run !== map.index) return;
    // With one feature, only the map knows at what height a point is drawn.
    const drawn = map.run.points.find(({ id }) => id === sample.point);
    const [x, y] = Array.isArray(sample.point)
      ? sample.point
      : drawn
        ? [drawn.x, drawn.y]
        : sample.x;
    crosshair(pen, toPixels(map.area(), x, y), this.player.theme);
  }

  /** @override @param {number} snapshot */
  fill(snapshot) {
    const { sample, text } = this.part;
    if (!sample || !this.parts) return;
    const { model, probabilities } = this.run.scene;
    const [x, y = 0] = sample.x;
    const scores = new Scorer(model, this.run.kept(snapshot)).moveTo(y).at(x);
    const loss = number(unpack(sample.losses)[snapshot]);
    if (probabilities) {
      const shifted = scores.map((score) => score - Math.max(...scores));
      const [exponentials, P] = [shifted.map(Math.exp), softmax(scores)];
      const total = number(exponentials.reduce((sum, value) => sum + value));
      const columns = [scores, shifted, exponentials, P];
      this.parts.way.fill((k) => columns.map((column) => number(column[k])));
      write(
        this.parts.loss,
        fill(text.loss, { total, probability: number(P[sample.label]), loss }),
      );
    } else {
      this.parts.way.fill((k) => [number(scores[k]), number(Number(k === sample.label))]);
      write(this.parts.loss, fill(text.squared_loss, { loss }));
    }

    const points = unpack(sample.counts)[snapshot];
    const share = !points ? text.left_out : sample.summed ? text.share_of_sum : text.share_of_mean;
    write(this.parts.share, fill(share, { points: count(points) }));
    const terms = sample.terms.length;
    this.parts.gradient.fill((k) => {
      const row = snapshot * scores.length + k;
      const shares = unpack(sample.gradients).subarray(row * terms, (row + 1) * terms);
      return [unpack(sample.errors)[row], ...shares].map((value) => number(value));
    });
  }
}
