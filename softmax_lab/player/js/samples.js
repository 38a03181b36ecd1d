/** Samples of three features or more, which the player scores itself. The test set's come last. */

import { argmax, unpack } from "./arrays.js";
import { softmax } from "./model.js";

/** @typedef {{outputs: Float64Array, winners: Int16Array}} Verdicts a row of outputs a sample; −1 where no class wins */

/**
 * A function from a sample's features to its scores. The scaling goes into the weights, once.
 * @param {Model} model @param {Numbers} weights @param {number} classes
 * @returns {(values: Numbers, first?: number) => Float64Array} its next call writes over the result
 */
export function scoring({ centre, scale }, weights, classes) {
  const [features, terms] = [centre.length, weights.length / classes];
  const [slopes, biases, scores] = [features * classes, classes, classes].map(
    (n) => new Float64Array(n),
  );
  for (let k = 0; k < classes; k++) {
    biases[k] = terms > features ? weights[k * terms + features] : 0;
    for (let j = 0; j < features; j++) slopes[j * classes + k] = weights[k * terms + j] / scale[j];
  }
  return (values, first = 0) => {
    scores.set(biases);
    for (let j = 0; j < features; j++) {
      const value = values[first + j] - centre[j];
      if (value !== 0)
        for (let k = 0, i = j * classes; k < classes; k++, i++) scores[k] += value * slopes[i];
    }
    return scores;
  };
}

export class Samples {
  /** @type {{key: string, verdicts: Verdicts} | undefined} */
  #judged;

  /** @param {import("./run.js").Run} run @param {Wheel} wheel */
  constructor(run, wheel) {
    this.run = run;
    this.wheel = wheel;
    this.values = unpack(wheel.samples);
    this.labels = unpack(wheel.labels);
    this.ids = unpack(run.scene.pointIds);
    this.features = run.scene.model.centre.length;
    this.classes = run.scene.classNames.length;
  }

  /** @param {number} i */
  row(i) {
    return this.values.subarray(i * this.features, (i + 1) * this.features);
  }

  /** @param {number} i */
  isTest(i) {
    return i >= this.ids.length;
  }

  /** Probabilities, or under squared error the scores. @param {Moment} moment @param {number} count of the first samples */
  judge(moment, count = this.labels.length) {
    const key = String([moment.from, moment.to, moment.mix, count]);
    if (this.#judged?.key === key) return this.#judged.verdicts;
    const { classes, run } = this;
    const weights = run.weightsAt(moment);
    const [scoresOf, neutral] = [
      scoring(run.scene.model, weights, classes),
      !weights.some(Boolean),
    ];
    const verdicts = { outputs: new Float64Array(count * classes), winners: new Int16Array(count) };
    for (let i = 0; i < count; i++) {
      const scores = scoresOf(this.values, i * this.features);
      verdicts.winners[i] = neutral ? -1 : argmax(scores);
      verdicts.outputs.set(run.scene.probabilities ? softmax(scores, scores) : scores, i * classes);
    }
    this.#judged = { key, verdicts };
    return verdicts;
  }
}
