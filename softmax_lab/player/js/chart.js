/** A plotly chart for all that holds still, with canvases under and over it for all that moves. */

import { element } from "./dom.js";
import { library } from "./library.js";
import { CONFIG, margins, template } from "./theme.js";

export const LAYERS = /** @type {const} */ (["below", "above"]);

export class Chart {
  canvases = { below: element("canvas"), above: element("canvas", "lab-cover") };
  /** @type {any} */
  plot = element("div", "lab-plot");
  tip = element("div", "lab-tip");
  root = element("div", "lab-chart", this.canvases.below, this.plot, this.canvases.above, this.tip);
  zooms = true;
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

  /** @param {import("./player.js").Player} player @param {string} name */
  constructor(player, name) {
    this.player = player;
    this.name = this.root.dataset.chart = name;
    this.root.role = "group";
    this.root.onpointermove = this.root.onpointerdown = (event) => this.point(this.pixelOf(event));
    this.root.onpointerleave = (event) => event.pointerType === "touch" || this.point(null);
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

  /** What paints each canvas. One that is not needed costs nothing. @returns {Painters} */
  get painters() {
    return {};
  }

  /** The tooltip's lines: colour, name, value. @param {number[]} _pixel @returns {string[][]} */
  describe(_pixel) {
    return [];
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
      this.refresh();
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
    const { theme, scene } = this.player;
    const signature = JSON.stringify([width, height, theme, scene.text.png]) + this.signature();
    if (signature !== this.#signature) {
      this.#signature = signature;
      const { layout } = (this.shown = this.figure());
      const touch = matchMedia("(pointer: coarse)").matches; // a finger must scroll the page
      Object.assign(layout, { width, height, template: template(theme), hovermode: false });
      layout.margin = { ...margins(theme), ...layout.margin, autoexpand: false };
      if (touch || !this.zooms) layout.dragmode = false;
      this.plotted = false;
      this.root.classList.add("lab-stale");
    }
    this.player.repaint();
  }

  plotNow() {
    if (this.plotted || !this.ready || !library.Plotly) return;
    const first = !this.plot.on;
    library.Plotly.react(this.plot, this.shown.data, this.shown.layout, this.#config());
    this.shown = { data: this.plot.data, layout: this.plot.layout }; // plotly keeps its ranges true
    this.plotted = true;
    this.root.classList.remove("lab-stale");
    this.paint();
    this.player.repaint();
    if (!first) return;
    for (const type of ["plotly_relayouting", "plotly_relayout"]) {
      this.plot.on(type, (/** @type {Record<string, number>} */ ranges) => {
        this.#drag = type === "plotly_relayouting" ? ranges : {};
        this.player.repaint();
      });
    }
  }

  /** New functions in a config would make plotly start from nothing, so these are made once. */
  #savers = {
    png: () => this.player.save(this.name, "png"),
    svg: () => this.player.save(this.name, "svg"),
  };

  #config() {
    const { text } = this.player.scene;
    const { camera, disk } = library.Plotly.Icons;
    /** @param {"png" | "svg"} format @param {unknown} icon */
    const save = (format, icon) => ({
      name: format,
      title: text[format],
      icon,
      click: this.#savers[format],
    });
    const zoom = this.zooms ? ["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d", "resetScale2d"] : [];
    const dictionary = {
      Zoom: text.zoom,
      Pan: text.pan,
      "Zoom in": text.zoom_in,
      "Zoom out": text.zoom_out,
      "Reset axes": text.reset_axes,
    };
    return {
      ...CONFIG,
      doubleClick: this.player.scene.drawing ? false : "reset",
      modeBarButtons: [[save("png", camera), save("svg", disk), ...zoom]],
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
    pen.reset();
    pen.scale(density, density);
    painter.call(this, pen, forPicture);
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
    const lines = pixel && this.ready ? this.describe(pixel) : [];
    this.tip.replaceChildren(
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
