/** Joins the player to Streamlit. One player serves the whole visit, whatever is remounted. */

import { library, loadPlotly } from "./library.js";
import { Outbox } from "./outbox.js";
import { Player } from "./player.js";

const outbox = new Outbox();
/** @type {Player | undefined} */
let player;
/** Its events rerun the page. @type {Component | undefined} */
let playerComponent;
/** Its events rerun only a fragment. @type {Component | undefined} */
let asideComponent;
/** The scene that follows up a quick run's first steps. @type {Scene | undefined} */
let whole;

/** @type {Notify} */
function notify(event) {
  if (event.type === "film") return playerComponent?.setTriggerValue("film", event);
  if (!player?.root.isConnected) return;
  outbox.add(event);
  const quietly = player.scene.alone && event.type !== "click";
  ((quietly && asideComponent) || playerComponent)?.setStateValue("events", outbox.unheard);
}

/** @param {Component} component @returns {Scene} */
const sceneOf = ({ data }) => JSON.parse(new TextDecoder().decode(data));

/** @param {Component} component */
export function showPlayer(component) {
  playerComponent = component;
  const { parentElement } = component;
  let scene = sceneOf(component);
  // Streamlit keeps the scene of the first steps, and hands it over again when the theme changes.
  if (scene.cue.id === whole?.cue.id && scene.runs.some((run) => run.computing)) scene = whole;
  outbox.heard(scene.heard ?? 0);
  // Starting plotly.js blocks the page for a while, so the first picture goes ahead of it.
  if (!library.Plotly)
    requestAnimationFrame(() => setTimeout(() => loadPlotly().then(() => player?.refresh())));
  if (!player) {
    player = new Player(parentElement, scene, notify);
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
  if (playerComponent && player?.root.isConnected) showPlayer(playerComponent);
}

/** @param {Component} component */
export function speakAside(component) {
  asideComponent = component;
}

/** @param {Event} event */
function expectRun(event) {
  const moves = !(event instanceof KeyboardEvent) || event.key.startsWith("Arrow");
  const target = event.target instanceof Element ? event.target : null;
  if (moves && target?.closest("[data-testid=stSlider], [data-testid=stCheckbox]"))
    player?.expect();
}

for (const type of ["keydown", "pointerup"]) addEventListener(type, expectRun, true);
