/** What belongs to the page as a whole: its language, a clicker's two keys, waiting and reconnecting. */

import { Outbox } from "./outbox.js";
import { awaitAnswer } from "./waiting.js";

const outbox = new Outbox();
/** @type {Component} */
let latest;

/** @param {Component} component */
export function tellPage(component) {
  latest = component;
  document.documentElement.lang = component.data.lang;
  outbox.heard(component.data.heard);
}

/** @param {KeyboardEvent} event */
function turn(event) {
  const by = { PageDown: 1, PageUp: -1 }[event.key];
  if (!by || !latest?.data.turns || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  event.stopPropagation(); // or a slider with the focus would move too
  if (event.repeat) return;
  outbox.add({ by });
  latest.setStateValue("turns", outbox.unheard);
}

// A restarted server knows nothing of this visit, and would lose the next click to starting it.
new MutationObserver(([{ target }]) => {
  if (target instanceof HTMLElement && target.dataset.testConnectionState === "CONNECTED")
    latest?.setStateValue("connected", Date.now());
}).observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });

for (const type of ["keydown", "pointerup", "change"]) addEventListener(type, awaitAnswer, true);
addEventListener("keydown", turn, true);
