/** Runs host.py off the page's thread. It starts from a data URL, so it imports nothing of ours. */

const PLACE = "lab://runtime/"; // Pyodide's own requests are answered from our files
const turns = new MessageChannel(); // between two turns, the page's events are heard
/** @type {any} */
let host;

/** @param {Record<string, Blob>} files compressed */
async function start(files) {
  const headers = { "Content-Type": "application/wasm" }; // which only that file is asked for
  const opened = (/** @type {string} */ name) =>
    new Response(files[name].stream().pipeThrough(new DecompressionStream("gzip")), { headers });
  const load = async (/** @type {string} */ name) =>
    import(`data:text/javascript,${encodeURIComponent(await opened(name).text())}`);
  self.fetch = async (url) => opened(String(url).slice(PLACE.length));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(
    ["pyodide.mjs", "pyodide.asm.mjs"].map(load),
  );
  // Where the browser's WebAssembly is too old, Pyodide would only warn, and wait for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) => {
    const made = instantiateStreaming(...given);
    made.catch(fail);
    return made;
  };
  const python = await loadPyodide({ indexURL: PLACE, createPyodideModule });
  for (const name of ["numpy.zip", "lab.zip"])
    python.unpackArchive(await opened(name).arrayBuffer(), "zip");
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
