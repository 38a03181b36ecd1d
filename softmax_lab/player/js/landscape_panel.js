import { clipTo, toPixels, toValues } from "./area.js";
import { between, blend, floorIndex, unpack } from "./arrays.js";
import { Chart } from "./chart.js";
import { channels, element, write } from "./dom.js";
import { Bitmap } from "./field.js";
import { dot, legible, letter, stroke } from "./labels.js";
import { Panel, sentence } from "./panel.js";
import { fill, number } from "./words.js";

/**
 * The loss between the nodes of its grid. Roots are blended, since near its floor a bowl's are straight.
 * @param {Survey} survey @returns {(across: number, up: number) => number} by shares of its sides
 */
function surface({ losses, floor }) {
  const roots = Float64Array.from(unpack(losses), (loss) => Math.sqrt(Math.max(0, loss - floor)));
  const nodes = Math.sqrt(roots.length);
  return (across, up) => {
    const [x, y] = [across * (nodes - 1), up * (nodes - 1)];
    const [column, row] = [Math.min(x | 0, nodes - 2), Math.min(y | 0, nodes - 2)];
    const i = row * nodes + column;
    const below = blend(roots[i], roots[i + 1], x - column);
    const above = blend(roots[i + nodes], roots[i + nodes + 1], x - column);
    return floor + blend(below, above, y - row) ** 2;
  };
}

/** Bands that gain colour with height, parted by lines. @param {Survey} survey @param {number} width @param {number} height @param {Theme} theme */
function contours(survey, width, height, theme) {
  const [bitmap, lossAt] = [new Bitmap(width, height), surface(survey)];
  const paper = channels(theme.paper);
  const slate = paper[0] < 128 ? [150, 172, 205] : [96, 116, 146];
  const edges = [-Infinity, ...survey.levels];
  /** @param {number} mix */
  const colour = (mix) =>
    paper.reduce((sum, level, i) => sum | (blend(level, slate[i], mix) << (8 * i)), 0xff000000);
  const [fills, lines] = [0, 0.22].map((more) =>
    edges.map((_, band) => colour(more + (0.62 * band) / edges.length)),
  );
  const above = new Uint8Array(width);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const band = floorIndex(edges, lossAt((column + 0.5) / width, 1 - (row + 0.5) / height));
      const edge = (row && band !== above[column]) || (column && band !== above[column - 1]);
      bitmap.pixels[row * width + column] = (edge ? lines : fills)[(above[column] = band)];
    }
  }
  return bitmap.finish();
}

/** Contours of the loss, with each run's path as far as it has played. */
class LandscapeChart extends Chart {
  /** @override */
  zooms = false;
  /** @type {{key: string, survey: Survey, image: OffscreenCanvas} | undefined} */
  #ground;

  /** @param {LandscapePanel} panel */
  constructor(panel) {
    super(panel.player, "landscape");
    this.panel = panel;
  }

  get #survey() {
    return /** @type {Survey} */ (this.panel.part.survey);
  }

  /** @override */
  signature() {
    const { x, y, optimum } = this.#survey;
    return JSON.stringify([x, y, !optimum, this.panel.part.text]);
  }

  /** @override */
  figure() {
    const [{ x, y, optimum }, { text }] = [this.#survey, this.panel.part];
    const { size } = this.player.theme;
    const layout = {
      margin: { t: 4, r: size, b: 2.9 * size, l: 3.4 * size },
      xaxis: { title: { text: optimum ? text.along : text.along_no_optimum }, range: [...x] },
      yaxis: { title: { text: text.across }, range: [...y], nticks: 6 },
    };
    return { data: [{ type: "scatter", x: [], y: [] }], layout };
  }

  /** @override */
  get painters() {
    return { below: this.#paint };
  }

  /** @param {Pen} pen */
  #paint(pen) {
    const [area, survey, { theme }] = [this.area(), this.#survey, this.player];
    const [width, height] = [area.width, area.height].map((side) =>
      Math.max(1, Math.round(side * pen.getTransform().a)),
    );
    const key = String([width, height, theme.paper]);
    if (this.#ground?.key !== key || this.#ground.survey !== survey)
      this.#ground = { key, survey, image: contours(survey, width, height, theme) };
    pen.drawImage(this.#ground.image, area.left, area.top, area.width, area.height);
    clipTo(pen, area);
    this.#heights(pen, area);
    this.#paths(pen, area);
  }

  /** Each contour's loss, where it crosses a line up from the valley's floor. @param {Pen} pen @param {Area} area */
  #heights(pen, area) {
    const [survey, { theme }] = [this.#survey, this.player];
    const [lossAt, across, size] = [surface(survey), 0.955, 0.8 * theme.size];
    let [band, used] = [Infinity, -Infinity];
    for (let up = area.height / 2; up < area.height - size / 2; up++) {
      const now = survey.levels.findLastIndex((level) => level < lossAt(across, up / area.height));
      if (now > band && up - used > 1.2 * size) {
        const pixel = [area.left + across * area.width, area.top + area.height - (used = up)];
        letter(
          pen,
          String(survey.levels[now]),
          pixel,
          theme.ink,
          { ...theme, paper: "#0000" },
          "center",
          size,
        );
      }
      band = now;
    }
  }

  /** @param {Pen} pen @param {Area} area */
  #paths(pen, area) {
    const { runs, moment, theme, scene } = this.player;
    const [{ paths, optimum }, { text }] = [this.#survey, this.panel.part];
    const shown = runs.flatMap((run, i) => {
      const path = paths[i] && unpack(paths[i]);
      if (!path) return [];
      const at = (/** @type {number} */ snapshot) =>
        toPixels(area, path[2 * snapshot], path[2 * snapshot + 1]);
      /** @param {number} clock */
      const near = (clock) => {
        const { before, after, mix } = between(run.clock, clock);
        return at(before).map((pixel, axis) => blend(pixel, at(after)[axis], mix));
      };
      const [from, to] = [near(moment.from), near(moment.to)];
      const now = from.map((pixel, axis) => blend(pixel, to[axis], moment.mix));
      const trail = Array.from({ length: run.snapshot(moment.clock) + 1 }, (_, snapshot) =>
        at(snapshot),
      );
      const length = trail.reduce(
        (sum, [x, y], n) => (n ? sum + Math.hypot(x - trail[n - 1][0], y - trail[n - 1][1]) : 0),
        0,
      );
      return [{ run, now, trail, length }];
    });
    // A zigzag would hide the bowl, so it goes under the others, and all but its last leaps fade.
    for (const { run, trail, length } of shown.sort((a, b) => b.length - a.length)) {
      const zigzag = length > 3 * area.width;
      pen.globalAlpha = zigzag ? 0.35 : 1;
      stroke(pen, trail, run.scene.colour, zigzag ? 1 : theme.size / 4.5);
      pen.globalAlpha = 1;
      if (zigzag) stroke(pen, trail.slice(-4), run.scene.colour, theme.size / 8);
    }

    if (optimum) {
      const [x, y] = toPixels(area, optimum.x, 0);
      const name = fill(text.optimum, { loss: number(optimum.loss, scene.decimals) });
      letter(pen, "★", [x, y], theme.ink, theme, "center", 1.3 * theme.size);
      letter(
        pen,
        name,
        [x + 0.6 * theme.size, y + 1.1 * theme.size],
        theme.ink,
        theme,
        "left",
        0.9 * theme.size,
      );
    } else if (this.#survey.bottomless) {
      const pixel = [area.left + area.width - 6, area.top + area.height / 2 + 1.2 * theme.size];
      letter(pen, text.no_bottom, pixel, theme.ink, theme, "right");
    }
    for (const { run, now } of shown) {
      const { colour, title } = run.scene;
      const { loss } = run.figures(moment.clock);
      dot(pen, now, theme.size / 2.4, colour, theme.paper);
      const pixel = [now[0], Math.max(area.top + theme.size / 2, now[1] - 1.1 * theme.size)];
      letter(
        pen,
        runs.length > 1 ? title[0] : loss,
        pixel,
        legible(colour, theme),
        theme,
        "center",
      );
    }
  }

  /** The loss at the nearest node, which is the core's own. @override @param {number[]} pixel */
  describe(pixel) {
    const spot = toValues({ ...this.area(), x: [0, 1], y: [0, 1] }, pixel);
    if (!spot) return [];
    const losses = unpack(this.#survey.losses);
    const nodes = Math.sqrt(losses.length);
    const [column, row] = spot.map((share) => Math.round(share * (nodes - 1)));
    return [["", this.panel.part.text.loss, `≈ ${number(losses[row * nodes + column], 2)}`]];
  }
}

/** @extends {Panel<LandscapePanelScene>} */
export class LandscapePanel extends Panel {
  #chart = new LandscapeChart(this);
  #note = sentence("", "hint");

  /** @override */
  update() {
    super.update();
    const { survey, text } = this.part;
    const letters = (survey?.paths ?? [])
      .flatMap((path, i) => (path ? [] : ["ABCD"[i]]))
      .join(", ");
    const note = letters ? `${text.shadows} ${fill(text.left_out, { letters })}` : text.shadows;
    write(this.#note, survey ? note : text.computing);
    this.#chart.root.style.visibility = survey ? "" : "hidden";
    this.charts = survey ? [this.#chart] : [];
  }

  /** @override */
  build() {
    return [element("div", "", this.#note), this.#chart.root];
  }

  /** @override */
  remove() {
    this.charts = [this.#chart];
    super.remove();
  }
}
