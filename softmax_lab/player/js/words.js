/** Numbers as notation.py writes them, and texts with their placeholders filled in. */

/** @param {number} value */
export function number(value, decimals = 4) {
  if (Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  const readable = size === 0 || (size >= 10 ** (1 - decimals) && size < 1e5);
  const text = readable ? value.toFixed(decimals) : value.toExponential(2);
  return text.replace("Infinity", "∞").replaceAll("-", "−");
}

/** @param {number} share */
export const percent = (share, decimals = 1) =>
  Number.isNaN(share) ? "–" : `${(100 * share).toFixed(decimals)}%`;

/** @param {string} letter @param {number} index */
export const subscripted = (letter, index) =>
  letter + String(index).replace(/\d/g, (digit) => "₀₁₂₃₄₅₆₇₈₉"[Number(digit)]);

const GROUPED = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** @param {number} value */
export const count = (value) => GROUPED.format(value);

/** @param {string} template @param {Record<string, string>} values */
export const fill = (template, values) => template.replace(/{(\w+)}/g, (_, key) => values[key]);
