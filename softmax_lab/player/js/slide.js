/** The sheet that the picture lies on. In a course it has a slide's words around the picture. */

import { element } from "./dom.js";

const MATHML = "http://www.w3.org/1998/Math/MathML";
const [LARGEST, SMALLEST] = [1.2, 0.6]; // of the type, for formulas and tables

/** Python has let through only harmless tags and attributes. @param {Markup[number]} part @returns {Node | string} */
function built(part) {
  if (typeof part === "string") return part;
  const [tag, attributes, children] = part;
  const made = document.createElementNS(MATHML, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.map(built));
  return made;
}

/** @param {WorkedTable} table @param {string[]} colours */
function tableOf({ sentence, header, rows, classes }, colours) {
  const body = rows.map((row, i) => {
    const cells = row.map((text, j) => element("td", j ? "" : "lab-class", text));
    cells[0].style.borderLeftColor = colours[classes[i]];
    return element("tr", "", ...cells);
  });
  const head = element("tr", "", ...header.map((text) => element("th", "", text)));
  const table = element("table", "", element("thead", "", head), element("tbody", "", ...body));
  return element(
    "div",
    "",
    element("p", "lab-say", sentence),
    element("div", "lab-table lab-results", table),
  );
}

export class Sheet {
  #title = element("h1");
  #rates = element("span", "lab-rates");
  #question = element("p", "lab-say lab-question");
  #choices = element("div", "lab-choices");
  #steps = element("div", "lab-steps");
  #answer = element("div", "lab-answering");
  picture = element("div", "lab-picture");
  #words = [
    element("header", "", this.#title, this.#rates),
    this.#question,
    this.#choices,
    this.#answer,
  ];
  root = element(
    "div",
    "lab-sheet",
    ...this.#words,
    element("div", "lab-middle", this.#steps, this.picture),
  );
  /** What the viewer has picked, by slide. It goes nowhere. @type {Map<string, number>} */
  #picks = new Map();
  #drawn = "";

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.#answer.ariaLive = "polite";
    new ResizeObserver(() => this.#fit()).observe(this.#steps);
    document.fonts.addEventListener("loadingdone", () => this.#fit());
  }

  update() {
    const { scene, listened, ended, started } = this.player;
    const { slide } = scene;
    for (const part of [...this.#words, this.#steps]) part.hidden = !slide;
    this.root.classList.toggle("lab-slide", Boolean(slide));
    this.root.dataset.slide = slide?.name ?? "";
    this.picture.hidden = !scene.runs.length && !scene.figure;
    if (!slide) return this.#answer.replaceChildren((this.#drawn = ""));
    // With no host to turn the page, the answer waits for the end of the run.
    const stage = listened ? slide.stage : ended ? "answer" : started ? "play" : "question";
    const drawn = JSON.stringify([slide, stage, this.#picks.get(slide.name)]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    Object.assign(this.root.dataset, { stage, shown: slide.shown });

    this.#title.replaceChildren(...slide.title.map(built));
    this.#rates.textContent = slide.rates;
    this.#question.replaceChildren(...slide.question.map(built));
    this.#offer(slide, stage);
    const answer = stage === "answer" ? slide.answer.map(built) : [];
    this.#answer.replaceChildren(
      ...(answer.length ? [element("p", "lab-say lab-answer", ...answer)] : []),
    );
    this.#answer.classList.toggle("lab-awaited", slide.answers);

    const formulas = slide.formulas.map(({ words, tree }) =>
      element("div", "", element("p", "lab-say", ...words.map(built)), built(tree)),
    );
    const tables = slide.tables.map((table) => tableOf(table, scene.colours));
    // What is still to come keeps its room, so that nothing moves when it does.
    formulas.forEach((one, i) => one.classList.toggle("lab-coming", i >= slide.shown));
    tables.forEach((one, i) =>
      one.classList.toggle("lab-coming", slide.tables[i].late && stage === "question"),
    );
    this.#steps.replaceChildren(...formulas, ...tables);
    this.#fit();
  }

  /** @param {SlideScene} slide @param {string} stage */
  #offer({ name, choices, right }, stage) {
    const focused = [...this.#choices.children].indexOf(
      /** @type {Element} */ (document.activeElement),
    );
    const buttons = choices.map((words, i) => {
      const [picked, told] = [this.#picks.get(name) === i, stage === "answer"];
      const sign = !told ? "" : i === right ? "✓ " : picked ? "✗ " : "";
      const button = element(
        "button",
        told && i === right ? "lab-right" : "",
        sign,
        ...words.map(built),
      );
      Object.assign(button, { ariaPressed: String(picked), disabled: stage !== "question" });
      button.onclick = () => {
        this.#picks.set(name, i);
        this.update();
      };
      return button;
    });
    this.#choices.replaceChildren(...buttons);
    if (this.player.keys.tabbed) buttons[focused]?.focus();
  }

  /** A slide must not scroll. */
  #fit() {
    const steps = this.#steps;
    for (let size = LARGEST; size >= SMALLEST; size -= 0.04) {
      steps.style.setProperty("--fit", `${size}em`);
      if (
        steps.scrollHeight <= steps.clientHeight + 1 &&
        steps.scrollWidth <= steps.clientWidth + 1
      )
        return;
    }
  }
}
