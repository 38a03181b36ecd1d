import { between, blend, floorIndex, unpack } from "./arrays.js";
import { Scorer, softmax } from "./model.js";
import { Samples, scoring } from "./samples.js";
import { count, fill, number, percent } from "./words.js";

/** @param {Figure["data"]} traces one a class */
const pointsOf = (traces) =>
  traces.flatMap((trace, label) => {
    const ys = unpack(trace.y);
    return Array.from(unpack(trace.x), (x, i) => ({ x, y: ys[i], label }));
  });

/** A run's arrays, unpacked and looked up by time. */
export class Run {
  /** Weights that the viewer holds, shown in place of the run's. @type {{weights: Float64Array, figures: Weighed["figures"]} | null} */
  hand = null;
  #fullWeight = 0;

  /** @param {RunScene} scene @param {RunHistory} history @param {Reference[]} references @param {number} decimals */
  constructor(scene, history, references, decimals) {
    this.scene = scene;
    this.history = history;
    this.steps = unpack(history.steps);
    this.clock = unpack(history.clock);
    this.weights = unpack(history.weights);
    this.size = this.weights.length / this.steps.length;
    this.batches = history.batches && unpack(history.batches.places);
    this.references = references.map((one) => ({ ...one, weights: unpack(one.weights) }));
    this.decimals = decimals;
    const ids = unpack(scene.pointIds);
    this.points = pointsOf(scene.map?.data ?? []).map((point, i) => ({ ...point, id: ids[i] }));
    this.samples = scene.wheel && new Samples(this, scene.wheel);
    this.testPoints = pointsOf(scene.testPoints);
  }

  /** @param {number} clock */
  snapshot(clock) {
    return floorIndex(this.clock, clock);
  }

  /** @param {string} name a measure, or the place of a weight */
  series(name) {
    const weight = (/** @type {unknown} */ _, /** @type {number} */ i) =>
      this.weights[i * this.size + Number(name)];
    const named = this.history.series[name];
    return named ? unpack(named) : Float64Array.from(this.steps, weight);
  }

  /** @param {Moment} moment */
  weightsAt({ from, to, mix }) {
    if (this.hand) return this.hand.weights;
    if (from === to) return this.kept(this.snapshot(from));
    const [start, end] = [this.#gliding(from), this.#gliding(to)];
    return start.map((weight, i) => blend(weight, end[i], mix));
  }

  /** @param {number} snapshot */
  kept(snapshot) {
    return this.weights.subarray(snapshot * this.size, (snapshot + 1) * this.size);
  }

  /** @param {Numbers} x in the data's own units @param {Numbers} weights */
  scores(x, weights) {
    const { model, classNames, wheel } = this.scene;
    if (wheel) return scoring(model, weights, classNames.length)(x);
    return new Scorer(model, weights).moveTo(x[1] ?? 0).at(x[0]);
  }

  /** Probabilities, or under squared error the scores. @param {Numbers} x @param {Numbers} weights */
  outputs(x, weights) {
    const scores = this.scores(x, weights);
    return this.scene.probabilities ? softmax(scores) : scores;
  }

  /** Where the scale of the weights' pictures or bars ends. A few pixels may go past it. */
  get fullWeight() {
    if (this.#fullWeight) return this.#fullWeight;
    const [features, terms] = [
      this.scene.model.centre.length,
      this.size / this.scene.classNames.length,
    ];
    const sizes = Array.from(this.kept(this.steps.length - 1), Math.abs).filter(
      (_, i) => i % terms < features,
    );
    const size =
      sizes.sort((a, b) => b - a)[this.scene.wheel?.side ? Math.floor(sizes.length / 100) : 0] || 1;
    const unit = 10 ** (Math.floor(Math.log10(size)) - 1);
    return (this.#fullWeight = Number((Math.ceil(size / unit) * unit).toPrecision(2)));
  }

  /** In a race, time may fall between this run's own steps. @param {number} clock */
  #gliding(clock) {
    const { before, after, mix } = between(this.clock, clock);
    const next = this.kept(after);
    return this.kept(before).map((weight, i) => blend(weight, next[i], mix));
  }

  /** The places among the drawn points of those that the coming step learns from. @param {number} clock */
  batch(clock) {
    const [size, snapshot] = [this.history.batches?.size ?? 0, this.snapshot(clock)];
    const places = this.batches?.subarray(snapshot * size, (snapshot + 1) * size) ?? [];
    return [...places].filter((place) => place >= 0);
  }

  /** @param {string} name a measure @param {number} clock */
  value(name, clock) {
    return this.hand ? (this.hand.figures[name] ?? NaN) : this.series(name)[this.snapshot(clock)];
  }

  /** The numbers of a whole step, ready for a sentence. @param {number} clock */
  figures(clock) {
    // A large loss has no need of its decimals, nor room for them.
    const [loss, test_loss] = [this.value("loss", clock), this.value("test_loss", clock)].map(
      (value) =>
        number(
          value,
          value >= 1000
            ? 0
            : value >= 100
              ? 2
              : value < 0.1
                ? Math.min(4, this.decimals + 1)
                : this.decimals,
        ),
    );
    const [accuracy, test_accuracy] = ["accuracy", "test_accuracy"].map((name) =>
      percent(this.value(name, clock), this.decimals > 2 ? 1 : 0),
    );
    const step = this.hand ? "–" : count(this.steps[this.snapshot(clock)]);
    return { step, loss, test_loss, accuracy, test_accuracy };
  }

  /** @param {number} clock @param {Texts} text */
  caption(clock, text, withStep = true) {
    const neutral = Number.isNaN(this.value("accuracy", clock));
    const parts = [
      withStep && text.caption_step,
      text.caption_loss,
      !neutral && text.caption_right,
    ];
    return fill(parts.filter(Boolean).join(" · "), this.figures(clock));
  }
}
