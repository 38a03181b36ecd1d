import { toPixels } from "./area.js";
import { unpack } from "./arrays.js";
import { element, write } from "./dom.js";
import { Flow, italic, power } from "./flow.js";
import { crosshair } from "./marks.js";
import { Scorer, softmax } from "./model.js";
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
    if (!sample) return [sentence(text.hint, "hint")];
    const { probabilities, classNames } = this.run.scene;
    const classes = [...classNames.keys()];
    const way = probabilities ? [text.exponential, text.probability] : [text.target];
    const error = probabilities ? text.error : text.squared_error;
    const terms = sample.terms.map((term) => `× ${term}`);
    const input = element(
      "div",
      "lab-input",
      ...sample.terms.map((term, j) =>
        element("div", "", term === "1" ? "1" : `${term} = ${number(sample.values[j], 2)}`),
      ),
    );
    const parts = (this.parts = {
      flow: new Flow(this.#stages(), input, this, sample.label),
      way: this.table([text.class, text.score, ...way], classes, sample.label),
      loss: sentence(),
      share: sentence(),
      gradient: this.table([text.class, error, ...terms], classes, sample.label),
    });
    const first = sentence(sample.sentence);
    if (Array.isArray(sample.point)) first.append(" ", this.#supposing(sample.point, sample.label));
    const digits = [parts.way.root, parts.loss, parts.share, parts.gradient.root];
    this.#digits.replaceChildren(element("summary", "", text.digits), ...digits);
    return [first, parts.flow.root, this.#shifting, this.#digits];
  }

  /** @returns {import("./flow.js").Stage[]} */
  #stages() {
    const { text } = this.part;
    const [z, y, P] = [..."zyP"].map(
      (letter) =>
        (k = "") =>
          italic(letter, k),
    );
    const score = {
      name: text.score_name,
      formula: [z(), " = ", italic("w"), element("sup", "", "T"), italic("x")],
      symbol: (k = "") => [z(k)],
      signed: true,
    };
    const none = () => [];
    if (!this.run.scene.probabilities) {
      return [
        score,
        { name: text.target_name, formula: [y()], symbol: (k) => [y(k)] },
        { name: text.cost, formula: ["Σ (", z(), " − ", y(), ")²"], symbol: none },
        { name: text.push, formula: ["2 (", y(), " − ", z(), ")"], symbol: none, signed: true },
      ];
    }
    return [
      score,
      { name: text.exponential_name, formula: [power(z())], symbol: (k) => [power(z(k))] },
      { name: text.probability, formula: [power(z()), " / Σ ", power(z())], symbol: (k) => [P(k)] },
      {
        name: text.cost,
        formula: ["−log ", P(String((this.part.sample?.label ?? 0) + 1))],
        symbol: none,
      },
      {
        name: text.push,
        formula: [y(), " − ", P()],
        symbol: none,
        signed: true,
      },
    ];
  }

  /**
   * A spot between the points has no class, so the viewer gives it one.
   * @param {number[]} spot @param {number} label
   */
  #supposing([x, y], label) {
    const { classNames, dataKey } = this.run.scene;
    const menu = element("select", "", ...classNames.map((name) => new Option(name)));
    Object.assign(menu, { selectedIndex: label, disabled: !this.player.listened });
    const click = { run: this.part.run, dataKey, x, y, point: null };
    menu.onchange = () => this.player.tell("click", { ...click, label: menu.selectedIndex });
    return element("label", "", `${this.part.text.supposed} `, menu);
  }

  /** @override @param {Pen} pen */
  mark(pen) {
    const { sample } = this.part;
    if (!sample) return;
    // With one feature, only the map knows at what height a point is drawn.
    const drawn = this.run.points.find(({ id }) => id === sample.point);
    const [x, y] = Array.isArray(sample.point)
      ? sample.point
      : drawn
        ? [drawn.x, drawn.y]
        : sample.x;
    crosshair(pen, toPixels(this.map.area(), x, y), this.player.theme);
  }

  /** @param {number} snapshot */
  #scores(snapshot) {
    const [x, y = 0] = this.part.sample?.x ?? [];
    return new Scorer(this.run.scene.model, this.run.kept(snapshot)).moveTo(y).at(x);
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
    if (this.part.sample) this.parts?.flow.move(this.#way(this.part.sample, snapshot).columns);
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
