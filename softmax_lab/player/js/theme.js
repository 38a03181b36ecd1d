/** How every plotly figure looks, going by the page's colours and type. */

/** @param {HTMLElement} root @returns {Theme} */
export function themeOf(root) {
  const { color, backgroundColor, fontFamily, fontSize } = getComputedStyle(root);
  return { ink: color, paper: backgroundColor, font: fontFamily, size: parseFloat(fontSize) };
}

/** @param {Theme} theme */
export function margins({ size }) {
  const [l, r, t, b] = [4, 1, 1.9, 3.2].map((lines) => Math.round(lines * size));
  return { l, r, t, b };
}

/** What all charts share. Sizes follow the type, so that presenting enlarges everything. */
export function template(/** @type {Theme} */ { ink, paper, font, size }) {
  const axis = {
    showgrid: false,
    zeroline: false,
    showline: true,
    mirror: true,
    linecolor: "#8888",
    ticks: "outside",
    ticklen: 3,
    exponentformat: "SI",
    title: { standoff: size / 3, font: { size } },
  };
  const line = { width: size / 5 };
  return {
    data: { scatter: [{ line, marker: { size: size * 0.6, line: { width: 1, color: paper } } }] },
    layout: {
      font: { color: ink, family: font, size },
      paper_bgcolor: "#0000",
      plot_bgcolor: "#0000",
      xaxis: axis,
      yaxis: axis,
      modebar: { orientation: "v", bgcolor: paper, color: ink, activecolor: ink },
      legend: {
        orientation: "h",
        x: 0,
        y: 1,
        yanchor: "bottom",
        itemclick: false,
        itemdoubleclick: false,
      },
    },
  };
}

export const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  typesetMath: false,
};
