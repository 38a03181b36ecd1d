import { element, write } from "./dom.js";
import { Echoed } from "./handle.js";
import { legible, stroke } from "./labels.js";
import { Panel, sentence } from "./panel.js";
import { inkRamp, Thumbnail } from "./thumbnail.js";
import { number, percent } from "./words.js";

const PAD = 256; // pixels of its canvas
// The digits were cropped, scaled to the height of a 32 × 32 grid, centred, and counted in blocks.
const GRID = { side: 32, block: 4, widest: 22, stroke: 5.5 };
const SIDE = GRID.side / GRID.block;

/** @param {Pen} pen @param {number[][][]} strokes @param {string} colour @param {number} width */
function drawStrokes(pen, strokes, colour, width) {
  pen.lineCap = "round";
  for (const points of strokes) stroke(pen, [points[0], ...points], colour, width);
}

/** Strokes as the 64 counts, from 0 to 16, that the data would have of them. @param {number[][][]} strokes */
export function digitised(strokes) {
  const [xs, ys] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
  const [[left, right], [top, bottom]] = [xs, ys].map((all) => [
    Math.min(...all),
    Math.max(...all),
  ]);
  const tall = (GRID.side - GRID.stroke) / Math.max(bottom - top, (right - left) / 2, 1);
  const wide = Math.min(tall, (GRID.widest - GRID.stroke) / Math.max(right - left, 1));
  const fitted = strokes.map((points) =>
    points.map(([x, y]) => [(x - (left + right) / 2) * wide, (y - (top + bottom) / 2) * tall]),
  );
  const canvas = Object.assign(element("canvas"), { width: GRID.side, height: GRID.side });
  const pen = /** @type {Pen} */ (canvas.getContext("2d", { willReadFrequently: true }));
  pen.translate(GRID.side / 2, GRID.side / 2);
  drawStrokes(pen, fitted, "#000", GRID.stroke);
  const { data } = pen.getImageData(0, 0, GRID.side, GRID.side);
  const counts = Array(SIDE * SIDE).fill(0);
  for (let i = 0; i < GRID.side ** 2; i++) {
    const [row, column] = [i / GRID.side, i % GRID.side].map((at) => Math.floor(at / GRID.block));
    if (data[4 * i + 3] > 127) counts[row * SIDE + column]++;
  }
  return counts;
}

/** A digit of the viewer's own, and what the model makes of it at each step. @extends {Panel<PadPanelScene>} */
export class PadPanel extends Panel {
  /** @type {Echoed<number[]>} */
  #sketch = new Echoed();
  /** @type {number[][][]} */
  #strokes = [];
  #pad = Object.assign(element("canvas", "lab-pad"), { width: PAD, height: PAD, role: "img" });
  #seen = new Thumbnail(SIDE);
  /** @type {{bar: HTMLElement, value: HTMLElement}[]} */
  #rows = [];

  /** @override */
  key() {
    return this.player.theme.ink;
  }

  /** @override */
  update() {
    super.update();
    const before = String(this.#sketch.value);
    this.#sketch.hear(this.part.sketch);
    if (String(this.#sketch.value) !== before) this.#strokes = []; // a link holds only the pixels
    this.#redraw();
  }

  get #pixels() {
    return this.#sketch.value?.length === SIDE * SIDE ? this.#sketch.value : null;
  }

  /** @override */
  build() {
    const [{ text }, { scene, theme, listened }] = [this.part, this.player];
    this.#pad.ariaLabel = text.area;
    if (listened) this.#listen();
    const clear = Object.assign(element("button", "", text.clear), { hidden: !listened });
    clear.onclick = () => {
      this.#strokes = [];
      this.#moved();
      this.#rest();
    };
    this.#rows = this.run.scene.classNames.map(() => ({
      bar: element("div", "lab-bar"),
      value: element("span"),
    }));
    const bars = this.#rows.flatMap(({ bar, value }, k) => {
      const name = element("b", "", this.run.scene.classNames[k]);
      [name.style.color, bar.style.background] = [
        legible(scene.colours[k], theme),
        scene.colours[k],
      ];
      return [name, element("div", "lab-track", bar), value];
    });
    const seen = element(
      "div",
      "lab-actions",
      this.#seen.canvas,
      element("small", "", text.sees),
      clear,
    );
    const sides = [element("div", "", this.#pad, seen), element("div", "lab-odds", ...bars)];
    return [
      sentence(listened ? text.hint : text.fixed, "hint"),
      element("div", "lab-sketching", ...sides),
    ];
  }

  #listen() {
    const pad = this.#pad;
    /** @param {PointerEvent} event */
    const place = ({ offsetX, offsetY }) =>
      [offsetX, offsetY].map((at) => (at * PAD) / pad.clientWidth);
    pad.onpointerdown = (event) => {
      pad.setPointerCapture(event.pointerId);
      this.#strokes.push([place(event)]);
      this.#moved();
    };
    pad.onpointermove = (event) => {
      if (!this.#sketch.moving) return;
      this.#strokes.at(-1)?.push(place(event));
      this.#moved();
    };
    pad.onpointerup = pad.onpointercancel = this.#rest;
  }

  #moved() {
    this.#sketch.move(this.#strokes.length ? digitised(this.#strokes) : []);
    this.#redraw();
  }

  #rest = () =>
    this.#sketch.letGo() &&
    this.player.tell("look", { cue: undefined, sketch: this.#sketch.value });

  #redraw() {
    const { theme } = this.player;
    const pen = /** @type {Pen} */ (this.#pad.getContext("2d"));
    const seen = this.#seen.paint(this.#pixels ?? [], inkRamp([0, GRID.block ** 2], theme));
    pen.clearRect(0, 0, PAD, PAD);
    pen.imageSmoothingEnabled = false;
    if (this.#strokes.length) drawStrokes(pen, this.#strokes, theme.ink, PAD / 14);
    else pen.drawImage(seen, 0, 0, PAD, PAD);
    this.rewrite();
  }

  /** @param {number} snapshot */
  #outputs(snapshot) {
    return this.#pixels && this.run.outputs(this.#pixels, this.run.kept(snapshot));
  }

  /** @override @param {number} snapshot */
  move(snapshot) {
    const outputs = this.#outputs(snapshot);
    this.#rows.forEach(
      ({ bar }, k) =>
        (bar.style.transform = `scaleX(${Math.max(0, Math.min(1, outputs?.[k] ?? 0))})`),
    );
  }

  /** @override @param {number} snapshot */
  fill(snapshot) {
    const outputs = this.#outputs(snapshot);
    const spell = (/** @type {number} */ value) =>
      this.run.scene.probabilities ? percent(value) : number(value, 2);
    this.#rows.forEach(({ value }, k) => write(value, spell(outputs?.[k] ?? NaN)));
  }
}
