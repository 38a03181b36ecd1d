/** A bar along the top of the page, from a click or key until its answer, if that takes a while. */

import { element } from "./dom.js";

const CONTROLS =
  "button, input, label, summary, [role=option], [role=menuitem], [data-testid=stSlider]";
const CHARTS = ".lab-chart, .dragcover"; // plotly covers the page while a button is down
const KEYS = /^(Arrow|Page|Home|End|Enter| $)/;
const BUSY = "[data-test-script-state=running], [data-testid=stSkeleton], .lab-stale, .lab-saving";
const PATIENCE = 150; // milliseconds; a quicker answer needs no bar
const CALM_FRAMES = 4; // between one kind of work and the next

const bar = element("div", "lab-waiting");
let asked = 0;

/** @param {Event} event */
export function awaitAnswer(event) {
  const key = event instanceof KeyboardEvent ? event.key : "Enter";
  const target = event.target instanceof Element ? event.target : document.body;
  const asks = target.closest(CHARTS) || (target.closest(CONTROLS) && !target.closest(".lab"));
  if (!KEYS.test(key) || !(asks || key.startsWith("Page"))) return;
  asked = event.timeStamp;
  if (bar.isConnected) return;
  document.body.append(bar);
  // The browser plays this by itself, even while scripts keep the page busy.
  const growing = { delay: PATIENCE, duration: 6000, easing: "cubic-bezier(0, 0.6, 0, 1)" };
  bar.getAnimations()[0]?.cancel();
  bar.animate({ scale: ["0 1", "1 1"] }, { ...growing, fill: "both" }).startTime = asked;
  watch(0);
}

/** @param {number} calm frames in a row */
function watch(calm) {
  if (calm >= CALM_FRAMES && performance.now() > asked + PATIENCE) return bar.remove();
  requestAnimationFrame(() => watch(document.querySelector(BUSY) ? 0 : calm + 1));
}
