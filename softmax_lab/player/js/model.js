/** Weights → scores → probabilities: the one formula that the player repeats from Python. */

/** Scores along a level line of the map, where each class's is a cubic in x. */
export class Scorer {
  /** @param {Model} model @param {Numbers} weights one row a class */
  constructor(model, weights) {
    this.model = model;
    this.weights = weights;
    this.classes = weights.length / model.powers.length;
    this.cubics = new Float64Array(4 * this.classes);
    this.scores = new Float64Array(this.classes);
    this.neutral = weights.every((weight) => weight === 0);
    this.straight = model.powers.every(([across, up]) => across + up <= 1);
  }

  /** @param {number} y */
  moveTo(y) {
    const { model, cubics, weights, classes } = this;
    const terms = model.powers.length;
    const v = (y - model.centre[1]) / model.scale[1];
    cubics.fill(0);
    for (let j = 0; j < terms; j++) {
      const across = model.powers[j][0];
      let factor = 1;
      for (let up = model.powers[j][1]; up > 0; up--) factor *= v;
      for (let k = 0; k < classes; k++) cubics[4 * k + across] += weights[k * terms + j] * factor;
    }
    return this;
  }

  /** The next call writes over the result. @param {number} x */
  at(x) {
    const { cubics, scores } = this;
    const u = (x - this.model.centre[0]) / this.model.scale[0];
    for (let k = 0, i = 0; k < scores.length; k++, i += 4) {
      scores[k] = cubics[i] + u * (cubics[i + 1] + u * (cubics[i + 2] + u * cubics[i + 3]));
    }
    return scores;
  }

  /**
   * The same for many x at once, which is twice as fast: each x's scores in turn, and its largest.
   * @param {Float64Array} xs @param {Float64Array} scores @param {Float64Array} largest
   */
  along(xs, scores, largest) {
    const { cubics, classes } = this;
    const [centre, stretch] = [this.model.centre[0], 1 / this.model.scale[0]];
    largest.fill(-Infinity);
    for (let k = 0; k < classes; k++) {
      const a = cubics[4 * k];
      const b = cubics[4 * k + 1];
      const c = cubics[4 * k + 2];
      const d = cubics[4 * k + 3];
      for (let column = 0, i = k; column < xs.length; column++, i += classes) {
        const u = (xs[column] - centre) * stretch;
        const score = (scores[i] = a + u * (b + u * (c + u * d)));
        if (score > largest[column]) largest[column] = score;
      }
    }
  }
}

/** @param {Float64Array} scores @param {Float64Array} P where the result goes */
export function softmax(scores, P = new Float64Array(scores.length)) {
  let [largest, total] = [-Infinity, 0];
  for (let k = 0; k < scores.length; k++) largest = Math.max(largest, scores[k]);
  for (let k = 0; k < scores.length; k++) total += P[k] = Math.exp(scores[k] - largest);
  for (let k = 0; k < scores.length; k++) P[k] /= total;
  return P;
}
