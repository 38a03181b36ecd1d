/** Joins the player to Streamlit. One player serves the whole visit, whatever is remounted. */

import { loadPlotly } from "./library.js";
import { Outbox } from "./outbox.js";
import { Player } from "./player.js";

const outbox = new Outbox();
/** @type {Player | undefined} */
let player;
/** @type {Component | undefined} */
let latest;
/** @type {Component | undefined} */
let aside;
/** @type {Scene | undefined} */
let whole;

/** @type {Notify} */
function notify(event) {
  if (event.type === "film") return latest?.setTriggerValue("film", event);
  if (!player?.root.isConnected) return;
  outbox.add(event);
  const quietly = player.scene.alone && event.type !== "click";
  ((quietly && aside) || latest)?.setStateValue("events", outbox.unheard);
}

/** @param {Component} component @returns {Scene} */
const sceneOf = ({ data }) => JSON.parse(new TextDecoder().decode(data));

/** @param {Component} component */
export function showPlayer(component) {
  latest = component;
  const { parentElement } = component;
  let scene = sceneOf(component);
  if (scene.cue.id === whole?.cue.id && scene.runs.some((run) => run.computing)) scene = whole;
  outbox.heard(scene.heard ?? 0);
  if (!player) {
    const made = (player = new Player(parentElement, scene, notify));
    // Starting plotly.js blocks the page for a while, so the first picture goes ahead of it.
    requestAnimationFrame(() => setTimeout(() => loadPlotly().then(() => made.refresh())));
    return;
  }
  if (player.root.parentElement !== parentElement) parentElement.append(player.root);
  // What was said aside as a panel opened has come too late for it.
  if (player.scene.alone && !scene.alone && outbox.unheard.length)
    component.setStateValue("events", outbox.unheard);
  player.show(scene);
}

/** The whole of a run whose first steps have been sent. @param {Component} component */
export function takeWhole(component) {
  whole = sceneOf(component);
  if (latest && player?.root.isConnected) showPlayer(latest);
}

/** @param {Component} component */
export function speakAside(component) {
  aside = component;
}

/** @param {Event} event */
function expectRun(event) {
  const moves = !(event instanceof KeyboardEvent) || event.key.startsWith("Arrow");
  const target = event.target instanceof Element ? event.target : null;
  if (moves && target?.closest("[data-testid=stSlider], [data-testid=stCheckbox]"))
    player?.expect();
}

for (const type of ["keydown", "pointerup"]) addEventListener(type, expectRun, true);
