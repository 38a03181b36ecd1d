/** Pictures of the charts, from the same figures and the same painting as the page. */

import { LAYERS } from "./chart.js";
import { element } from "./dom.js";
import { library } from "./library.js";

const DENSITY = 2;
const FILM = { width: 900, frames: 64 };

/** @typedef {import("./chart.js").Chart} Chart */

/** @param {Chart} chart @param {"png" | "svg"} format @param {string} caption */
export async function picture(chart, format, caption) {
  const { size, paper } = chart.player.theme;
  chart.plotNow();
  const { data, layout } = chart.still();

  // Make room below for the caption.
  const { l, r, t, b } = layout.margin;
  const [w, h] = [chart.width - l - r, chart.height - t - b];
  const footer = 1.8 * size;
  const corner = { xref: "paper", yref: "paper", x: -l / w, xanchor: "left", yanchor: "top" };
  const cover = {
    y: 1 + t / h,
    sizex: chart.width / w,
    sizey: chart.height / h,
    sizing: "stretch",
  };
  const text = element("span", "", caption).innerHTML;
  Object.assign(layout, {
    paper_bgcolor: paper,
    margin: { l, r, t, b: b + footer, autoexpand: false },
    images: LAYERS.flatMap((layer) => {
      const canvas = element("canvas");
      const drawn = chart.drawOn(canvas, layer, DENSITY, true);
      return drawn ? [{ ...corner, ...cover, layer, source: canvas.toDataURL() }] : [];
    }),
    annotations: [
      ...(layout.annotations ?? []),
      {
        ...corner,
        x: 0.5,
        xanchor: "center",
        y: -b / h,
        text,
        showarrow: false,
        font: { size: 0.9 * size },
      },
    ],
  });
  const options = {
    format,
    width: chart.width,
    height: chart.height + footer,
    scale: format === "png" ? DENSITY : 1,
  };
  return /** @type {string} */ (await library.Plotly.toImage({ data, layout }, options));
}

/** @param {string} url @param {string} name */
export function download(url, name) {
  Object.assign(element("a"), { href: url, download: name }).click();
}

/**
 * The whole run as evenly timed frames, for Python to make a GIF of.
 * @param {import("./player.js").Player} player @param {(done: number) => void} progress
 */
export async function film(player, progress) {
  const { board, timeline, theme } = player;
  const charts = player.charts.filter((chart) => chart.ready);
  const origin = board.getBoundingClientRect();
  const scale = Math.min(1, FILM.width / origin.width);
  const single = player.runs.length === 1;
  const header = single ? 2 * theme.size : 0;
  const [width, height] = [origin.width * scale, (origin.height + header) * scale];
  const canvas = Object.assign(element("canvas"), { width, height });
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(scale, scale);
  pen.translate(-origin.left, header - origin.top);
  Object.assign(pen, { font: `600 ${theme.size}px ${theme.font}`, textBaseline: "top" });

  const layers = await Promise.all(
    charts.map(async (chart) => {
      chart.plotNow();
      const still = new Image();
      still.src = await library.Plotly.toImage(chart.plot, {
        width: chart.width,
        height: chart.height,
      });
      await still.decode();
      const images = [chart.canvases.below, still, chart.canvases.above].filter(
        (image) => !image.hidden,
      );
      return { images, box: chart.root.getBoundingClientRect() };
    }),
  );
  const captions = [...board.querySelectorAll(".lab-caption > *")].map((line) => ({
    line,
    box: line.getBoundingClientRect(),
  }));

  const frames = [];
  const count = Math.min(FILM.frames, Math.ceil(10 * timeline.duration) + 1);
  for (let i = 0; i < count; i++) {
    const moment = timeline.momentAt((timeline.duration * i) / (count - 1 || 1));
    player.paint(moment);
    pen.fillStyle = theme.paper;
    pen.fillRect(origin.left, origin.top - header, origin.width + 2, origin.height + header + 2);
    for (const { images, box } of layers) {
      for (const image of images) pen.drawImage(image, box.left, box.top, box.width, box.height);
    }
    pen.fillStyle = theme.ink;
    if (single)
      pen.fillText(
        player.runs[0].caption(moment.clock, player.scene.text),
        origin.left + theme.size,
        origin.top - 0.75 * header,
      );
    for (const { line, box } of captions)
      pen.fillText(line.textContent ?? "", box.left, box.top, box.width);
    frames.push(canvas.toDataURL().split(",")[1]);
    progress((i + 1) / count);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return { frames, seconds: timeline.duration };
}
