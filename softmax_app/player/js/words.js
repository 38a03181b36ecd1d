/** Numbers as notation.py writes them, and small pieces of the page. */

/** @param {number} value */
export function number(value, decimals = 4) {
  if (Number.isNaN(value)) return "–";
  const size = Math.abs(value);
  const readable = size === 0 || (size >= 10 ** (1 - decimals) && size < 1e5);
  const text = readable ? value.toFixed(decimals) : value.toExponential(2);
  return text.replace("Infinity", "∞").replaceAll("-", "−");
}

/** @param {number} share */
export const percent = (share) => (Number.isNaN(share) ? "–" : `${(100 * share).toFixed(1)}%`);

const GROUPED = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** @param {number} value */
export const count = (value) => GROUPED.format(value);

/** @param {string} template @param {Record<string, string>} values */
export const fill = (template, values) => template.replace(/{(\w+)}/g, (_, key) => values[key]);

/**
 * Strings among the children become text, never markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Writing the same text again would still cost a layout. @param {Node} node @param {string} text */
export function write(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {HTMLElement} control @param {string} name */
export function label(control, name) {
  control.title = control.ariaLabel = name;
}

/** @param {string} colour as #rrggbb or rgb(r, g, b) */
export function channels(colour) {
  if (colour[0] === "#") return [1, 3, 5].map((i) => parseInt(colour.slice(i, i + 2), 16));
  return (colour.match(/[\d.]+/g) ?? []).slice(0, 3).map(Number);
}
