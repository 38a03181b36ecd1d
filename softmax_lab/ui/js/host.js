/**
 * The page's side of the Streamlit host. Scenes come in slices over one WebSocket, and events go
 * back through one component. The URL is written here, since only the browser knows whether Back
 * has been pressed meanwhile.
 */

import { extended } from "./arrays.js";
import { onTurn } from "./keys.js";
import { library, loadPlotly } from "./library.js";
import { Outbox } from "./outbox.js";
import { saveFile } from "./pictures.js";
import { Player } from "./player.js";
import { showWaiting } from "./waiting.js";

const RETRY = 1000; // milliseconds
const SECRETS = "softmax-lab secrets";

const outbox = new Outbox();
/** @type {Page | undefined} */
let page;
/** @type {WebSocket | undefined} */
let socket;
let received = 0;
/** @type {Scene | undefined} */
let scene;
/** @type {HTMLElement | undefined} */
let place;
/** One player serves the whole visit, whatever is remounted. @type {Player | undefined} */
let player;

/** @param {Component<Page>} component @param {string} base @param {Texts} selectors */
export function tellPage(component, base, selectors) {
  const before = page;
  page = component.data;
  outbox.component = component;
  outbox.heard(page.heard);
  document.documentElement.lang = page.lang;
  if (!before) listen(selectors);
  const held = Object.fromEntries(Object.entries(page.secrets).filter(([, secret]) => secret));
  if (Object.keys(held).length)
    sessionStorage.setItem(SECRETS, JSON.stringify({ ...secrets(), ...held }));
  if (before && page.slide !== before.slide)
    document.querySelector(selectors.main)?.scrollIntoView();
  if (page.token !== before?.token) {
    // A new session knows neither the visitor's files nor, after a restart, the present URL.
    socket?.close();
    [socket, received] = [undefined, 0];
    if (before || sessionStorage.getItem(SECRETS)) reportUrl();
  }
  if (outbox.holds("open")) return;
  if (page.link !== null && page.link !== location.search.slice(1))
    history.pushState(null, "", location.pathname + (page.link && `?${page.link}`));
  socket ??= connect(base, page.token);
  if (page.follows && !before?.follows) player?.report();
}

/** @param {Component} component */
export function placePlayer({ parentElement }) {
  place = parentElement;
  if (player && player.sheet.root.parentElement !== place) place.append(player.sheet.root);
  if (player) player.refresh();
  else show();
}

const secrets = () => JSON.parse(sessionStorage.getItem(SECRETS) ?? "{}");

function reportUrl() {
  outbox.send({ type: "open", query: location.search.slice(1), secrets: secrets() });
}

/** @param {string} base @param {string} token */
function connect(base, token) {
  const opened = new WebSocket(`${base.replace("http", "ws")}lab/channel`);
  opened.onopen = () => opened.send(token);
  opened.onmessage = ({ data }) => receive(JSON.parse(data));
  opened.onclose = () => socket === opened && (socket = undefined);
  return opened;
}

/** @param {Message} message */
function receive({ serial, file, order, event, weighed, failed, ...parts }) {
  received = Math.max(received, serial);
  if (file) saveFile(file.name, file.base64);
  else if (order) player?.fulfil(order);
  else if (event) outbox.send(event);
  else if (weighed !== undefined) player?.board.panel?.hear(weighed);
  else if (failed) player?.footer.fail();
  else {
    scene = /** @type {Scene} */ ({ ...scene, ...joined(parts, scene) });
    show();
  }
}

/** Undoes `growth` of parcels.py. @param {any} part @param {any} before @returns {any} */
function joined(part, before) {
  if (!part || !before || typeof part !== "object") return part;
  if ("bdata" in part) return part.after ? extended(before, part.after, part.bdata) : part;
  for (const key of Object.keys(part)) part[key] = joined(part[key], before[key]);
  return part;
}

function show() {
  if (!scene || !place) return;
  if (player) player.show(scene);
  else player = new Player(place, scene, notify);
  // Starting plotly.js blocks the page for a while, so the first picture goes ahead of it.
  if (!library.Plotly)
    requestAnimationFrame(() => setTimeout(() => loadPlotly().then(() => player?.refresh())));
}

/** @type {Notify} */
function notify(event) {
  if (event.type === "weigh") {
    if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(event));
  } else if (page?.follows || !["play", "pause"].includes(event.type)) outbox.send(event);
}

/** A room is served over plain http, which has no `navigator.clipboard`. @param {Event} event */
function copy({ target }) {
  if (!(target instanceof HTMLElement && target.matches(".lab-copy button"))) return;
  getSelection()?.selectAllChildren(/** @type {Node} */ (target.previousSibling));
  if (document.execCommand("copy")) target.textContent = target.dataset.done ?? "";
}

/** @param {Texts} selectors of Streamlit's markup */
function listen({ running, slider, switch: toggle }) {
  /** @param {Event} event */
  const expectRun = (event) => {
    const moves = !(event instanceof KeyboardEvent) || event.key.startsWith("Arrow");
    if (moves && event.target instanceof Element && event.target.closest(`${slider}, ${toggle}`))
      player?.expect();
  };
  // A slider that has been dragged gives the arrow keys back to the player.
  const letGo = () => {
    const focused = document.activeElement;
    if (focused instanceof HTMLElement && focused.closest(slider)) focused.blur();
  };
  const busy = () =>
    received < (page?.awaited ?? 0) ||
    outbox.unheard.length > 0 ||
    document.querySelector(`${running}, .lab-stale, .lab-saving`) !== null;

  showWaiting(slider, busy);
  for (const type of ["keydown", "pointerup"]) addEventListener(type, expectRun, true);
  addEventListener("pointerup", () => setTimeout(letGo), true);
  onTurn(
    () => Boolean(page?.slide),
    (event) => outbox.send(event),
  );
  addEventListener("click", copy);
  addEventListener("popstate", reportUrl);
  setInterval(() => socket || reportUrl(), RETRY); // Python's answer opens the channel again
}
