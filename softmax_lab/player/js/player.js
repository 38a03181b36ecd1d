/** Shows a Scene. It knows nothing of its host, so an exported file is this same player. */

import { Board } from "./board.js";
import { element, write } from "./dom.js";
import { Footer } from "./footer.js";
import { headline } from "./headline.js";
import { Keys } from "./keys.js";
import { library } from "./library.js";
import { download, film, picture } from "./pictures.js";
import { Run } from "./run.js";
import { Sheet } from "./slide.js";
import { themeOf } from "./theme.js";
import { restingAt, Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const LATE = 0.03; // seconds between frames
const PATIENCE = 6; // late frames, less those on time since
const HOLD = 250; // milliseconds, at most
const IDLE = 2500; // milliseconds
const SETTLE = 80; // milliseconds without a further step before the host is told

export class Player {
  timeline = new Timeline();
  moment = this.timeline.moment;
  /** @type {Run[]} */
  runs = [];
  /** Whether playback has left step 0, and reached the end, since the last cue. */
  started = false;
  ended = false;
  #headline = element("p", "lab-headline");
  #progress = element("progress", "lab-film");
  #status = element("div", "lab-unseen");
  #frame = 0;
  #lastTime = 0;
  #lateFrames = 0;
  #heldUntil = 0;
  #settling = 0;
  #resting = 0;
  #filming = false;
  #notify;

  /**
   * @param {HTMLElement} parent @param {Scene} scene
   * @param {Notify} [notify] without it, nothing is offered that a host would have to do
   */
  constructor(parent, scene, notify) {
    this.scene = scene;
    this.#notify = notify;
    this.listened = Boolean(notify);
    this.keys = new Keys(this);
    this.transport = new Transport(this);
    this.board = new Board(this);
    this.footer = new Footer(this);
    const parts = [this.#headline, this.transport.root, this.board.root, this.footer.root];
    this.root = element("div", "lab", ...parts, this.#progress, this.#status);
    this.#status.role = "status";
    this.sheet = new Sheet(this);
    this.sheet.picture.append(this.root);
    parent.append(this.sheet.root);
    for (const type of ["pointermove", "pointerdown"]) addEventListener(type, () => this.#wake());
    this.theme = themeOf(this.root);
    new ResizeObserver(() => this.refresh()).observe(this.root);
    this.show(scene, true);
  }

  /** On a slow machine, play with coarser maps rather than in jerks. */
  get strained() {
    return this.timeline.playing && this.#lateFrames >= PATIENCE;
  }

  /** @param {Scene} scene */
  show(scene, first = false) {
    const cued = first || scene.cue.id !== this.scene.cue.id;
    const waited = this.timeline.goal !== null;
    this.scene = scene;
    this.runs = scene.runs.map(
      (run, i) => new Run(run, scene.histories[i], scene.references[i], scene.decimals),
    );
    this.timeline.load(scene.pace);
    this.#heldUntil = 0;
    if (cued) this.#obey(scene.cue);
    if (cued || waited) this.#reportSoon();
    this.moment = this.timeline.moment;

    this.root.hidden = !scene.runs.length && !scene.figure;
    this.root.classList.toggle("lab-drawing", scene.drawing);
    Object.assign(this.root.dataset, { runs: scene.runs.length, panel: scene.panel?.kind ?? "" });
    this.#headline.replaceChildren(...headline(scene));
    this.sheet.update();
    this.board.update();
    this.transport.update();
    this.#wake(this.root.classList.contains("lab-idle") && scene.presenting);
    this.footer.update();
    this.refresh();
  }

  /** @param {Cue} cue */
  #obey({ action, start }) {
    const { timeline } = this;
    const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
    timeline.playing = action === "play" || (action === "auto" && !still);
    timeline.aim(action === "end" ? Infinity : (start ?? timeline.clock));
    [this.started, this.ended] = [action !== "wait", false];
    this.#lastTime = this.#lateFrames = 0;
  }

  /** After a change of scene, size or theme. */
  refresh() {
    if (!this.root.isConnected) return;
    const { ink } = this.theme;
    this.theme = themeOf(this.root);
    if (this.theme.ink !== ink) this.board.panel?.update();
    for (const chart of this.board.charts) chart.refresh();
    this.repaint();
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
      // With two players on one page, Chromium calls each twice a frame.
      if (timeline.playing && time === this.#lastTime) return this.repaint();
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
      const waiting = this.board.charts.find((chart) => chart.ready && !chart.plotted);
      if (waiting) setTimeout(() => waiting.root.isConnected && waiting.plotNow());
    });
  }

  /** @param {Moment} moment */
  paint(moment) {
    const { playing } = this.timeline;
    const { dataset } = this.root;
    const first = dataset.cue !== this.scene.cue.id;
    this.moment = moment;
    this.transport.paint();
    this.board.paint();
    if (dataset.playing !== String(playing)) dataset.playing = String(playing);
    Object.assign(dataset, { clock: moment.clock, cue: this.scene.cue.id });
    if (playing && !first) return;
    for (const chart of this.board.charts) chart.root.ariaLabel = chart.summary;
    write(this.#status, this.caption());
  }

  /** The numbers of the shown step. @param {Run[]} runs */
  caption(runs = this.runs) {
    const titled = (/** @type {Run} */ run) => (this.runs.length > 1 ? `${run.scene.title}: ` : "");
    return runs
      .map((run) => titled(run) + run.caption(this.moment.clock, this.scene.text))
      .join("; ");
  }

  play() {
    if (this.timeline.atEnd) this.timeline.seek(0);
    this.timeline.playing = true;
    this.#lastTime = 0;
    this.#moved();
    this.report();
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
    this.#moved();
    this.#reportSoon();
  }

  #moved() {
    const { playing, clock, atEnd } = this.timeline;
    this.board.panel?.timeMoved();
    this.started ||= playing || clock > 0;
    this.ended ||= atEnd;
    this.footer.update();
    this.sheet.update();
    this.repaint();
  }

  /** On the projector, a slide's buttons hide while the pointer rests. */
  #wake(idle = false) {
    clearTimeout(this.#resting);
    this.root.classList.toggle(
      "lab-idle",
      idle && this.scene.presenting && Boolean(this.scene.slide),
    );
    if (!idle) this.#resting = setTimeout(() => this.#wake(true), IDLE);
  }

  #reportSoon() {
    clearTimeout(this.#settling);
    this.#settling = setTimeout(() => this.timeline.playing || this.report(), SETTLE);
  }

  /** Tell the host whether we are playing, or else where we stand. */
  report() {
    const { playing, clock, atEnd } = this.timeline;
    const steps = this.runs.map((run) => run.steps[run.snapshot(clock)]);
    if (steps.length || this.scene.figure?.frames)
      this.tell(playing ? "play" : "pause", { clock, atEnd, steps });
  }

  /** An event is about the present runs, unless its details say otherwise. @param {string} type */
  tell(type, details = {}) {
    this.#notify?.({ type, cue: this.scene.cue.id, ...details });
  }

  /** @param {Order} order */
  async fulfil({ format, chart: name }) {
    const chart = this.board.charts.find((one) => one.name === name);
    this.root.classList.add("lab-saving");
    try {
      if (format === "gif") await this.#film();
      else if (chart?.ready) {
        const { clock } = this.moment;
        this.paint(restingAt(clock)); // gliding weights belong to no step, and a picture should
        const title = name.replace(/\d/, (i) => `-${"abcd"[Number(i)]}`);
        download(await picture(chart, format), `softmax-${title}-${clock}.${format}`);
      }
    } finally {
      this.root.classList.remove("lab-saving");
    }
  }

  async #film() {
    if (this.#filming) return;
    this.#progress.ariaLabel = this.scene.text.filming;
    this.root.classList.toggle("lab-filming", (this.#filming = true));
    try {
      const made = await film(this, (done) => (this.#progress.value = done));
      if (made) this.tell("film", made);
    } finally {
      this.root.classList.toggle("lab-filming", (this.#filming = false));
      this.repaint();
    }
  }
}
