import { toPixels } from "./area.js";
import { unpack } from "./arrays.js";
import { element, write } from "./dom.js";
import { Flow, italic, PictureFlow, power } from "./flow.js";
import { crosshair } from "./marks.js";
import { softmax } from "./model.js";
import { Panel, sentence } from "./panel.js";
import { count, fill, number } from "./words.js";

const LARGEST_EXPONENT = 700; // exp overflows a little past this

/** One point's way from x to the push that it gives each class. @extends {Panel<PointPanelScene>} */
export class PointPanel extends Panel {
  #digits = this.folded();
  #shifting = sentence("", "hint");
  #full = { score: 1, loss: 1 };

  /** @override */
  key() {
    const { sample } = this.part;
    const { dataKey, probabilities } = this.run.scene;
    return [
      sample?.point,
      sample?.sentence,
      sample?.values,
      sample?.label,
      dataKey,
      probabilities,
      this.player.theme.ink,
    ];
  }

  /** The scales of the scores and the loss hold still for the whole run. @override */
  update() {
    super.update();
    const { sample } = this.part;
    if (!sample) return;
    const sizes = Array.from(this.run.steps, (_, i) => Math.max(...this.#scores(i).map(Math.abs)));
    this.#full = { score: Math.max(1, ...sizes), loss: Math.max(1, ...unpack(sample.losses)) };
  }

  /** @override */
  build() {
    const { sample, text } = this.part;
    if (!sample) return [sentence(this.run.samples ? text.wide_hint : text.hint, "hint")];
    const { probabilities, classNames } = this.run.scene;
    const classes = [...classNames.keys()];
    const way = probabilities ? [text.exponential, text.probability] : [text.target];
    const error = probabilities ? text.error : text.squared_error;
    const terms = sample.terms.map((term) => `× ${term}`);
    const parts = (this.parts = {
      flow: new (this.run.scene.wheel?.side ? PictureFlow : Flow)(
        this.#stages(sample),
        this,
        sample,
      ).arrange(),
      way: this.table([text.class, text.score, ...way], classes, sample.label),
      loss: sentence(),
      share: sentence(),
      gradient: this.table([text.class, error, ...terms], classes, sample.label),
    });
    const first = sentence(sample.sentence);
    if (Array.isArray(sample.point)) first.append(" ", this.#supposing(sample.point, sample.label));
    const digits = [
      parts.way.root,
      parts.loss,
      ...(terms.length ? [parts.share, parts.gradient.root] : []),
    ];
    this.#digits.replaceChildren(element("summary", "", text.digits), ...digits);
    const columns = (this.run.scene.wheel?.featureNames ?? []).map(
      (name, j) => `${name}: ${Number(sample.x[j].toPrecision(6))}`,
    );
    return [
      first,
      parts.flow.root,
      this.#shifting,
      this.#digits,
      sentence(columns.join(" · "), "hint"),
    ];
  }

  /** A class in a subscript: its name where that is as short as the digits' are. @param {number} k */
  indexOf(k) {
    const { classNames } = this.run.scene;
    return classNames.every((name) => name.length <= 2) ? classNames[k] : String(k + 1);
  }

  /** @param {Sample} sample @returns {import("./flow.js").Stage[]} */
  #stages({ label }) {
    const { text } = this.part;
    const [z, y, P] = [..."zyP"].map(
      (letter) =>
        (k = "") =>
          italic(letter, k),
    );
    const formula = [z(), " = ", italic("w"), element("sup", "", "T"), italic("x")];
    const score = { name: text.score_name, formula, symbol: (k = "") => [z(k)], signed: true };
    if (!this.run.scene.probabilities) {
      return [
        score,
        { name: text.target_name, formula: [y()], symbol: (k) => [y(k)] },
        { name: text.cost, formula: ["Σ (", z(), " − ", y(), ")²"] },
        { name: text.push, formula: ["2 (", y(), " − ", z(), ")"], signed: true },
      ];
    }
    return [
      score,
      { name: text.exponential_name, formula: [power(z())], symbol: (k) => [power(z(k))] },
      { name: text.probability, formula: [power(z()), " / Σ ", power(z())], symbol: (k) => [P(k)] },
      { name: text.cost, formula: ["−log ", P(this.indexOf(label))] },
      { name: text.push, formula: [y(), " − ", P()], signed: true },
    ];
  }

  /**
   * A spot between the points has no class, so the viewer gives it one.
   * @param {number[]} spot @param {number} label
   */
  #supposing(spot, label) {
    const menu = element(
      "select",
      "",
      ...this.run.scene.classNames.map((name) => new Option(name)),
    );
    Object.assign(menu, { selectedIndex: label, disabled: !this.player.listened });
    menu.onchange = () => this.chart.tellClick(null, spot, menu.selectedIndex);
    return element("label", "", `${this.part.text.supposed} `, menu);
  }

  /** @override @param {Pen} pen */
  mark(pen) {
    const { sample } = this.part;
    if (!sample) return;
    const { point, x } = sample;
    const [across, up] = Array.isArray(point) ? point : x;
    // Only the chart knows where it draws a point of one feature, or of many.
    const drawn = Array.isArray(point) ? undefined : this.chart.pixelOfPoint(point);
    if (drawn || !this.run.samples)
      crosshair(pen, drawn ?? toPixels(this.chart.area(), across, up), this.player.theme);
  }

  /** @param {number} snapshot */
  #scores(snapshot) {
    return this.run.scores(this.part.sample?.x ?? [], this.run.kept(snapshot));
  }

  /** @param {Sample} sample @param {number} snapshot */
  #way(sample, snapshot) {
    const scores = this.#scores(snapshot);
    const largest = Math.max(...scores);
    const shift = Math.abs(largest) > LARGEST_EXPONENT ? largest : 0;
    const exponentials = scores.map((score) => Math.exp(score - shift));
    const loss = unpack(sample.losses)[snapshot];
    const errors = unpack(sample.errors).subarray(
      snapshot * scores.length,
      (snapshot + 1) * scores.length,
    );
    const middle = this.run.scene.probabilities
      ? [
          { values: exponentials, full: Math.max(Math.E, ...exponentials) },
          { values: softmax(scores), full: 1 },
        ]
      : [{ values: scores.map((_, k) => Number(k === sample.label)), full: 1 }];
    const columns = [
      { values: scores, full: this.#full.score },
      ...middle,
      { values: scores.map((_, k) => (k === sample.label ? loss : NaN)), full: this.#full.loss },
      { values: Array.from(errors, (error) => -error), full: middle.length > 1 ? 1 : 2 },
    ];
    return { columns, shift, loss, errors };
  }

  /** @override @param {number} snapshot */
  move(snapshot) {
    if (this.part.sample)
      this.parts?.flow.move(this.#way(this.part.sample, snapshot).columns, this.run.kept(snapshot));
  }

  /** @override @param {number} snapshot */
  fill(snapshot) {
    const [{ sample, text }, { parts }] = [this.part, this];
    if (!sample || !parts) return;
    const { columns, shift, loss, errors } = this.#way(sample, snapshot);
    const { probabilities } = this.run.scene;
    parts.flow.fill(columns, Math.min(3, this.player.scene.decimals));
    write(this.#shifting, shift && probabilities ? text.shifting : "");
    if (!this.#digits.open) return;

    parts.way.fill((k) => columns.slice(0, -2).map(({ values }) => number(values[k])));
    const total = number([...columns[1].values].reduce((sum, value) => sum + value));
    const figures = {
      total,
      probability: number(columns[2].values[sample.label]),
      loss: number(loss),
    };
    write(parts.loss, fill(probabilities ? text.loss : text.squared_loss, figures));
    const points = unpack(sample.counts)[snapshot];
    const share = !points ? text.left_out : sample.summed ? text.share_of_sum : text.share_of_mean;
    write(parts.share, fill(share, { points: count(points) }));
    const terms = sample.terms.length;
    parts.gradient.fill((k) => {
      const row = snapshot * errors.length + k;
      const shares = unpack(sample.gradients).subarray(row * terms, (row + 1) * terms);
      return [errors[k], ...shares].map((value) => number(value));
    });
  }
}
