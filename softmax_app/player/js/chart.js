/** A plotly chart for all that holds still, with canvases under and over it for all that moves. */

import { blend } from "./arrays.js";
import { library } from "./library.js";
import { element } from "./words.js";

/** @param {HTMLElement} root @returns {Theme} */
export function themeOf(root) {
  const { color, backgroundColor, fontFamily, fontSize } = getComputedStyle(root);
  return { ink: color, paper: backgroundColor, font: fontFamily, size: parseFloat(fontSize) };
}

/** What all charts share. Sizes follow the type, so that presenting enlarges everything. */
export function template(/** @type {Theme} */ { ink, paper, font, size }) {
  const axis = {
    automargin: true,
    showgrid: false,
    zeroline: false,
    showline: true,
    mirror: true,
    linecolor: "#8888",
    ticks: "outside",
    ticklen: 3,
    exponentformat: "power",
    title: { standoff: size / 3, font: { size } },
  };
  const line = { width: size / 5 };
  return {
    data: { scatter: [{ line, marker: { size: size * 0.6, line: { width: 1, color: paper } } }] },
    layout: {
      font: { color: ink, family: font, size },
      paper_bgcolor: "#0000",
      plot_bgcolor: "#0000",
      margin: { l: 3.4 * size, r: size, t: 1.9 * size, b: 3.2 * size },
      xaxis: axis,
      yaxis: axis,
      modebar: { orientation: "v", bgcolor: paper, color: ink, activecolor: ink },
      legend: {
        orientation: "h",
        x: 0,
        y: 1,
        yanchor: "bottom",
        itemclick: false,
        itemdoubleclick: false,
      },
    },
  };
}

export const LAYERS = /** @type {const} */ (["below", "above"]);
export const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  typesetMath: false,
};

/** @param {Area} area @param {number} x @param {number} y */
export const toPixels = (area, x, y) => [
  area.left + ((x - area.x[0]) / (area.x[1] - area.x[0])) * area.width,
  area.top + ((area.y[1] - y) / (area.y[1] - area.y[0])) * area.height,
];

/** The values under a pixel, or null outside. @param {Area} area @param {number[]} pixel */
export function toValues(area, [left, top]) {
  const [across, down] = [(left - area.left) / area.width, (top - area.top) / area.height];
  if (across < 0 || across > 1 || down < 0 || down > 1) return null;
  return [blend(area.x[0], area.x[1], across), blend(area.y[1], area.y[0], down)];
}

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
  #drawn = "";

  /** @param {import("./player.js").Player} player @param {string} name */
  constructor(player, name) {
    this.player = player;
    this.name = this.root.dataset.chart = name;
    this.root.role = "group";
    this.root.onpointermove = this.root.onpointerdown = (event) => this.point(this.pixelOf(event));
    this.root.onpointerleave = (event) => event.pointerType === "touch" || this.point(null);
    this.observer = new ResizeObserver(() => this.refresh());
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
    return this.width > 0 && this.#drawn !== "";
  }

  /** plotly.js has no public way to ask where the axes are; a browser test pins this one. */
  area(subplot = 0) {
    const [x, y] = ["x", "y"].map(
      (a) => this.plot._fullLayout[`${a}axis${subplot ? subplot + 1 : ""}`],
    );
    const place = { left: x._offset, top: y._offset, width: x._length, height: y._length };
    return /** @type {Area} */ ({ ...place, x: x.range, y: y.range });
  }

  /** Redraw the plotly figure, but only if it has changed: that is the slow part. */
  refresh() {
    const { clientWidth: width, clientHeight: height } = this.root;
    [this.width, this.height] = [width, height];
    if (!width || !height) return;
    const { theme, scene } = this.player;
    const signature = JSON.stringify([width, height, theme, scene.text.png]) + this.signature();
    if (signature !== this.#drawn) {
      const { data, layout } = this.figure();
      const touch = matchMedia("(pointer: coarse)").matches; // a finger must scroll the page
      Object.assign(layout, { width, height, template: template(theme), hovermode: false });
      if (touch || !this.zooms) layout.dragmode = false;
      library.Plotly.react(this.plot, data, layout, this.#config()).then(() => this.paint());
      if (!this.#drawn) {
        for (const event of ["plotly_relayout", "plotly_relayouting"]) {
          this.plot.on(event, () => this.player.repaint());
        }
      }
      this.#drawn = signature;
    }
    this.player.repaint();
  }

  #config() {
    const { text } = this.player.scene;
    const { camera, disk } = library.Plotly.Icons;
    /** @param {"png" | "svg"} format @param {unknown} icon */
    const save = (format, icon) => ({
      name: format,
      title: text[format],
      icon,
      click: () => this.player.save(this.name, format),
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
    return structuredClone({ data: this.plot.data, layout: this.plot.layout });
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
    library.Plotly.purge(this.plot);
    this.root.remove();
  }
}

/** @param {Pen} pen @param {Area} area */
export function clipTo(pen, { left, top, width, height }) {
  pen.beginPath();
  pen.rect(left, top, width, height);
  pen.clip();
}
