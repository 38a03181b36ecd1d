import { toValues } from "./area.js";
import { Chart } from "./chart.js";
import { NUDGES } from "./handle.js";
import { BATCH_COLOUR } from "./marks.js";

/** What the map and the wheel share: one run, its panel, and a crosshair for the keyboard. */
export class RunChart extends Chart {
  /** @param {import("./player.js").Player} player @param {number} index of its run */
  constructor(player, index) {
    super(player, `map${index}`);
    this.index = index;
    this.root.tabIndex = 0;
    this.root.onkeydown = (event) => this.#key(event);
    this.root.onblur = () => {
      this.point(null);
      player.repaint();
    };
  }

  get run() {
    return this.player.runs[this.index];
  }

  /** The open panel, if it is about this run. */
  get panel() {
    const { board, scene } = this.player;
    return scene.panel?.run === this.index && !scene.drawing ? board.panel : null;
  }

  /** @override */
  get caption() {
    return this.player.caption([this.run]);
  }

  /** What its marks mean. @returns {Mark[]} */
  get key() {
    const [{ text }, { ink }] = [this.player.scene, this.player.theme];
    const withTest = this.run.testPoints.length || this.run.scene.wheel?.withTest;
    return [
      { name: text.wrong, colour: ink },
      ...(withTest ? [{ name: text.test, colour: "#888888", hollow: true }] : []),
      ...(this.run.batches ? [{ name: text.batch, colour: BATCH_COLOUR }] : []),
    ];
  }

  /** Where the keyboard's crosshair is. */
  get cursor() {
    return this.player.keys.tabbed && document.activeElement === this.root ? this.pointer : null;
  }

  /** Where a training point is drawn, if it is. @param {number} _id @returns {number[] | undefined} */
  pixelOfPoint(_id) {
    return undefined;
  }

  /** Where the samples of a confusion matrix's cell are drawn. @param {Cell} _cell @returns {number[][]} */
  pixelsOfCell(_cell) {
    return [];
  }

  /** @override */
  get clicksAtOnce() {
    const { drawing, panel } = this.player.scene;
    return drawing || !this.zooms || (panel?.kind === "point" && !this.zoom);
  }

  /** A click holds for as long as the data does, whichever run is on it by then. */
  tellClick(
    /** @type {number | null} */ point,
    [x, y] = /** @type {number[]} */ ([0, 0]),
    label = 0,
  ) {
    const { dataKey } = this.run.scene;
    this.player.tell("click", { cue: undefined, dataKey, run: this.index, x, y, point, label });
  }

  /** With the keyboard, the arrow keys move a crosshair and Enter clicks. */
  #key(/** @type {KeyboardEvent} */ event) {
    const nudge = NUDGES[event.key];
    const forUs = event.target === this.root && (nudge || event.key === "Enter");
    if (!forUs || !this.player.keys.tabbed) return;
    event.preventDefault();
    const area = this.area();
    const from = this.pointer ?? [area.left + area.width / 2, area.top + area.height / 2];
    const to = from.map((value, i) => value + (nudge?.[i] ?? 0) * (event.shiftKey ? 2 : 10));
    this.point(toValues(area, to) ? to : from);
    if (!nudge) this.click(from, false);
    this.player.repaint();
  }
}
