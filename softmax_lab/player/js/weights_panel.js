import { unpack } from "./arrays.js";
import { write } from "./dom.js";
import { Panel, sentence } from "./panel.js";
import { fill, number } from "./words.js";

/** A sum that should be 0 comes out near 1e-16, which would only puzzle. @param {number} value */
const tidy = (value) => number(Math.abs(value) < 1e-14 ? 0 : value);

/** Each weight's update, written out. @extends {Panel<WeightsPanelScene>} */
export class WeightsPanel extends Panel {
  #rule = sentence();

  /** @override */
  key() {
    const { plain, terms, units } = this.part;
    return [plain, terms, units];
  }

  /** @override */
  build() {
    const { text, plain, terms, units } = this.part;
    const update = plain ? ["− α ×", "∂J/∂w"] : ["∂J/∂w", text.change];
    const classes = this.run.scene.classNames.flatMap((_, k) => terms.map(() => k));
    this.updates = this.table([text.class, text.term, "w", ...update, text.next], classes);
    this.updates.root.classList.add("lab-results");
    return [this.#rule, this.updates.root, sentence(units, "hint"), sentence(text.arrows, "hint")];
  }

  /** @override @param {number} snapshot */
  fill(snapshot) {
    const { run, part } = this;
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
}
