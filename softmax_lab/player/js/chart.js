/** A plotly chart for all that holds still, with canvases under and over it for all that moves. */

import { element } from "./dom.js";
import { library } from "./library.js";
import { CONFIG, margins, template } from "./theme.js";
import { fill } from "./words.js";

export const LAYERS = /** @type {const} */ (["below", "above"]);

const DOUBLE_CLICK = { within: 500, awaited: 300 }; // milliseconds

export class Chart {
  canvases = { below: element("canvas"), above: element("canvas", "lab-cover") };
  /** @type {any} */
  plot = element("div", "lab-plot");
  tip = element("div", "lab-tip");
  root = element("div", "lab-chart", this.canvases.below, this.plot, this.canvases.above, this.tip);
  zooms = true;
  saves = true;
  width = 0;
  height = 0;
  /** @type {number[] | null} */
  pointer = null;
  /** Plotting takes several frames' time, so a new figure waits until one frame has been shown. */
  plotted = false;
  /** @type {Figure} */
  shown = { data: [], layout: {} };
  #signature = "";
  /** @type {Record<string, number>} */
  #drag = {};
  /** The viewer's own ranges. @type {{key: string, x: number[], y: number[]} | null} */
  zoom = null;
  #dragmode = "zoom";
  #pressed = false;
  /** @type {{event: PointerEvent, timer: number} | null} */
  #lastClick = null;

  /** @param {import("./player.js").Player} player @param {string} name */
  constructor(player, name) {
    this.player = player;
    this.name = this.root.dataset.chart = name;
    this.root.role = "group";
    this.root.onpointermove = this.root.onpointerdown = (event) => this.point(this.pixelOf(event));
    this.root.onpointerleave = (event) => event.pointerType === "touch" || this.point(null);
    this.root.addEventListener("pointerdown", (event) => this.#press(event));
    this.observer = new ResizeObserver(() => this.#resize());
    this.observer.observe(this.root);
  }

  /** @returns {Figure} */
  figure() {
    return { data: [], layout: {} };
  }

  /** Changes whenever `figure` would. */
  signature() {
    return "";
  }

  /** Whether a drag zooms or pans. */
  get drags() {
    return true;
  }

  /** A zoom is kept for as long as this stays the same. */
  zoomKey() {
    return "";
  }

  /** The numbers that go with it. */
  get caption() {
    return this.player.caption();
  }

  /** For those who cannot see it. */
  get summary() {
    const about = this.player.scene.text[`about_${this.name.replace(/\d/, "")}`];
    return fill(about, { numbers: this.caption });
  }

  /** @param {number[]} _pixel @param {boolean} _touch */
  click(_pixel, _touch) {}

  /** Whether a click need not wait to see if it is the first of two. */
  get clicksAtOnce() {
    return false;
  }

  /** What paints each canvas. One that is not needed costs nothing. @returns {Painters} */
  get painters() {
    return {};
  }

  /** The tooltip's lines: colour, name, value. @param {number[]} _pixel @returns {string[][]} */
  describe(_pixel) {
    return [];
  }

  /** A picture above those lines. @param {number[]} _pixel @returns {Node | null} */
  illustration(_pixel) {
    return null;
  }

  get ready() {
    return this.width > 0 && this.#signature !== "";
  }

  /** The margins are ours and fixed, so the axes' places are known even before plotly has drawn. */
  area(subplot = 0) {
    const { layout } = this.shown;
    const { l, r, t, b } = layout.margin;
    const [across, up] = ["x", "y"].map((a) => layout[`${a}axis${subplot ? subplot + 1 : ""}`]);
    const [[x0, x1], [y0, y1]] = [across.domain ?? [0, 1], up.domain ?? [0, 1]];
    const [width, height] = [layout.width - l - r, layout.height - t - b];
    /** @param {string} name @param {number[]} range */
    const dragged = (name, range = [0, 1]) =>
      range.map((end, i) => this.#drag[`${name}.range[${i}]`] ?? end);
    return /** @type {Area} */ ({
      left: l + x0 * width,
      top: t + (1 - y1) * height,
      width: (x1 - x0) * width,
      height: (y1 - y0) * height,
      x: dragged("xaxis", across.range),
      y: dragged("yaxis", up.range),
    });
  }

  #measure() {
    [this.width, this.height] = [this.root.clientWidth, this.root.clientHeight];
    for (const { style } of Object.values(this.canvases)) {
      Object.assign(style, { width: `${this.width}px`, height: `${this.height}px` });
    }
  }

  /** After this frame, so that whatever has taken our room shows first. */
  #resize() {
    setTimeout(() => {
      if (!this.root.isConnected) return;
      this.#measure();
      if (!this.player.board.charts.includes(this)) return;
      this.player.refresh(); // the heatmaps follow the map's shape
      this.plotNow();
    });
  }

  /** Make the figure again, but only if it has changed: plotting it is the slow part. */
  refresh() {
    if (!this.ready) this.#measure();
    const { width, height } = this;
    const hidden = !width || !height;
    this.root.classList.toggle("lab-stale", !hidden && !this.plotted);
    if (hidden) return;
    if (this.zoom?.key !== this.zoomKey()) this.zoom = null;
    this.root.toggleAttribute("data-zoomed", Boolean(this.zoom));
    const { theme, scene } = this.player;
    const signature = JSON.stringify([width, height, theme, scene.text.png]) + this.signature();
    if (signature !== this.#signature) {
      this.#signature = signature;
      const { layout } = (this.shown = this.figure());
      const touch = matchMedia("(pointer: coarse)").matches; // a finger must scroll the page
      Object.assign(layout, { width, height, template: template(theme), hovermode: false });
      layout.margin = { ...margins(theme), ...layout.margin, autoexpand: false };
      layout.dragmode = !touch && this.zooms && this.drags && this.#dragmode;
      this.plotted = false;
      this.root.classList.add("lab-stale");
    }
    this.player.repaint();
  }

  plotNow() {
    // Plotting would end a drag.
    if (this.plotted || this.#pressed || !this.ready || !library.Plotly) return;
    const first = !this.plot.on;
    library.Plotly.react(this.plot, this.shown.data, this.shown.layout, this.#config());
    this.shown = { data: this.plot.data, layout: this.plot.layout }; // plotly keeps its ranges true
    this.plotted = true;
    this.root.classList.remove("lab-stale");
    this.paint();
    this.player.repaint();
    if (!first) return;
    this.plot.on("plotly_relayouting", (/** @type {Record<string, number>} */ ranges) => {
      this.#drag = ranges;
      this.player.repaint();
    });
    this.plot.on("plotly_relayout", (/** @type {Record<string, any>} */ changes) => {
      const { xaxis, yaxis } = this.plot.layout;
      this.#drag = {};
      this.#dragmode = changes.dragmode ?? this.#dragmode;
      if (Object.keys(changes).some((key) => key.includes("range")))
        this.#setZoom({ key: this.zoomKey(), x: [...xaxis.range], y: [...yaxis.range] });
    });
  }

  /** plotly would go back to the ranges of the first figure that it was given, so zoom is ours. */
  #setZoom(/** @type {Chart["zoom"]} */ zoom) {
    if (!zoom && !this.zoom) return;
    this.zoom = zoom;
    this.#signature = "out of date";
    this.refresh();
  }

  /** @param {Figure["layout"]} layout */
  applyZoom({ xaxis, yaxis }) {
    if (this.zoom) [xaxis.range, yaxis.range] = [[...this.zoom.x], [...this.zoom.y]];
  }

  /** plotly covers the page while a button is down, so the release is heard on the window. */
  #press(/** @type {PointerEvent} */ down) {
    if (down.button || /** @type {Element} */ (down.target).closest(".modebar")) return;
    const listening = new AbortController();
    /** @param {PointerEvent} from @param {PointerEvent} to */
    const near = (from, to) => Math.hypot(to.clientX - from.clientX, to.clientY - from.clientY) < 8;
    const release = (/** @type {PointerEvent} */ up) => {
      listening.abort();
      this.#pressed = false;
      this.player.repaint();
      if (up.type !== "pointerup" || !near(down, up)) return;
      const [before, touch] = [this.#lastClick, down.pointerType === "touch"];
      const pixel = this.pixelOf(down);
      this.#lastClick = { event: down, timer: 0 };
      const soon = before && down.timeStamp - before.event.timeStamp < DOUBLE_CLICK.within;
      if (soon && near(before.event, down)) {
        clearTimeout(before.timer);
        if (!this.player.scene.drawing) this.#setZoom(null);
      } else if (touch || this.clicksAtOnce) this.click(pixel, touch);
      else {
        const click = () => this.root.isConnected && this.click(pixel, touch);
        this.#lastClick.timer = setTimeout(click, DOUBLE_CLICK.awaited);
      }
    };
    this.#pressed = true;
    addEventListener("pointerup", release, { signal: listening.signal });
    addEventListener("pointercancel", release, { signal: listening.signal });
  }

  /** New functions in a config would make plotly start from nothing, so these are made once. */
  #actions = {
    png: () => this.player.fulfil({ chart: this.name, format: "png" }),
    svg: () => this.player.fulfil({ chart: this.name, format: "svg" }),
    reset_axes: () => this.#setZoom(null),
  };

  #config() {
    const { text } = this.player.scene;
    const { camera, disk, home } = library.Plotly.Icons;
    /** @param {"png" | "svg" | "reset_axes"} name @param {unknown} icon */
    const button = (name, icon) => ({ name, title: text[name], icon, click: this.#actions[name] });
    const zoom = ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", button("reset_axes", home)];
    const dictionary = {
      Zoom: text.zoom,
      Pan: text.pan,
      "Zoom in": text.zoom_in,
      "Zoom out": text.zoom_out,
    };
    return {
      ...CONFIG,
      ...(!this.saves && { displayModeBar: false }),
      doubleClick: false,
      modeBarButtons: [[button("png", camera), button("svg", disk), ...(this.zooms ? zoom : [])]],
      locale: "lab",
      locales: { lab: { dictionary } },
    };
  }

  paint() {
    if (!this.ready) return;
    for (const layer of LAYERS) {
      const canvas = this.canvases[layer];
      const unused = !this.drawOn(canvas, layer, devicePixelRatio, false);
      if (canvas.hidden !== unused) canvas.hidden = unused;
    }
    if (this.pointer) this.point(this.pointer);
  }

  /**
   * Returns whether there was anything to draw.
   * @param {HTMLCanvasElement} canvas @param {keyof Painters} layer
   * @param {number} density @param {boolean} forPicture
   */
  drawOn(canvas, layer, density, forPicture) {
    const painter = this.painters[layer];
    if (!painter) return false;
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * density));
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    const pen = /** @type {Pen} */ (canvas.getContext("2d"));
    pen.clearRect(0, 0, width, height);
    pen.save();
    pen.scale(density, density);
    painter.call(this, pen, forPicture);
    pen.restore();
    return true;
  }

  /** The figure for a picture of the shown step. @returns {Figure} */
  still() {
    return structuredClone(this.shown);
  }

  /** @param {MouseEvent} event */
  pixelOf(event) {
    const { left, top } = this.root.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** Show the tooltip for a pixel, or hide it. @param {number[] | null} pixel */
  point(pixel) {
    this.pointer = pixel;
    const lines =
      pixel && this.ready && this.player.board.charts.includes(this) ? this.describe(pixel) : [];
    const picture = pixel && lines.length ? this.illustration(pixel) : null;
    this.tip.replaceChildren(
      ...(picture ? [picture] : []),
      ...lines.map(([colour, name, value]) => {
        const line = element("div", "", element("span", "", name), element("b", "", value));
        line.style.borderColor = colour || "transparent";
        return line;
      }),
    );
    if (!pixel) return;
    const [x, y] = pixel;
    const across = x > this.width / 2 ? "calc(-100% - 16px)" : "16px";
    this.tip.style.transform = `translate(${x}px, ${y}px) translate(${across}, ${(-100 * y) / this.height}%)`;
  }

  remove() {
    this.observer.disconnect();
    library.Plotly?.purge(this.plot);
    this.root.remove();
  }
}
