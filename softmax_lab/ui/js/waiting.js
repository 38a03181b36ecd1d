/** A bar along the top of the page, from a click or key until its answer, if that takes a while. */

import { element } from "./dom.js";

const CONTROLS = "button, input, label, summary, [role=option], [role=menuitem]";
const CHARTS = ".lab-chart, .lab-words, .dragcover"; // plotly covers the page while a button is down
const KEYS = /^(Arrow|Page|Home|End|Enter| $)/;
const PATIENCE = 150; // milliseconds; a quicker answer needs no bar
const MENU_CLOSING = 300; // a menu's choice takes this long to set off
const CALM_FRAMES = 4; // between one kind of work and the next

/** @param {string} slider its selector @param {() => boolean} busy */
export function showWaiting(slider, busy) {
  const bar = element("div", "lab-waiting");
  let startsBy = 0; // when the work will have begun, if there is any

  /** @param {Event} event */
  function awaitAnswer(event) {
    const key = event instanceof KeyboardEvent ? event.key : "Enter";
    const target = event.target instanceof Element ? event.target : document.body;
    const control = target.closest(`${CONTROLS}, ${slider}`) && !target.closest(".lab-sheet");
    if (!KEYS.test(key) || !(control || target.closest(CHARTS) || key.startsWith("Page"))) return;
    startsBy = event.timeStamp + (target.closest("[role=option]") ? MENU_CLOSING : PATIENCE);
    if (bar.isConnected) return;
    document.body.append(bar);
    // The browser plays this by itself, even while scripts keep the page busy.
    const growing = { delay: PATIENCE, duration: 6000, easing: "cubic-bezier(0, 0.6, 0, 1)" };
    bar.getAnimations()[0]?.cancel();
    const animation = bar.animate({ scale: ["0 1", "1 1"] }, { ...growing, fill: "both" });
    animation.startTime = event.timeStamp;
    watch(0);
  }

  /** @param {number} calm frames in a row */
  function watch(calm) {
    if (calm >= CALM_FRAMES && performance.now() > startsBy) return bar.remove();
    requestAnimationFrame(() => watch(busy() ? 0 : calm + 1));
  }

  for (const type of ["keydown", "pointerup", "change"]) addEventListener(type, awaitAnswer, true);
}
