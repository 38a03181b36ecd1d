import { clipTo, toPixels, toValues } from "./area.js";
import { argmax, blend } from "./arrays.js";
import { Chart } from "./chart.js";
import { dot, endLabels, stroke } from "./labels.js";
import { Scorer, softmax } from "./model.js";
import { restingAt } from "./timeline.js";
import { number, subscripted } from "./words.js";

const PIECES = 120;
const SHARES = Array.from({ length: PIECES + 1 }, (_, i) => i / PIECES);

/** The spot that is this share of the way along a line. @param {number[]} line @param {number} share */
export const spotOn = ([x1, y1, x2, y2], share) => [blend(x1, x2, share), blend(y1, y2, share)];

/** @param {Scorer} scorer @param {number[]} line @param {number} share */
function scoresOn(scorer, line, share) {
  const [x, y] = spotOn(line, share);
  return scorer.moveTo(y).at(x).slice();
}

/** The shares of the way at which the lead passes to another class. @param {Scorer} scorer @param {number[]} line */
export function crossings(scorer, line) {
  const leader = (/** @type {number} */ share) => argmax(scoresOn(scorer, line, share));
  /** @type {(low: number, high: number, first: number, last: number) => number[]} */
  const within = (low, high, first, last) => {
    if (first === last) return [];
    const middle = (low + high) / 2;
    if (high - low < 1e-9) return [middle];
    const there = leader(middle);
    return [...within(low, middle, first, there), ...within(middle, high, there, last)];
  };
  const leaders = SHARES.map(leader);
  const found = SHARES.slice(1).flatMap((end, i) =>
    within(SHARES[i], end, leaders[i], leaders[i + 1]),
  );
  return found.slice(0, 40); // more are rounding, between two classes that tie all along
}

/** The classes' scores along the line, and beneath them their probabilities. */
export class SliceChart extends Chart {
  /** @override */
  zooms = false;
  #range = [-1, 1];

  /** @param {import("./slice_panel.js").SlicePanel} panel */
  constructor(panel) {
    super(panel.player, "slice");
    this.panel = panel;
  }

  /** The scale holds still for the whole run, and while the line is being moved. */
  rescale() {
    const { run, line } = this.panel;
    const last = run.steps.length - 1;
    const snapshots = Array.from({ length: 41 }, (_, i) => Math.round(last ** (i / 40)));
    const all = [0, ...snapshots].map((snapshot) => run.kept(Math.min(snapshot, last)));
    const scores = [...all, ...(run.hand ? [run.hand.weights] : [])].flatMap((weights) => {
      const scorer = new Scorer(run.scene.model, weights);
      return SHARES.filter((_, i) => i % 12 === 0).flatMap((share) => [
        ...scoresOn(scorer, line, share),
      ]);
    });
    const [low, high] = [Math.min(0, ...scores), Math.max(1, ...scores)];
    this.#range = [low - 0.06 * (high - low), high + 0.06 * (high - low)];
  }

  /** @override */
  signature() {
    return JSON.stringify([this.#range, this.panel.part.text, this.panel.run.scene.probabilities]);
  }

  /** @override */
  get caption() {
    return this.player.caption([this.panel.run]);
  }

  /** @override */
  figure() {
    const { size } = this.player.theme;
    const { text } = this.panel.part;
    const both = this.panel.run.scene.probabilities;
    const ends = { range: [0, 1], tickvals: [0, 1], ticktext: ["<b>A</b>", "<b>B</b>"] };
    const layout = {
      margin: { t: 4, r: 2.6 * size, b: 1.6 * size, l: 3.4 * size },
      xaxis: { ...ends, ...(both && { showticklabels: false, ticks: "" }) },
      yaxis: {
        title: { text: text.score },
        range: [...this.#range],
        domain: [both ? 0.36 : 0, 1],
        nticks: 6,
        zeroline: true,
        zerolinecolor: "#8884",
      },
      ...(both && {
        xaxis2: { ...ends, anchor: "y2" },
        yaxis2: {
          title: { text: text.probability },
          range: [-0.06, 1.06],
          tickvals: [0, 1],
          domain: [0, 0.31],
          anchor: "x2",
        },
      }),
      showlegend: false,
    };
    const axes = both ? [{}, { xaxis: "x2", yaxis: "y2" }] : [{}];
    return { data: axes.map((on) => ({ type: "scatter", x: [], y: [], ...on })), layout };
  }

  /** @override */
  get painters() {
    return { above: this.#lines };
  }

  /** @param {Pen} pen */
  #lines(pen) {
    const { run, line, map } = this.panel;
    const { theme, scene } = this.player;
    const { scorer } = map;
    const scores = SHARES.map((share) => scoresOn(scorer, line, share));
    const crossed = crossings(scorer, line);
    const plots =
      this.shown.data.length > 1 ? [scores, scores.map((some) => softmax(some))] : [scores];
    const areas = plots.map((_, i) => this.area(i));
    const bottom = Math.max(...areas.map(({ top, height }) => top + height));
    for (const share of crossed) {
      const [x] = toPixels(areas[0], share, 0);
      stroke(
        pen,
        [
          [x, areas[0].top],
          [x, bottom],
        ],
        theme.ink,
        1.2,
        [4, 4],
      );
    }
    plots.forEach((values, i) => {
      pen.save();
      clipTo(pen, areas[i]);
      run.scene.classNames.forEach((_, k) => {
        const pixels = SHARES.map((share, at) => toPixels(areas[i], share, values[at][k]));
        stroke(pen, pixels, scene.colours[k], theme.size / 7);
      });
      pen.restore();
    });
    // The stretch on which a class leads is drawn thick.
    pen.save();
    clipTo(pen, areas[0]);
    const edges = scorer.neutral ? [] : [0, ...crossed, 1];
    edges.slice(1).forEach((end, i) => {
      const k = argmax(scoresOn(scorer, line, (edges[i] + end) / 2));
      const shares = [edges[i], ...SHARES.filter((share) => share > edges[i] && share < end), end];
      const pixels = shares.map((share) =>
        toPixels(areas[0], share, scoresOn(scorer, line, share)[k]),
      );
      stroke(pen, pixels, scene.colours[k], theme.size / 2.8);
    });
    for (const share of crossed) {
      const pixel = toPixels(areas[0], share, Math.max(...scoresOn(scorer, line, share)));
      dot(pen, pixel, theme.size / 2.6, theme.paper, theme.ink);
    }
    pen.restore();
    const labels = run.scene.classNames.map((_, k) => ({
      text: subscripted("z", k + 1),
      colour: scene.colours[k],
      pixel: toPixels(areas[0], 1, scores[PIECES][k]),
    }));
    endLabels(pen, labels, areas[0], theme);
    if (!this.player.timeline.playing)
      this.root.dataset.crossings = JSON.stringify(crossed.map((share) => spotOn(line, share)));
  }

  /** @override @param {number[]} pixel */
  describe([x]) {
    const { run, line } = this.panel;
    const area = this.area();
    const share = toValues(area, [x, area.top])?.[0];
    if (share === undefined) return [];
    const scorer = new Scorer(run.scene.model, run.weightsAt(restingAt(this.player.moment.clock)));
    return [...scoresOn(scorer, line, share)].map((score, k) => [
      this.player.scene.colours[k],
      `${subscripted("z", k + 1)} (${run.scene.classNames[k]})`,
      number(score),
    ]);
  }
}
