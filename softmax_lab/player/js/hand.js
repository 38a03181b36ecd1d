/** The weights in the viewer's own hands: arrows to drag, numbers to type, and a run from there. */

import { element, write } from "./dom.js";
import { Echoed, Handle } from "./handle.js";
import { fill } from "./words.js";

const LARGEST = 1e6; // as in a link
const LOST = 1000; // milliseconds, after which a question is taken to have had no answer

/** More digits would only lengthen the link. @param {number} value */
const rounded = (value) => Number(Math.min(Math.max(value, -LARGEST), LARGEST).toPrecision(3)) + 0;

export class Hand {
  /** No weights means that the run's own are shown. @type {Echoed<number[]>} */
  #weights = new Echoed();
  /** The core's latest figures. @type {Weighed | null} */
  weighed = null;
  /** @type {Handle[]} */
  #handles = [];
  /** @type {HTMLInputElement[][]} one or two for each weight */
  #inputs = [];
  /** @type {HTMLElement[]} */
  #pushes = [];
  #letGo = element("button");
  #askedAt = -Infinity;

  /** @param {import("./weights_panel.js").WeightsPanel} panel */
  constructor(panel) {
    this.panel = panel;
    this.player = panel.player;
  }

  get held() {
    const weights = this.#weights.value;
    return weights?.length === this.panel.run.size ? weights : null;
  }

  /** Take in a new scene. */
  update() {
    const { hand } = this.panel.part;
    if (this.#weights.hear(hand?.weights ?? [])) this.weighed = hand;
    if (String(hand?.weights) === String(this.held)) this.weighed = hand;
    if (this.held) this.player.timeline.playing = false;
    this.#show();
  }

  #show() {
    const { held, panel } = this;
    panel.run.hand = held && {
      weights: Float64Array.from(held),
      figures: this.weighed?.figures ?? {},
    };
    this.#letGo.hidden = !held;
    panel.rewrite();
  }

  /** @param {number} first the place of a weight @param {number[]} values from there on */
  #move(first, values) {
    if (!this.held) {
      this.player.pause();
      this.weighed = null;
    }
    const weights = this.#present;
    weights.splice(first, values.length, ...values);
    this.#weights.move(weights);
    this.#ask();
    this.#show();
  }

  get #present() {
    const { run } = this.panel;
    return [
      ...(this.held ?? Array.from(run.kept(run.snapshot(this.player.timeline.clock)), rounded)),
    ];
  }

  /** One question at a time, so that the answers keep up with the hand. */
  #ask() {
    const known = String(this.held) === String(this.weighed?.weights);
    if (!this.held || known || performance.now() < this.#askedAt + LOST) return;
    this.#askedAt = performance.now();
    this.player.tell("weigh", { run: this.panel.part.run, weights: this.held });
  }

  /** @param {Weighed | null} weighed */
  hear(weighed) {
    this.#askedAt = -Infinity;
    if (!weighed) return;
    this.weighed = weighed;
    this.#ask();
    this.#show();
  }

  #rest = () => this.#weights.letGo() && this.player.tell("look", { hand: this.#weights.value });

  /** Back to the run's own weights. */
  release() {
    if (!this.held) return;
    this.#weights.move([]);
    this.#rest();
    this.#show();
  }

  build() {
    const { panel, player } = this;
    const { text, terms } = panel.part;
    const { classNames, model } = panel.run.scene;
    const isBias = (/** @type {number} */ j) => !model.powers[j].some(Boolean);
    const names = terms.map((term, j) => (isBias(j) ? term : term.replace(/^./, "w")));
    const table = panel.table([text.class, ...names], [...classNames.keys()]);
    table.root.classList.add("lab-hand");
    this.#pushes = classNames.map(() => element("span", "lab-push"));
    this.#inputs = classNames.flatMap((name, k) =>
      names.map((term, j) => {
        const place = k * names.length + j;
        const label = fill(text.of, { term, name });
        const inputs = (isBias(j) ? ["range", "number"] : ["number"]).map((type) =>
          this.#input(type, place, label),
        );
        table.cells[k][j].append(
          element("div", "", ...inputs, ...(isBias(j) ? [this.#pushes[k]] : [])),
        );
        return inputs;
      }),
    );

    this.remove();
    if (!player.listened) return [table.root];
    this.#handles = classNames.map((name, k) => {
      const move = (/** @type {number[]} */ pixel) =>
        this.#move(k * names.length, panel.map.arrows.weightsAt(pixel).map(rounded));
      const handle = new Handle(fill(text.arrow, { name }), move, this.#rest);
      handle.root.style.color = player.scene.colours[k];
      return handle;
    });
    const train = element("button", "lab-primary", text.train);
    train.onclick = ({ detail }) =>
      detail < 2 && player.tell("start", { run: panel.part.run, weights: this.#present });
    write(this.#letGo, text.let_go);
    this.#letGo.onclick = () => this.release();
    return [table.root, element("div", "lab-actions", train, this.#letGo)];
  }

  /** @param {string} type @param {number} place of its weight @param {string} ariaLabel */
  #input(type, place, ariaLabel) {
    const input = Object.assign(element("input"), { type, step: "any", ariaLabel });
    input.disabled = !this.player.listened;
    input.onfocus = () => this.player.timeline.playing && this.player.pause();
    input.oninput = () => {
      const value = input.valueAsNumber;
      if (Math.abs(value) <= LARGEST)
        this.#move(place, [type === "range" ? rounded(value) : value]);
    };
    input.onchange = this.#rest;
    input.onblur = () => this.panel.rewrite();
    return input;
  }

  /** @param {Numbers} weights @param {Numbers} gradient */
  fill(weights, gradient) {
    const terms = this.panel.part.terms.length;
    const { weights: all } = this.panel.run;
    let most = 3;
    for (let i = terms - 1; i < all.length; i += terms) most = Math.max(most, 2 * Math.abs(all[i]));
    this.#inputs.forEach((inputs, place) => {
      for (const input of inputs) {
        if (this.#weights.moving && input === document.activeElement) continue;
        const reach = String(
          Math.ceil(Math.min(LARGEST, Math.max(most, Math.abs(weights[place])))),
        );
        if (input.type === "range" && input.max !== reach)
          Object.assign(input, { min: `-${reach}`, max: reach });
        const value = String(
          this.held?.[place] ?? rounded(Math.abs(weights[place]) < 1e-14 ? 0 : weights[place]),
        );
        if (input.value !== value) input.value = value;
      }
    });
    this.#pushes.forEach((push, k) => {
      const slope = gradient[(k + 1) * terms - 1];
      write(push, Math.abs(slope) > 1e-6 ? (slope < 0 ? "⇢" : "⇠") : "");
    });
  }

  /** @param {import("./map.js").MapChart} map @param {Numbers} weights */
  place(map, weights) {
    this.#handles.forEach((handle, k) => handle.place(map, map.arrows.tip(weights, k)));
  }

  remove() {
    for (const { root } of this.#handles.splice(0)) root.remove();
  }
}
