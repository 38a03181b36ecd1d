import { clipTo, toPixels, toValues } from "./area.js";
import { between } from "./arrays.js";
import { Chart } from "./chart.js";
import { element, label } from "./dom.js";
import { widthOf } from "./fitting.js";
import { dot, endLabels, stroke } from "./labels.js";
import { count, number, percent } from "./words.js";

/**
 * plotly's own labels for a log axis crowd a low chart.
 * @param {{y: Float64Array}[]} traces @param {number} lines the chart's height, in lines of text
 */
function logAxis(traces, lines) {
  const values = traces.flatMap(({ y }) => [...y]).filter((value) => value > 0 && value < Infinity);
  const decades = Math.log10(Math.max(...values) / Math.min(...values));
  const multiples = (lines - 5) / decades > 5 ? [1, 2, 5] : [1, 3];
  if (decades > 3) return { type: "log", exponentformat: "power" };
  const first = Math.floor(Math.log10(Math.min(...values)));
  const tickvals = [0, 1, 2, 3, 4].flatMap((i) =>
    multiples.map((m) => Number(`${m}e${first + i}`)),
  );
  return { type: "log", ...(decades > 0.5 && { tickvals, ticktext: tickvals.map(String) }) };
}

/** Curves over time. plotly draws them whole, once; the canvas covers what is still to come. */
export class Curves extends Chart {
  #measure = element("select");
  #logSteps = element("button");
  #logValues = element("button");
  options = element("div", "lab-options", this.#measure, this.#logSteps, this.#logValues);
  logSteps = true;
  /** @type {boolean | null} null leaves it to the data */
  #wantsLogValues = null;
  #suggested = "";
  #signature = "";

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    super(player, "curves");
    this.#measure.onchange = () => this.update();
    this.#logSteps.onclick = () => {
      this.logSteps = !this.logSteps;
      this.update();
    };
    this.#logValues.onclick = () => {
      this.#wantsLogValues = !this.logValues;
      this.update();
    };
  }

  get measure() {
    return this.#measure.value;
  }

  get #isLoss() {
    return this.measure.endsWith("loss");
  }

  get logValues() {
    const blowsUp = this.player.runs.some((run) => {
      const loss = run.series("loss");
      return loss.some((value) => value > 3 * loss[0]);
    });
    return this.#isLoss && (this.#wantsLogValues ?? blowsUp);
  }

  /** Take in a new scene, or a change of the options. */
  update() {
    const { curves, measure, text } = this.player.scene;
    const keep = measure === this.#suggested && this.measure in curves;
    const chosen = keep ? this.measure : measure;
    const options = Object.keys(curves).map((key) => new Option(text[key], key));
    const same = options.map(({ text }) => text).join("") === this.#measure.textContent;
    if (!same) this.#measure.replaceChildren(...options); // which would close an open menu
    [this.#suggested, this.#measure.value] = [measure, chosen];
    label(this.#measure, text.plotted);
    this.#logSteps.textContent = text.log_steps;
    this.#logValues.textContent = text.log_values;
    this.#logSteps.ariaPressed = String(this.logSteps);
    this.#logValues.ariaPressed = String(this.logValues);
    this.#logValues.hidden = !this.#isLoss;
    const { histories, pace } = this.player.scene;
    this.#signature = JSON.stringify([
      curves[chosen],
      histories.map(({ series }) => series),
      pace.frames,
      !this.player.scene.panel,
      this.zoomKey(),
    ]);
    this.refresh();
  }

  /** log(1 + step), so that step 0 shows. @param {number} clock */
  #place = (clock) => (this.logSteps ? Math.log1p(clock) : clock);

  /** @override */
  signature() {
    return this.#signature;
  }

  /** @override */
  zoomKey() {
    const { scene, timeline } = this.player;
    return String([scene.cue.id, timeline.end, this.measure, this.logSteps, this.logValues]);
  }

  /** @override */
  figure() {
    const { scene, runs, timeline } = this.player;
    const { data, layout } = structuredClone(scene.curves[this.measure]);
    for (const trace of data) {
      const run = runs[trace.meta.run];
      Object.assign(trace, {
        x: Float64Array.from(run.clock, this.#place),
        y: run.series(trace.meta.series),
      });
      // A thick line that zigzags at every step is a blot, and slow to draw.
      if (!scene.pace.calm || run.batches || data.length > 12)
        trace.line.width = this.player.theme.size / 9;
    }
    const end = timeline.end || 1;
    layout.xaxis.range = [-0.02 * this.#place(end), 1.03 * this.#place(end)];
    if (this.logSteps) {
      const multiples = end <= 100 ? [1, 2, 5] : [1];
      const ticks = [
        0,
        ...[1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => multiples.map((m) => m * power)),
      ];
      Object.assign(layout.xaxis, {
        tickvals: ticks.map(this.#place),
        ticktext: ticks.map(count),
        tickangle: 0,
      });
    }
    if (this.logValues)
      Object.assign(layout.yaxis, logAxis(data, this.height / this.player.theme.size));
    this.applyZoom(layout);
    layout.modebar = { orientation: "h" };
    const { theme } = this.player;
    const room = Math.max(...this.#names(data).map((name) => widthOf(name, theme.size, theme)));
    layout.margin = { r: Math.round(1.07 * room + theme.size / 2), ...(scene.panel && { t: 6 }) };
    return { data, layout };
  }

  /** What the curves are called where they end. A race's letters stand in for long titles. @param {Figure["data"]} traces */
  #names(traces) {
    const { theme } = this.player;
    /** @type {string[]} */
    const names = traces.map(({ meta }) => meta.label);
    if (names.length > 12) return [""];
    const fit = names.every((name) => widthOf(name, theme.size, theme) < this.width / 4);
    return fit ? names : this.measure === "weights" ? [""] : names.map((name) => name[0]);
  }

  /** @override */
  still() {
    const { data, layout } = super.still();
    for (const trace of data) {
      const shown = this.player.runs[trace.meta.run].snapshot(this.player.moment.clock) + 1;
      Object.assign(trace, { x: trace.x.slice(0, shown), y: trace.y.slice(0, shown) });
    }
    layout.yaxis.autorange = false;
    return { data, layout };
  }

  /** @override */
  get painters() {
    return { above: this.#cover };
  }

  /** @param {Pen} pen @param {boolean} forPicture */
  #cover(pen, forPicture) {
    const { runs, moment, theme, scene } = this.player;
    const area = this.area();
    const logValues = this.shown.layout.yaxis.type === "log";
    /** @param {number} clock @param {number} value */
    const pixel = (clock, value) =>
      toPixels(area, this.#place(clock), logValues ? Math.log10(value) : value);
    pen.save();
    clipTo(pen, area);
    // Weights in the hand are held against the whole run.
    const holder = runs.find((run) => run.hand);
    const clock = holder ? Infinity : moment.clock;
    if (!forPicture && clock < this.player.timeline.end) {
      pen.fillStyle = theme.paper;
      pen.fillRect(pixel(moment.clock, 1)[0] + 1, area.top, area.width, area.height);
    }
    if (!this.plotted) return pen.restore(); // its range is not known yet
    if (this.measure === "loss") {
      const floors = new Map(
        runs.flatMap((run) => run.references).map((one) => [number(one.loss ?? NaN), one]),
      );
      floors.delete(number(NaN));
      for (const [value, { name, dash, loss = 0 }] of floors) {
        this.#level(pen, area, pixel(0, loss)[1], floors.size > 1 ? "" : `${name} ${value}`, dash);
      }
    }
    const held = holder?.value(this.measure, 0) ?? NaN;
    if (Number.isFinite(held)) this.#level(pen, area, pixel(0, held)[1], scene.text.yours, []);
    const names = this.#names(this.shown.data);
    const ends = this.shown.data.map(({ meta, y, line }, i) => {
      const run = runs[meta.run];
      const snapshot = run.snapshot(clock);
      return {
        text: names[i] ?? "",
        colour: line.color,
        pixel: pixel(run.clock[snapshot], y[snapshot]),
      };
    });
    for (const { pixel, colour } of ends) dot(pen, pixel, theme.size / 3.4, colour, colour);
    pen.restore();
    const right = area.left + area.width;
    for (const { pixel } of ends) pixel[0] = Math.min(Math.max(pixel[0], area.left), right);
    endLabels(pen, ends, area, theme);
  }

  /**
   * @param {Pen} pen @param {Area} area
   * @param {number} top @param {string} name @param {number[]} dash
   */
  #level(pen, area, top, name, dash) {
    const { ink, size, font } = this.player.theme;
    const ends = [area.left, area.left + area.width].map((x) => [x, top]);
    stroke(pen, ends, ink, 1.5, dash);
    Object.assign(pen, { fillStyle: ink, font: `${size}px ${font}` });
    const [words, left] = top < area.top ? [`↑ ${name}`, area.width / 2] : [name, size / 2];
    pen.fillText(words, area.left + left, Math.max(top - size / 3, area.top + size));
  }

  /** @override @param {number[]} pixel */
  describe(pixel) {
    const { runs, scene, timeline } = this.player;
    const place = toValues(this.area(), pixel)?.[0];
    if (place === undefined) return [];
    const { before, after, mix } = between(
      timeline.stops,
      this.logSteps ? Math.expm1(place) : place,
    );
    const clock = timeline.stops[mix > 0.5 ? after : before];
    const spell = this.shown.layout.yaxis.tickformat ? percent : number;
    /** @type {any[]} */
    const traces = this.shown.data.slice(0, 18);
    return [
      ["", scene.text[scene.by], count(clock)],
      ...traces.map(({ meta, y, line }) => [
        line.color,
        meta.label,
        spell(y[runs[meta.run].snapshot(clock)]),
      ]),
    ];
  }
}
