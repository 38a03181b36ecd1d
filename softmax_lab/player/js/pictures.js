/** Pictures of the charts, from the same figures and the same painting as the page. */

import { bytesOf } from "./arrays.js";
import { LAYERS } from "./chart.js";
import { element } from "./dom.js";
import { widthOf } from "./fitting.js";
import { library } from "./library.js";
import { keyOf } from "./marks.js";

const DENSITY = 2;
const FILM = { width: 900, frames: 64 };

/** @typedef {import("./chart.js").Chart} Chart */
/** @typedef {{sign?: string, colour?: string, name: string}} Phrase */

/**
 * What a picture needs to stand by itself: its numbers, and in a race the key that it lacks.
 * @param {Chart} chart @returns {Phrase[][]} paragraphs
 */
function paragraphs({ player, name, caption }) {
  /** @param {string} text @returns {Phrase[]} */
  const phrases = (text) => text.split(/(?<=[·:]) /).map((name) => ({ name }));
  if (player.runs.length < 2) return [phrases(caption)];
  if (name.startsWith("map")) return [phrases(caption), keyOf(player)];
  return player.runs.map((run) => {
    const [first, ...rest] = phrases(player.caption([run]));
    return [{ ...first, sign: "━", colour: run.scene.colour }, ...rest];
  });
}

/**
 * Lines of plotly's markup that fit a width, broken only between phrases.
 * @param {Phrase[]} phrases @param {number} room @param {number} size @param {Theme} theme
 */
function wrapped(phrases, room, size, theme) {
  /** @type {string[]} */
  const lines = [];
  let used = Infinity;
  for (const { sign, colour, name } of phrases) {
    const width = widthOf(`${sign ?? ""} ${name} `, size, theme);
    if (used + width > room) {
      lines.push("");
      used = 0;
    }
    const mark = sign ? `<span style="color:${colour}">${sign}</span> ` : "";
    lines[lines.length - 1] += `${mark}${element("span", "", name).innerHTML} `;
    used += width;
  }
  return lines;
}

/** @param {Chart} chart @param {"png" | "svg"} format */
export async function picture(chart, format) {
  const { theme } = chart.player;
  const [size, paper] = [0.9 * theme.size, theme.paper];
  chart.plotNow();
  const { data, layout } = chart.still();

  // Make room below for the caption.
  const lines = paragraphs(chart).flatMap((one) => wrapped(one, 0.9 * chart.width, size, theme));
  const { l, r, t, b } = layout.margin;
  const [w, h] = [chart.width - l - r, chart.height - t - b];
  const footer = (0.7 + 1.3 * lines.length) * size;
  const corner = { xref: "paper", yref: "paper", x: -l / w, xanchor: "left", yanchor: "top" };
  const cover = {
    y: 1 + t / h,
    sizex: chart.width / w,
    sizey: chart.height / h,
    sizing: "stretch",
  };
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
        x: (chart.width / 2 - l) / w,
        xanchor: "center",
        y: -b / h,
        text: lines.join("<br>"),
        showarrow: false,
        font: { size },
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

/** @param {string} name @param {string} base64 */
export function saveFile(name, base64) {
  const url = URL.createObjectURL(new Blob([bytesOf(base64)]));
  download(url, name);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/**
 * The whole run as evenly timed frames, for Python to make a GIF of; null if it is replaced.
 * @param {import("./player.js").Player} player @param {(done: number) => void} progress
 */
export async function film(player, progress) {
  const { cue, text } = player.scene;
  const replaced = () => player.scene.cue.id !== cue.id || player.scene.text.png !== text.png;
  while (player.scene.pace.computing && !replaced())
    await new Promise((resolve) => setTimeout(resolve, 100));
  const { timeline, theme } = player;
  const board = player.board.root;
  const charts = player.board.charts.filter((chart) => chart.ready);
  const origin = board.getBoundingClientRect();
  const scale = Math.min(1, FILM.width / origin.width);
  const header = 2 * theme.size;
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
    if (replaced()) return null;
    const moment = timeline.momentAt((timeline.duration * i) / (count - 1 || 1));
    player.paint(moment);
    pen.fillStyle = theme.paper;
    pen.fillRect(origin.left, origin.top - header, origin.width + 2, origin.height + header + 2);
    for (const { images, box } of layers) {
      for (const image of images) pen.drawImage(image, box.left, box.top, box.width, box.height);
    }
    /** @type {Phrase[]} */
    const heading = player.runs.length > 1 ? keyOf(player) : [{ name: player.caption() }];
    let left = origin.left + theme.size;
    for (const { sign = "", colour = theme.ink, name } of heading) {
      for (const [words, fillStyle] of [
        [sign, colour],
        [` ${name}  `, theme.ink],
      ]) {
        Object.assign(pen, { fillStyle }).fillText(words, left, origin.top - 0.75 * header);
        left += pen.measureText(words).width;
      }
    }
    for (const { line, box } of captions)
      pen.fillText(line.textContent ?? "", box.left, box.top, box.width);
    frames.push(canvas.toDataURL().split(",")[1]);
    progress((i + 1) / count);
    await new Promise((resolve) => setTimeout(resolve));
  }
  return { frames, seconds: timeline.duration };
}
