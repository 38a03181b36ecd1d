/** Small pieces of the page. */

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

/**
 * Writing the same text again would still cost a layout. A new text node would have the browser
 * check every `:has()` of the page, so the old one is changed.
 * @param {Node} node @param {string} text
 */
export function write(node, text) {
  if (node.textContent === text) return;
  const { firstChild, lastChild } = node;
  (firstChild instanceof Text && firstChild === lastChild ? firstChild : node).textContent = text;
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
