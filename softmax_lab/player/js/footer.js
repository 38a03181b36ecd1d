import { element, write } from "./dom.js";

/** The sentences under the charts, with the one button that goes with them. */
export class Footer {
  #sentences = element("div", "lab-sentences");
  #bar = element("progress");
  #computed = element("span");
  #stop = element("button");
  #progress = element("div", "lab-progress", this.#computed, this.#bar, this.#stop);
  #remedy = element("button", "lab-remedy");
  root = element("div", "lab-words", this.#sentences, this.#progress, this.#remedy);
  #said = "";

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.#sentences.ariaLive = "polite";
    this.#stop.onclick = () =>
      player.tell("stop", { steps: player.runs.map(({ steps }) => steps[steps.length - 1]) });
    // The second click of a double one would take the next run's remedy.
    this.#remedy.onclick = ({ detail }) =>
      detail < 2 && player.tell("remedy", player.scene.words.remedy);
  }

  update() {
    const { scene, started, listened } = this.player;
    const { page, progress, hint, remedy, verdict } = scene.words;
    this.#say({ verdict: page === "playground" && !started ? scene.text.waiting : verdict, hint });

    this.root.dataset.page = page;
    this.#progress.hidden = !progress;
    this.#bar.value = progress?.share ?? 0;
    write(this.#computed, (this.#bar.ariaLabel = progress?.text ?? ""));
    write(this.#stop, scene.text.stop);
    this.#remedy.hidden = !(remedy && started && listened);
    write(this.#remedy, remedy?.label ?? "");
  }

  fail() {
    this.#say({ notice: this.player.scene.text.failed });
    this.#progress.hidden = true;
  }

  /** @param {Record<string, string | undefined>} sentences by their kind */
  #say(sentences) {
    const said = JSON.stringify(sentences);
    if (said === this.#said) return;
    this.#said = said;
    this.#sentences.replaceChildren(
      ...Object.entries(sentences).flatMap(([kind, text]) =>
        text ? [element("p", `lab-say lab-${kind}`, text)] : [],
      ),
    );
  }
}
