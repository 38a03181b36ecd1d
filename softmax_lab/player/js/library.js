/** plotly.js, once it has loaded. Streamlit may put its own copy in `window.Plotly`. */
export const library = { Plotly: /** @type {any} */ (null) };

/** @type {Promise<unknown> | undefined} */
let loading;

export function loadPlotly() {
  return (loading ??= new Promise((resolve) => {
    const script = document.createElement("script");
    script.src = new URL("plotly.min.js", import.meta.url).href;
    script.onload = () => resolve((library.Plotly = /** @type {any} */ (window).Plotly));
    script.onerror = () => {
      loading = undefined; // the next scene tries again
      script.remove();
    };
    document.head.append(script);
  }));
}
