/**
 * A published page. Recordings play at once, and lead to one another. Whatever else the visitor
 * does waits for Python, which takes over from the recording on screen.
 */

import { drawControls } from "./controls.js";
import { element, write } from "./dom.js";
import { onTurn } from "./keys.js";
import { library } from "./library.js";
import { Player } from "./player.js";

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const {
  files,
  worker: workerUrl,
  opening,
  index,
  link,
} = /** @type {Published} */ (JSON.parse(part("data").textContent ?? ""));

/** The recording on screen, until Python takes over. @type {Recording | undefined} */
let recording;
let query = link ?? location.search.slice(1);
let page = opening.page;
/** @type {Scene} */
let scene;
/** @type {Player | undefined} */
let player;
/** @type {Worker | undefined} */
let python;
/** Why there is no Python, as a key of the page's text. */
let lack = "WebAssembly" in window ? "" : "no_wasm";
/** @type {PlayerEvent[]} */
const waiting = [];
let serial = 0;
let recordingsShown = 0;
/** Events take effect in order, though a recording takes time to come. @type {Promise<unknown>} */
let order = Promise.resolve();

/** @param {string} url */
async function unpacked(url) {
  const { ok, body } = await fetch(url);
  if (!ok || !body) throw new Error(`${url} is missing`);
  return new Response(body.pipeThrough(new DecompressionStream("gzip")));
}

/** @param {string} link */
function fileOf(link) {
  const keys = new URLSearchParams(link);
  keys.sort();
  return index?.[keys.toString()];
}

/** @param {string} link @returns {Promise<Recording | undefined>} */
async function recordingOf(link) {
  const file = fileOf(link);
  return !index || !link ? opening : file && (await (await unpacked(file)).json());
}

/** @param {string} link @param {boolean} [goesOn] with the run that is playing */
async function showRecording(link, goesOn = false) {
  const found = await recordingOf(link);
  [query, recording] = [link, found];
  if (!found) {
    // Only Python knows this link's controls. Until then, a notice in its language stands alone.
    const plain = await recordingOf(`lang=${new URLSearchParams(link).get("lang")}`);
    return draw({ ...(plain ?? opening).page, places: {} });
  }
  const parts = Object.entries(found.shared ?? {}).map(async ([key, url]) => [
    key,
    await (await unpacked(url)).json(),
  ]);
  const cue = goesOn ? scene.cue : { ...found.scene.cue, id: `recording ${++recordingsShown}` };
  const whole = { ...found.scene, ...Object.fromEntries(await Promise.all(parts)), cue };
  draw(found.page);
  show(whole);
}

/** @param {Scene} next */
function show(next) {
  scene = next;
  if (player) player.show(scene);
  else player = new Player(part("player"), scene, send);
}

/** @param {string | null} link */
function writeUrl(link) {
  if (index && link !== null && link !== location.search.slice(1))
    history.pushState(null, "", location.pathname + (link && `?${link}`));
}

/** @param {SitePage} next */
function draw(next) {
  if (next.slide !== page.slide) scrollTo(0, 0);
  page = next;
  document.documentElement.lang = page.lang;
  document.documentElement.classList.toggle("site-presenting", page.present);
  for (const id of ["bar", "side", "more", "below"])
    drawControls(
      part(id),
      page.places[id] ?? [],
      (name, value) => send({ type: "set", name, value }),
      Boolean(lack) && id !== "bar",
    );
  write(/** @type {Node} */ (part("more").previousElementSibling), page.text.more);
  part("code").replaceChildren(
    ...page.code.flatMap(([source, words]) => [
      element("p", "", words),
      element("pre", "", source),
    ]),
  );
  tellState();
}

function tellState() {
  const starting = !python && !lack && (waiting.length > 0 || !recording);
  const notices = [...page.notices, page.text[starting ? "starting" : lack]].filter(Boolean);
  if (notices.join("") !== part("notices").textContent)
    part("notices").replaceChildren(
      ...notices.map((text) => element("p", "lab-say lab-notice", text)),
    );
  part("waiting").hidden = !starting;
}

/** @param {PlayerEvent} event */
function send(event) {
  if (event.type === "set" && python) player?.expect();
  order = order.then(() => pass(event)).catch(console.error);
}

/** @param {any} event */
async function pass(event) {
  if (python)
    return python.postMessage(
      JSON.stringify({ ...event, serial: event.type === "weigh" ? 0 : ++serial }),
    );
  const { type, name, value, by, atEnd, cue } = event;
  if (type === "open") return ((waiting.length = 0), showRecording(event.query));
  const playing = type === "play" || type === "pause";
  const lead = recording?.leads?.[`${name ?? type} ${value ?? by ?? Number(atEnd)}`];
  if (playing && (cue !== scene.cue.id || (recording && !recording.page.slide && index))) return;
  if (lead !== undefined && fileOf(lead) && !waiting.length) {
    if (fileOf(lead) === fileOf(query)) return;
    writeUrl(lead);
    await showRecording(lead, playing || name === "lang" || name === "present");
  } else if (!lack && type !== "weigh" && (!playing || waiting.length || player?.scene.slide)) {
    waiting.push(event);
    tellState();
  }
}

/** @param {Worker} worker @param {any} message */
function receive(worker, { ready, failed, page: next, heard, event, weighed, ...parts }) {
  if (ready)
    order = order.then(() => {
      python = worker;
      document.documentElement.dataset.ready = "";
      const playing = recording && scene.cue;
      for (const one of [{ type: "open", query, playing }, ...waiting.splice(0)]) pass(one);
    });
  else if (failed) python ? player?.footer.fail() : giveUp();
  else if (next) {
    if (heard < serial) return; // it would put a control back for a moment
    writeUrl(next.link);
    draw(next);
  } else if (event) send(event);
  else if (weighed !== undefined) player?.board.panel?.hear(weighed);
  else show({ ...scene, ...parts });
}

async function giveUp() {
  await order;
  lack ||= "failed";
  waiting.length = 0;
  if (recording) draw(page);
  else await showRecording("");
}

async function startPlotly() {
  const source = await (await unpacked(files["plotly.min.js"])).text();
  document.head.append(element("script", "", source));
  library.Plotly = /** @type {any} */ (window).Plotly;
  player?.refresh();
}

async function startPython() {
  if (lack) return giveUp();
  const worker = new Worker(workerUrl, { type: "module" });
  worker.onmessage = ({ data }) => receive(worker, JSON.parse(data));
  worker.onerror = giveUp;
  const names = Object.keys(files).filter((name) => !["font", "plotly.min.js"].includes(name));
  const contents = await Promise.all(names.map(async (name) => (await fetch(files[name])).blob()));
  worker.postMessage(Object.fromEntries(names.map((name, i) => [name, contents[i]])));
}

onTurn(() => Boolean(index && page.slide), send);
addEventListener("popstate", () => send({ type: "open", query: location.search.slice(1) }));
matchMedia("(prefers-color-scheme: dark)").onchange = () => player?.refresh();
send({ type: "open", query });
startPython().catch(giveUp);
// Starting plotly.js blocks the page for a while, so the first picture goes ahead of it.
order.then(() => requestAnimationFrame(() => setTimeout(startPlotly)));
