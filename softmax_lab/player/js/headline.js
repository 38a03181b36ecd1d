import { element } from "./dom.js";

const SCORE = (/** @type {string} */ k) => `<i>w</i><sub>${k}</sub><sup>T</sup><i>x</i>`;
const FORMULAS = {
  softmax: `<i>P</i>(<i>y</i> = <i>k</i> | <i>x</i>) = exp(${SCORE("<i>k</i>")}) / Σ<sub><i>l</i></sub> exp(${SCORE("<i>l</i>")})`,
  squared: `<i>ŷ</i><sub><i>k</i></sub> = ${SCORE("<i>k</i>")}`,
};

/** What the playground shows, in one line. @param {Scene} scene */
export function headline({ words, runs, text }) {
  if (words.page !== "playground") return [];
  const model = runs.some((run) => run.probabilities) ? "softmax" : "squared";
  const formula = Object.assign(element("span", "lab-formula"), { innerHTML: FORMULAS[model] });
  return [
    element("b", "", text[model]),
    element("span", "lab-gloss", text[`${model}_is`]),
    formula,
  ];
}
