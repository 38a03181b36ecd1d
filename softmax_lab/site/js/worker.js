/** Runs host.py off the page's thread. It starts from a data URL, so it imports nothing of ours. */

const PLACE = "lab://runtime/"; // Pyodide's own requests are answered from our files
const turns = new MessageChannel(); // between two turns, the page's events are heard
/** @type {any} */
let host;

/** @param {Record<string, ArrayBuffer>} files */
async function start(files) {
  const text = (/** @type {string} */ name) => new TextDecoder().decode(files[name]);
  const load = (/** @type {string} */ name) =>
    import(`data:text/javascript,${encodeURIComponent(text(name))}`);
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (url) => new Response(files[String(url).slice(PLACE.length)], { headers });
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map(load),
  );
  const python = await loadPyodide({ indexURL: PLACE, createPyodideModule });
  for (const name of ["numpy.zip", "lab.zip"]) python.unpackArchive(files[name], "zip");
  host = python.pyimport("softmax_lab.site.host").start();
  postMessage('{"ready": true}');
}

/** @param {unknown} error */
function fail(error) {
  console.error(error);
  postMessage('{"failed": true}');
}

let working = false;

/** @param {() => string} step */
function take(step) {
  try {
    const message = step();
    if (message) postMessage(message);
  } catch (error) {
    fail(error);
  }
  if (!working && (working = host.busy)) turns.port2.postMessage(0);
}

turns.port1.onmessage = () => {
  working = false;
  take(() => host.work());
};
onmessage = ({ data }) => (host ? take(() => host.hear(data)) : start(data).catch(fail));
