/** A plain plotly figure in the player's style. If it has frames, they play like a run. */

import { element, label, write } from "./dom.js";
import { library, loadPlotly } from "./library.js";
import { CONFIG, margins, template, themeOf } from "./theme.js";
import { dress } from "./transport.js";

/** @typedef {{caption: string, data: object[]}} Frame it replaces the first traces */
/** @typedef {Figure & {summary: string, frames?: Frame[], rate?: number, text?: Texts}} Shown */

class FigureView {
  #plot = element("div", "lab-plot");
  #chart = element("div", "lab-chart", this.#plot);
  #play = element("button", "lab-play");
  #slider = element("input");
  #caption = element("b", "lab-frame");
  #bar = element(
    "div",
    "lab-transport",
    element("div", "lab-buttons", this.#play, this.#slider),
    this.#caption,
  );
  root = element("div", "lab lab-figure", this.#bar, this.#chart);
  #timer = 0;
  #source = "";
  /** @type {Shown} */
  #shown = { data: [], layout: {}, summary: "" };

  constructor() {
    this.#chart.role = "img";
    this.#slider.type = "range";
    this.#slider.oninput = () => this.#setPlaying(false);
    this.#play.onclick = () => this.#setPlaying(!this.#timer);
    new ResizeObserver(() => this.#draw()).observe(this.#chart);
  }

  /** @param {string} source */
  show(source) {
    const changed = source !== this.#source;
    this.#source = source;
    const { frames, text, summary } = (this.#shown = JSON.parse(source));
    this.#chart.ariaLabel = summary;
    this.#bar.hidden = !frames;
    if (changed && frames) {
      Object.assign(this.#slider, { max: frames.length - 1, value: 0 });
      label(this.#slider, text.timeline);
    }
    this.#draw();
    if (changed)
      this.#setPlaying(Boolean(frames) && !matchMedia("(prefers-reduced-motion: reduce)").matches);
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#chart;
    if (!width || !height) return;
    const { data, layout } = structuredClone(this.#shown);
    const theme = themeOf(this.root);
    const margin = margins(theme);
    const gap = (margin.l + margin.r) / (width - margin.l - margin.r);
    [layout.xaxis.domain, layout.xaxis2.domain] = [
      [0, (1 - gap) / 2],
      [(1 + gap) / 2, 1],
    ];
    const look = {
      width,
      height,
      template: template(theme),
      margin,
      dragmode: false,
    };
    library.Plotly.react(
      this.#plot,
      data,
      { ...layout, ...look },
      { ...CONFIG, displayModeBar: false },
    );
    this.#showFrame();
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    clearInterval(this.#timer);
    this.#timer = 0;
    const { text, rate = 1 } = this.#shown;
    if (!text) return;
    const atEnd = () => this.#slider.value === this.#slider.max;
    if (playing) {
      if (atEnd()) this.#slider.value = "0";
      this.#timer = setInterval(() => {
        if (atEnd() || !this.root.isConnected) return this.#setPlaying(false);
        this.#slider.stepUp();
        this.#showFrame();
      }, 1000 / rate);
    }
    dress(this.#play, playing ? "pause" : "play", text);
    this.#showFrame();
  }

  #showFrame() {
    const frame = this.#shown.frames?.[this.#slider.valueAsNumber];
    if (!frame || !this.#plot.firstChild) return;
    write(this.#caption, frame.caption);
    const atOnce = {
      mode: "immediate",
      transition: { duration: 0 },
      frame: { duration: 0, redraw: false },
    };
    library.Plotly.animate(this.#plot, { data: frame.data }, atOnce).catch(() => {}); // if overtaken
  }
}

/** @type {FigureView | undefined} */
let view;

/** @param {Component} component */
export async function showFigure({ parentElement, data }) {
  await loadPlotly();
  view ??= new FigureView();
  if (view.root.parentElement !== parentElement) parentElement.append(view.root);
  view.show(new TextDecoder().decode(data));
}
