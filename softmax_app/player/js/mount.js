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
export async function showPlayer(component) {
  latest = component;
  await loadPlotly();
  if (component !== latest) return;
  const { parentElement, data } = component;
  /** @type {Scene} */
  const scene = JSON.parse(new TextDecoder().decode(data));
  outbox.heard(scene.heard ?? 0);
  if (!player) {
    player = new Player(parentElement, scene, notify);
    return;
  }
  if (player.root.parentElement !== parentElement) parentElement.append(player.root);
  player.show(scene);
}
