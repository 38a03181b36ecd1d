import { toPixels, toValues } from "./area.js";
import { Echoed, follow, Handle } from "./handle.js";
import { dot, letter, stroke } from "./labels.js";
import { Panel, sentence } from "./panel.js";
import { crossings, SliceChart, spotOn } from "./slice_chart.js";
import { fill } from "./words.js";

const SHORTEST = 12; // pixels; a shorter drag is a click

/** A line across the map, and the scores along it. @extends {Panel<SlicePanelScene>} */
export class SlicePanel extends Panel {
  #chart = new SliceChart(this);
  /** @type {Echoed<number[]>} */
  #line = new Echoed();
  /** @type {Handle[]} */
  #handles = [];
  /** @override */
  charts = [this.#chart];
  /** @override */
  takesDrags = this.player.listened;

  get line() {
    return this.#line.value ?? this.part.line;
  }

  /** @override */
  update() {
    super.update();
    this.#line.hear(this.part.line);
    if (!this.#line.moving) this.#chart.rescale();
  }

  /** @override */
  build() {
    const { text } = this.part;
    for (const { root } of this.#handles) root.remove();
    this.#handles = [..."AB"].flatMap((letter, end) => {
      const move = (/** @type {number[]} */ pixel) => this.#moveEnd(end, pixel);
      return this.takesDrags ? [new Handle(fill(text.end, { letter }), move, this.#rest)] : [];
    });
    return [sentence(this.takesDrags ? text.hint : text.fixed, "hint"), this.#chart.root];
  }

  /** @param {number} end @param {number[]} pixel */
  #moveEnd(end, pixel) {
    const line = [...this.line];
    line.splice(2 * end, 2, ...(this.map.spotAt(pixel) ?? line.slice(2 * end, 2 * end + 2)));
    this.#line.move(line);
    this.player.repaint();
  }

  #rest = () => {
    if (!this.#line.letGo()) return;
    this.player.tell("look", { line: this.line });
    this.#chart.rescale();
    this.#chart.refresh();
  };

  /** A mouse draws a new line. A finger moves the ends, and can still scroll. @override @param {number[]} from */
  press(from) {
    if (!this.takesDrags || !toValues(this.map.area(), from)) return;
    const move = (/** @type {number[]} */ to) => {
      if (Math.hypot(to[0] - from[0], to[1] - from[1]) < SHORTEST) return;
      this.#moveEnd(0, from);
      this.#moveEnd(1, to);
    };
    follow(this.map, move, this.#rest);
  }

  /** @override @param {Pen} pen */
  mark(pen) {
    const { map, line } = this;
    const { theme } = this.player;
    const at = (/** @type {number} */ share) => {
      const [x, y] = spotOn(line, share);
      return toPixels(map.area(), x, y);
    };
    const ends = [at(0), at(1)];
    stroke(pen, ends, theme.paper, theme.size / 2.5);
    stroke(pen, ends, theme.ink, theme.size / 5);
    for (const share of crossings(map.scorer, line))
      dot(pen, at(share), theme.size / 2.6, theme.paper, theme.ink);
    ends.forEach((pixel, end) => {
      dot(pen, pixel, 0.75 * theme.size, theme.ink, theme.paper);
      letter(pen, "AB"[end], pixel, theme.paper, { ...theme, paper: theme.ink }, "center");
      this.#handles[end]?.place(map, pixel);
    });
  }

  /** @override */
  remove() {
    for (const { root } of this.#handles) root.remove();
    super.remove();
  }
}
