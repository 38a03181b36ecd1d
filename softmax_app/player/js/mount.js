/** Joins the player to Streamlit. One player serves the whole visit, whatever is remounted. */

import { loadPlotly } from "./library.js";
import { Outbox } from "./outbox.js";
import { Player } from "./player.js";

const outbox = new Outbox();
/** @type {Player | undefined} */
let player;
/** @type {Component} */
let latest;

/** @type {Notify} */
function notify(event) {
  if (event.type === "film") latest.setTriggerValue("film", event);
  else if (player?.root.isConnected) latest.setStateValue("events", outbox.add(event));
}

/** @param {Component} component */
export function showPlayer(component) {
  latest = component;
  const { parentElement, data } = component;
  /** @type {Scene} */
  const scene = JSON.parse(new TextDecoder().decode(data));
  outbox.heard(scene.heard ?? 0);
  if (!player) {
    const made = (player = new Player(parentElement, scene, notify));
    // Starting plotly.js blocks the page for a while, so the first picture goes ahead of it.
    requestAnimationFrame(() => setTimeout(() => loadPlotly().then(() => made.refresh())));
    return;
  }
  if (player.root.parentElement !== parentElement) parentElement.append(player.root);
  player.show(scene);
}

/** @param {Event} event */
function expectRun(event) {
  const moves = !(event instanceof KeyboardEvent) || event.key.startsWith("Arrow");
  const target = event.target instanceof Element ? event.target : null;
  if (moves && target?.closest("[data-testid=stSlider], [data-testid=stCheckbox]"))
    player?.expect();
}

for (const type of ["keydown", "pointerup"]) addEventListener(type, expectRun, true);
