import { unpack } from "./arrays.js";
import { element, write } from "./dom.js";
import { Hand } from "./hand.js";
import { Panel, sentence } from "./panel.js";
import { fill, number } from "./words.js";

/** A sum that should be 0 comes out near 1e-16, which would only puzzle. @param {number} value */
const tidy = (value) => number(Math.abs(value) < 1e-14 ? 0 : value);

/** The weights: to take in hand, and with each one's update written out. @extends {Panel<WeightsPanelScene>} */
export class WeightsPanel extends Panel {
  hand = new Hand(this);
  #rule = sentence();
  #digits = this.folded();

  /** @override */
  key() {
    const { plain, terms, units, held } = this.part;
    return [plain, terms, units, held];
  }

  /** @override */
  update() {
    super.update();
    this.hand.update();
  }

  /** @override */
  get heading() {
    return this.hand.held ? fill(this.part.text.by_hand, { name: this.part.title }) : super.heading;
  }

  /** @override */
  build() {
    const { text, plain, terms, units, held } = this.part;
    const update = plain ? ["− α ×", "∂J/∂w"] : ["∂J/∂w", text.change];
    const classes = this.run.scene.classNames.flatMap((_, k) => terms.map(() => k));
    this.updates = this.table([text.class, text.term, "w", ...update, text.next], classes);
    this.updates.root.classList.add("lab-results");
    const written = [
      this.#rule,
      this.updates.root,
      sentence(units, "hint"),
      sentence(text.arrows, "hint"),
    ];
    this.hand.remove();
    if (!held) return written;
    this.#digits.replaceChildren(element("summary", "", text.digits), ...written);
    const hint = this.player.listened ? `${text.hold} ${text.pushes}` : text.pushes;
    return [sentence(hint, "hint"), ...this.hand.build(), this.#digits];
  }

  /** The gradient at the weights that are shown. @param {number} snapshot */
  #gradient(snapshot) {
    const { size } = this.run;
    if (this.hand.held) return this.hand.weighed?.gradient ?? [];
    return unpack(this.part.gradients).subarray(snapshot * size, (snapshot + 1) * size);
  }

  /** @override @param {Pen} pen */
  mark(pen) {
    const { map, run } = this;
    const { moment, theme } = this.player;
    if (!this.part.held) return;
    const weights = run.weightsAt(moment);
    map.arrows.drawPushes(pen, weights, this.#gradient(run.snapshot(moment.clock)), theme);
    this.hand.place(map, weights);
  }

  /** @override @param {number} snapshot */
  fill(snapshot) {
    const { run, part, hand } = this;
    if (part.held) hand.fill(hand.held ?? run.kept(snapshot), this.#gradient(snapshot));
    this.#digits.hidden = Boolean(hand.held);
    if (part.held && !this.#digits.open) return;
    const [, lr] = part.rates.findLast(([from]) => from <= run.steps[snapshot]) ?? part.rates[0];
    write(this.#rule, fill(part.rule, { lr }));
    this.updates?.fill((place) => {
      const i = snapshot * run.size + place;
      const [weight, slope, next] = [
        run.weights[i],
        unpack(part.gradients)[i],
        unpack(part.next)[i],
      ];
      const update = part.plain
        ? [`− ${lr} ×`, tidy(slope), `= ${tidy(next)}`]
        : [tidy(slope), tidy(next - weight), `→ ${tidy(next)}`];
      return [part.terms[place % part.terms.length], tidy(weight), ...update];
    });
  }

  /** @override */
  timeMoved() {
    this.hand.release();
  }

  /** @override @param {Weighed | null} weighed */
  hear(weighed) {
    this.hand.hear(weighed);
  }

  /** @override */
  remove() {
    this.hand.remove();
    super.remove();
  }
}
