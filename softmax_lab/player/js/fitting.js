/** Fits a map's legend, margins and ranges to the room that it has. */

import { margins } from "./theme.js";

const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);
const LEGEND_SYMBOL = 46; // pixels that plotly gives each entry, besides its name

/** @param {string} text @param {number} size @param {Theme} theme */
export function widthOf(text, size, { font }) {
  ruler.font = `${size}px ${font}`;
  return ruler.measureText(text).width;
}

/** @param {string} text @param {number} room @param {number} size at most @param {Theme} theme */
export const fittingSize = (text, room, size, theme) =>
  size * Math.min(1, room / widthOf(text, size, theme));

/**
 * @param {Figure["layout"]} layout @param {import("./chart.js").Chart} chart
 * @param {string[]} names in its legend @param {boolean} race whose maps share one key instead
 */
export function fitLayout(layout, { width, height, player: { theme } }, names, race) {
  const margin = (layout.margin = margins(theme));
  const widths = names.map((name) => widthOf(name, theme.size, theme));
  const widest = (/** @type {number[]} */ some) =>
    Math.round(Math.min(Math.max(...some), width / 3));
  const { xaxis, yaxis } = layout;
  if (yaxis.ticktext) margin.l = widest(widths.slice(0, yaxis.ticktext.length)) + margin.r;
  else if (yaxis.range.every((/** @type {number} */ end) => Math.abs(end) < 50))
    margin.l -= Math.round(0.6 * theme.size);

  const row = widths.reduce((sum, name) => sum + name + LEGEND_SYMBOL, 0);
  layout.legend = { itemsizing: "constant" };
  if (race) {
    layout.showlegend = false;
    margin.t = margin.r = Math.round(theme.size / 2);
    // The generic names can go where room is short.
    if (height < 20 * theme.size && xaxis.title.text === "x₁") {
      xaxis.title = yaxis.title = undefined;
      [margin.l, margin.b] = [
        margin.l - Math.round(1.2 * theme.size),
        Math.round(1.6 * theme.size),
      ];
    }
  } else if (row > width - margin.l - margin.r) {
    Object.assign(layout.legend, { orientation: "v", x: 1, xanchor: "left", yanchor: "top" });
    [margin.t, margin.r] = [margin.r, widest(widths) + LEGEND_SYMBOL];
  }

  if (!yaxis.scaleanchor) return;
  const sizes = [width - margin.l - margin.r, height - margin.t - margin.b];
  const perPixel = Math.max(
    ...[xaxis, yaxis].map(({ range }, i) => (range[1] - range[0]) / sizes[i]),
  );
  [xaxis, yaxis].forEach((axis, i) => {
    const middle = (axis.range[0] + axis.range[1]) / 2;
    axis.range = [-1, 1].map((side) => middle + (side * perPixel * sizes[i]) / 2);
  });
}
