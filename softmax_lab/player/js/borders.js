/**
 * The borders: where two classes' scores tie and beat all the others.
 *
 * Where scores are linear, a tie is a straight line, and each other class cuts a piece off it.
 * With degree 1 that holds for the whole map, so the borders are exact. Curved borders are
 * followed through a fine mesh of triangles, on each of which the scores are taken as linear.
 */

import { argmax, blend } from "./arrays.js";

const MESH = 96;

/** @typedef {{x: number, y: number, scores: Numbers}} Corner x and y run from 0 to 1 */

/**
 * Segments as x, y, x, y, …, in shares of the area from its top left corner.
 * @param {import("./model.js").Scorer} scorer @param {Area} area
 */
export function borders(scorer, area) {
  /** @type {number[]} */
  const segments = [];
  if (scorer.neutral) return segments;
  const cells = scorer.straight ? 1 : MESH;
  const { classes } = scorer;
  const side = cells + 1;
  const scores = new Float64Array(side * side * classes);
  const winners = new Uint8Array(side * side);
  for (let row = 0, node = 0; row < side; row++) {
    scorer.moveTo(blend(area.y[1], area.y[0], row / cells));
    for (let column = 0; column < side; column++, node++) {
      const here = scorer.at(blend(area.x[0], area.x[1], column / cells));
      for (let k = 0; k < classes; k++) scores[node * classes + k] = here[k];
      winners[node] = argmax(here);
    }
  }

  /** @param {number} node @returns {Corner} */
  const corner = (node) => ({
    x: (node % side) / cells,
    y: Math.floor(node / side) / cells,
    scores: scores.subarray(node * classes, (node + 1) * classes),
  });
  for (let node = 0; node < side * cells; node++) {
    const winner = winners[node];
    const below = node + side;
    const plain =
      winner === winners[node + 1] && winner === winners[below] && winner === winners[below + 1];
    if (plain || node % side === cells) continue;
    const nodes = [node, node + 1, below + 1, below];
    // On the whole map, a class may win in the middle without winning at any corner.
    const rivals = [
      ...(scorer.straight ? scorer.scores.keys() : new Set(nodes.map((n) => winners[n]))),
    ];
    const [a, b, c, d] = nodes.map(corner);
    rivals.forEach((k, i) => {
      for (const l of rivals.slice(i + 1)) {
        segments.push(...tie([a, b, c], k, l), ...tie([a, c, d], k, l));
      }
    });
  }
  return segments;
}

/**
 * The part of a triangle on which classes k and l tie for the lead.
 * @param {Corner[]} triangle @param {number} k @param {number} l
 */
function tie(triangle, k, l) {
  /** @type {Corner[]} */
  const ends = [];
  triangle.forEach((from, i) => {
    const crossing = cross(from, triangle[(i + 1) % 3], k, l);
    if (crossing) ends.push(crossing);
  });
  if (ends.length < 2) return [];
  for (let other = 0; other < ends[0].scores.length; other++) {
    if (other === k || other === l) continue;
    const beaten = ends.findIndex(({ scores }) => scores[other] > scores[k]);
    if (beaten < 0) continue;
    const crossing = cross(ends[0], ends[1], other, k);
    if (!crossing) return [];
    ends[beaten] = crossing;
  }
  return [ends[0].x, ends[0].y, ends[1].x, ends[1].y];
}

/**
 * Where on the way from one corner to another the lead passes between k and l, if it does.
 * @param {Corner} from @param {Corner} to @param {number} k @param {number} l
 */
function cross(from, to, k, l) {
  const before = from.scores[k] - from.scores[l];
  const after = to.scores[k] - to.scores[l];
  if (before > 0 === after > 0) return null;
  const mix = before / (before - after);
  const scores = [];
  for (let i = 0; i < from.scores.length; i++)
    scores.push(blend(from.scores[i], to.scores[i], mix));
  return { x: blend(from.x, to.x, mix), y: blend(from.y, to.y, mix), scores };
}
