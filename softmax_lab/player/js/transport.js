import { element, label, write } from "./dom.js";
import { keyOf } from "./marks.js";
import { count, fill } from "./words.js";

const ICONS = {
  play: "M7 4v16l13-8z",
  pause: "M6 4h4v16H6zm8 0h4v16h-4z",
  restart: "M12 5V1L6.5 6 12 11V7.5a5.5 5.5 0 1 1-5.5 5.5H4a8 8 0 1 0 8-8z",
  back: "M6 6h2.5v12H6zm13 0v12l-9.5-6z",
  forward: "M18 6h-2.5v12H18zM5 6v12l9.5-6z",
};
const SPEEDS = [0.25, 0.5, 1, 2, 4];
const NOTCHES = 10_000;

/** @param {HTMLElement} button @param {keyof typeof ICONS} name @param {Texts} text */
function dress(button, name, text) {
  if (button.title === text[name]) return;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
  label(button, text[name]);
}

/** The buttons, the timeline, and the numbers that are always in view. */
export class Transport {
  #play = element("button", "lab-play");
  #buttons = { restart: element("button"), back: element("button"), forward: element("button") };
  #slider = element("input");
  #speed = element("select");
  #readouts = ["step", "loss", "accuracy"].map((key) => {
    const [name, value] = [element("small"), element("b")];
    return { key, name, value, root: element("div", `lab-readout lab-${key}`, name, value) };
  });
  #key = element("div", "lab-key");
  #caption = element("b", "lab-frame");
  root = element(
    "div",
    "lab-transport",
    element(
      "div",
      "lab-buttons",
      this.#play,
      ...Object.values(this.#buttons),
      this.#slider,
      this.#speed,
    ),
    element(
      "div",
      "lab-readouts",
      ...this.#readouts.map(({ root }) => root),
      this.#key,
      this.#caption,
    ),
  );

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    const { timeline } = player;
    this.#play.onclick = () => player.toggle();
    this.#buttons.restart.onclick = () => player.restart();
    this.#buttons.back.onclick = () => player.step(-1);
    this.#buttons.forward.onclick = () => player.step(1);
    Object.assign(this.#slider, { type: "range", min: 0, max: NOTCHES });
    // Like playback, the timeline runs on log(1 + step).
    this.#slider.oninput = () => {
      const share = this.#slider.valueAsNumber / NOTCHES;
      player.seek(Math.expm1(share * Math.log1p(timeline.end)) * (1 + 1e-9));
    };
    this.#speed.append(
      ...SPEEDS.map((speed) => new Option(`${speed}×`, `${speed}`, false, speed === 1)),
    );
    this.#speed.onchange = () => (timeline.speed = Number(this.#speed.value));
  }

  /** Whether there is a test set. */
  get #tested() {
    return !Number.isNaN(this.player.runs[0]?.series("test_loss")[0]);
  }

  /** Take in a new scene. */
  update() {
    const { text, pace, runs, by, figure } = this.player.scene;
    this.root.hidden = !runs.length && !figure?.frames;
    this.#caption.hidden = !figure;
    this.#key.hidden = runs.length < 2;
    this.#key.replaceChildren(
      ...keyOf(this.player).map(({ sign, colour, name, whole }) => {
        const mark = element("b", "", sign);
        mark.ariaHidden = "true";
        mark.style.color = colour;
        return Object.assign(element("span", "", mark, ` ${name}`), { title: whole ?? "" });
      }),
    );
    for (const name of /** @type {const} */ (["restart", "back", "forward"]))
      dress(this.#buttons[name], name, text);
    label(this.#slider, text.timeline);
    label(this.#speed, pace.calm ? text.speed : text.speed_limited);
    SPEEDS.forEach((speed, i) => (this.#speed.options[i].disabled = !pace.calm && speed > 1));
    for (const { key, name, root } of this.#readouts) {
      write(name, text[key === "step" ? by : `${key}_${this.#tested ? "readout" : "alone"}`]);
      // Each map of a race has its own numbers.
      root.hidden = key === "step" ? !runs.length : runs.length !== 1;
    }
  }

  paint() {
    const { timeline, runs, scene, moment } = this.player;
    dress(this.#play, timeline.playing ? "pause" : "play", scene.text);
    const figures = runs[0]?.figures(moment.clock) ?? {};
    write(this.#caption, scene.figure?.frames?.[moment.clock].caption ?? "");
    const values = [
      runs.some((run) => run.hand)
        ? scene.text.by_hand
        : fill(scene.text.of, { step: count(moment.clock), steps: count(timeline.end) }),
      this.#tested ? `${figures.loss} / ${figures.test_loss}` : `${figures.loss}`,
      this.#tested ? `${figures.accuracy} / ${figures.test_accuracy}` : `${figures.accuracy}`,
    ];
    this.#readouts.forEach(({ value }, i) => write(value, values[i]));
    this.#slider.valueAsNumber =
      (NOTCHES * Math.log1p(moment.clock)) / Math.log1p(timeline.end || 1);
    if (!timeline.playing) this.#slider.ariaValueText = values[0];
  }
}
