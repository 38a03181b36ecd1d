/** Shows a Scene. It knows nothing of Streamlit, so an exported file is this same player. */

import { Curves } from "./curves.js";
import { element, write } from "./dom.js";
import { Heatmaps } from "./heatmaps.js";
import { Keys } from "./keys.js";
import { library } from "./library.js";
import { MapChart } from "./map.js";
import { download, film, picture } from "./pictures.js";
import { Run } from "./run.js";
import { themeOf } from "./theme.js";
import { restingAt, Timeline } from "./timeline.js";
import { Transport } from "./transport.js";
import { fill } from "./words.js";

const LATE = 0.03; // seconds between frames
const PATIENCE = 6; // late frames, less those on time since
const HOLD = 250; // milliseconds, at most
const SETTLE = 80; // milliseconds without a further step before the listener is told

export class Player {
  timeline = new Timeline();
  moment = this.timeline.moment;
  /** @type {Run[]} */
  runs = [];
  /** @type {{chart: MapChart, root: HTMLElement, title: HTMLElement, numbers: HTMLElement, note: HTMLElement}[]} */
  #maps = [];
  /** @type {Heatmaps | null} */
  #heatmaps = null;
  #row = element("div", "lab-maps");
  #progress = element("progress");
  #status = element("div", "lab-unseen");
  #frame = 0;
  #lastTime = 0;
  #lateFrames = 0;
  #heldUntil = 0;
  #settling = 0;
  #filming = false;

  /** @param {HTMLElement} parent @param {Scene} scene @param {Notify} notify */
  constructor(parent, scene, notify) {
    this.scene = scene;
    this.notify = notify;
    this.keys = new Keys(this);
    this.transport = new Transport(this);
    this.curves = new Curves(this);
    this.board = element(
      "div",
      "lab-board",
      this.#row,
      element("div", "lab-curves", this.curves.options, this.curves.root),
    );
    this.root = element(
      "div",
      "lab",
      this.transport.root,
      this.board,
      this.#progress,
      this.#status,
    );
    this.#status.role = "status";
    parent.append(this.root);
    this.theme = themeOf(this.root);
    new ResizeObserver(() => this.refresh()).observe(this.root);
    this.show(scene, true);
  }

  /** On a slow machine, play with coarser maps rather than in jerks. */
  get strained() {
    return this.timeline.playing && this.#lateFrames >= PATIENCE;
  }

  get charts() {
    const maps = this.#maps.map(({ chart }) => chart);
    return [...maps, this.curves, ...(this.#heatmaps ? [this.#heatmaps] : [])];
  }

  /** @param {Scene} scene */
  show(scene, first = false) {
    const before = first ? null : this.scene;
    const lines = (/** @type {Scene} */ { runs, curves, by }) =>
      JSON.stringify([runs.map((run) => run.series), curves, by]);
    const cued = scene.cue.id !== before?.cue.id;
    this.scene = scene;
    this.runs = scene.runs.map((run) => new Run(run));
    this.timeline.load(scene.pace, this.runs);
    this.#heldUntil = 0;
    if (!this.#filming) this.root.classList.remove("lab-saving");
    const catchingUp = scene.cue.action === "end" && before?.runs.some((run) => run.computing);
    if (cued || catchingUp) this.#obey(scene.cue);
    else if (scene.inspecting && !before?.inspecting && this.timeline.playing) this.pause();
    this.moment = this.timeline.moment;

    this.#arrange();
    this.theme = themeOf(this.root);
    this.transport.update(this.#maps.flatMap(({ chart }) => chart.key));
    this.curves.update(!before || lines(before) !== lines(scene));
    this.refresh();
    if (before && scene.order && scene.order.id !== before.order?.id) this.#fulfil(scene.order);
  }

  /** @param {Cue} cue */
  #obey({ action, from }) {
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    clearTimeout(this.#settling);
    this.timeline.seek(action === "end" ? Infinity : from);
    this.timeline.playing = action === "play" || (action === "auto" && !still);
    this.#lastTime = this.#lateFrames = 0;
    if (action === "auto" && still) this.pause(); // the listener expects us to be playing
  }

  /** One map a run; the heatmaps only beside a single one. */
  #arrange() {
    const { runs, heatmaps, drawing } = this.scene;
    for (const { chart, root } of this.#maps.splice(runs.length)) {
      chart.remove();
      root.remove();
    }
    while (this.#maps.length < runs.length) {
      const chart = new MapChart(this, this.#maps.length);
      const [title, numbers, note] = [element("b"), element("span"), element("small")];
      const root = element(
        "div",
        "lab-map",
        element("div", "lab-caption", title, numbers),
        chart.root,
        note,
      );
      this.#maps.push({ chart, root, title, numbers, note });
      this.#row.append(root);
    }
    this.#maps.forEach(({ root, title, note }, i) => {
      title.textContent = title.title = runs[i].title;
      note.textContent = runs[i].note;
      root.style.setProperty("--run", runs[i].colour);
    });
    if (!heatmaps) {
      this.#heatmaps?.remove();
      this.#heatmaps = null;
    } else if (!this.#heatmaps) {
      this.#heatmaps = new Heatmaps(this, this.#maps[0].chart);
      this.board.append(this.#heatmaps.root);
    }
    Object.assign(this.root.dataset, { runs: runs.length, measure: this.scene.measure });
    this.root.classList.toggle("lab-drawing", Boolean(drawing));
  }

  /** After a change of scene, size or theme. */
  refresh() {
    if (!this.root.isConnected) return;
    this.theme = themeOf(this.root);
    for (const chart of this.charts) chart.refresh();
  }

  /** A new run is on its way: leave the processor to it rather than to the old one. */
  expect() {
    this.#heldUntil = performance.now() + HOLD;
  }

  /** Paint at the display's next frame, and go on while playing. */
  repaint() {
    if (this.#frame) return;
    this.#frame = requestAnimationFrame((time) => {
      this.#frame = 0;
      if (this.#filming || !this.root.isConnected) return;
      const { timeline } = this;
      if (time < this.#heldUntil) {
        this.#lastTime = 0;
        return this.repaint();
      }
      if (timeline.playing && library.Plotly) {
        const seconds = this.#lastTime ? (time - this.#lastTime) / 1000 : 0;
        this.#lastTime = time;
        if (!this.strained)
          this.#lateFrames = Math.max(0, this.#lateFrames + (seconds > LATE ? 1 : -1));
        timeline.advance(Math.min(0.1, seconds)); // a stall must not skip part of the run
        if (timeline.atEnd) this.pause();
        else this.repaint();
      }
      this.paint(timeline.moment);
      const waiting = this.charts.find((chart) => chart.ready && !chart.plotted);
      if (waiting) setTimeout(() => waiting.root.isConnected && waiting.plotNow());
    });
  }

  /** @param {Moment} moment */
  paint(moment) {
    const { text, cue } = this.scene;
    const { playing } = this.timeline;
    this.moment = moment;
    this.transport.paint();
    for (const chart of this.charts) chart.paint();
    if (this.runs.length > 1) {
      this.#maps.forEach(({ numbers }, i) =>
        write(numbers, this.runs[i].caption(moment.clock, text)),
      );
    }
    const { dataset } = this.root;
    if (dataset.playing !== String(playing)) dataset.playing = String(playing);
    Object.assign(dataset, { clock: moment.clock, cue: cue.id });
    if (playing && this.curves.root.ariaLabel) return;
    for (const chart of this.charts) {
      chart.root.ariaLabel = fill(text[`about_${chart.name.replace(/\d/, "")}`], {
        numbers: this.#caption(chart.name),
      });
    }
    write(this.#status, this.#caption("curves"));
  }

  /** The numbers that go with a chart. @param {string} name */
  #caption(name) {
    const runs = this.runs.filter((_, i) => name === `map${i}` || !name.startsWith("map"));
    const titled = (/** @type {Run} */ run) => (this.runs.length > 1 ? `${run.scene.title}: ` : "");
    return runs
      .map((run) => titled(run) + run.caption(this.moment.clock, this.scene.text))
      .join("; ");
  }

  play() {
    if (this.timeline.atEnd) this.timeline.seek(0);
    clearTimeout(this.#settling);
    this.timeline.playing = true;
    this.#lastTime = 0;
    this.repaint();
    this.#tell("play");
  }

  pause() {
    this.seek(this.timeline.clock);
  }

  toggle() {
    if (this.timeline.playing) this.pause();
    else this.play();
  }

  restart() {
    this.timeline.seek(0);
    if (this.timeline.playing) this.play();
    else this.pause();
  }

  /** @param {number} stops */
  step(stops) {
    this.timeline.step(stops);
    this.pause();
  }

  /** @param {number} clock */
  seek(clock) {
    this.timeline.playing = false;
    this.timeline.seek(clock);
    this.repaint();
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.#tell("pause"), SETTLE);
  }

  /** @param {Spot & {row: number | null}} spot */
  click(spot) {
    if (!this.scene.drawing) this.pause();
    clearTimeout(this.#settling);
    this.#tell("click", spot);
  }

  /** @param {string} type */
  #tell(type, details = {}) {
    const { clock, atEnd } = this.timeline;
    this.notify({ type, clock, atEnd, cue: this.scene.cue.id, ...details });
  }

  /** @param {string} name of a chart @param {"png" | "svg"} format */
  async save(name, format) {
    const chart = this.charts.find((one) => one.name === name);
    if (!chart?.ready) return;
    const { clock } = this.moment;
    const caption = this.runs.length > 1 && name === "curves" ? "" : this.#caption(name);
    // Gliding weights belong to no step, and a picture should.
    this.paint(restingAt(clock));
    const title = name.replace(/\d/, (i) => `-${"abcd"[Number(i)]}`);
    this.root.classList.add("lab-saving");
    try {
      download(await picture(chart, format, caption), `softmax-${title}-${clock}.${format}`);
    } finally {
      this.root.classList.remove("lab-saving");
    }
  }

  /** @param {Order} order */
  async #fulfil({ format, chart }) {
    if (format !== "gif") return this.save(chart, format);
    if (this.#filming) return;
    this.#progress.ariaLabel = this.scene.text.filming;
    this.root.classList.toggle("lab-filming", (this.#filming = true));
    this.root.classList.add("lab-saving"); // until Python has made the frames into a GIF
    try {
      this.notify({ type: "film", ...(await film(this, (done) => (this.#progress.value = done))) });
    } finally {
      this.root.classList.toggle("lab-filming", (this.#filming = false));
      this.repaint();
    }
  }
}
