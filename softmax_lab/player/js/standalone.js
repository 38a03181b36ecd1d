/** Starts the player in an exported file. */

import { library } from "./library.js";
import { Player } from "./player.js";

library.Plotly = /** @type {any} */ (window).Plotly;
const scene = JSON.parse(document.getElementById("data")?.textContent ?? "");
const player = new Player(/** @type {HTMLElement} */ (document.getElementById("player")), scene);
matchMedia("(prefers-color-scheme: dark)").onchange = () => player.refresh();
