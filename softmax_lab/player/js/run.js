import { between, blend, floorIndex, unpack } from "./arrays.js";
import { count, fill, number, percent } from "./words.js";

/** A large loss has no need of its decimals, nor room for them. @param {number} loss */
const brief = (loss) => number(loss, loss >= 1000 ? 0 : loss >= 100 ? 2 : 4);

/** A run's arrays, unpacked and looked up by time. */
export class Run {
  /** @param {RunScene} scene @param {RunHistory} history @param {Reference[]} references */
  constructor(scene, history, references) {
    this.scene = scene;
    this.history = history;
    this.steps = unpack(history.steps);
    this.clock = unpack(history.clock);
    this.weights = unpack(history.weights);
    this.size = this.weights.length / this.steps.length;
    this.batches = history.batches && unpack(history.batches.places);
    this.references = references.map((one) => ({ ...one, weights: unpack(one.weights) }));
    const ids = unpack(scene.pointIds);
    let place = 0;
    this.points = scene.map.data.flatMap((trace, label) => {
      const ys = unpack(trace.y);
      return Array.from(unpack(trace.x), (x, i) => ({ x, y: ys[i], label, id: ids[place++] }));
    });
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
    if (from === to) return this.kept(this.snapshot(from));
    const [start, end] = [this.#gliding(from), this.#gliding(to)];
    return start.map((weight, i) => blend(weight, end[i], mix));
  }

  /** @param {number} snapshot */
  kept(snapshot) {
    return this.weights.subarray(snapshot * this.size, (snapshot + 1) * this.size);
  }

  /** In a race, time may fall between this run's own steps. @param {number} clock */
  #gliding(clock) {
    const { before, after, mix } = between(this.clock, clock);
    const next = this.kept(after);
    return this.kept(before).map((weight, i) => blend(weight, next[i], mix));
  }

  /** The drawn points that the coming step learns from. @param {number} clock */
  batch(clock) {
    const [size, snapshot] = [this.history.batches?.size ?? 0, this.snapshot(clock)];
    const places = this.batches?.subarray(snapshot * size, (snapshot + 1) * size) ?? [];
    return [...places].filter((place) => place >= 0).map((place) => this.points[place]);
  }

  /** The numbers of a whole step, ready for a sentence. @param {number} clock */
  figures(clock) {
    const snapshot = this.snapshot(clock);
    const value = (/** @type {string} */ name) => this.series(name)[snapshot];
    return {
      step: count(this.steps[snapshot]),
      loss: brief(value("loss")),
      test_loss: brief(value("test_loss")),
      accuracy: percent(value("accuracy")),
      test_accuracy: percent(value("test_accuracy")),
    };
  }

  /** @param {number} clock @param {Texts} text */
  caption(clock, text) {
    const neutral = Number.isNaN(this.series("accuracy")[this.snapshot(clock)]);
    return fill(neutral ? text.first_caption : text.caption, this.figures(clock));
  }
}
