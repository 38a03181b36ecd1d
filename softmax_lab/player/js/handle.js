/** Things on a map that can be moved by mouse, finger or arrow keys. */

import { toValues } from "./area.js";
import { element, label } from "./dom.js";

/** @type {Record<string, number[]>} */
export const NUDGES = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/**
 * Follow a pointer that is down until it is let go. It cannot leave the chart's plotting area.
 * @param {import("./chart.js").Chart} chart @param {(pixel: number[]) => void} move @param {() => void} end
 */
export function follow(chart, move, end) {
  const listening = new AbortController();
  const { signal } = listening;
  addEventListener("pointermove", (event) => move(inside(chart.area(), chart.pixelOf(event))), {
    signal,
  });
  for (const type of ["pointerup", "pointercancel"])
    addEventListener(type, () => (listening.abort(), end()), { signal });
}

/** @param {Area} area @param {number[]} pixel */
const inside = ({ left, top, width, height }, [x, y]) => [
  Math.min(Math.max(x, left + 1), left + width - 1),
  Math.min(Math.max(y, top + 1), top + height - 1),
];

export class Handle {
  root = element("button", "lab-handle");
  #pixel = [0, 0];
  /** @type {import("./chart.js").Chart | undefined} */
  #chart;

  /** @param {string} name @param {(pixel: number[]) => void} move @param {() => void} end */
  constructor(name, move, end) {
    label(this.root, name);
    this.root.onpointerdown = (event) => {
      event.stopPropagation(); // this is no click on the map
      event.preventDefault(); // and leaves the arrow keys with the player
      if (this.#chart) follow(this.#chart, move, end);
    };
    this.root.onkeydown = (event) => {
      const nudge = NUDGES[event.key];
      if (!nudge || !this.#chart) return;
      event.preventDefault();
      const to = this.#pixel.map((at, i) => at + nudge[i] * (event.shiftKey ? 2 : 10));
      move((this.#pixel = inside(this.#chart.area(), to)));
    };
    this.root.onkeyup = ({ key }) => key in NUDGES && end();
  }

  /** @param {import("./chart.js").Chart} chart @param {number[]} pixel */
  place(chart, pixel) {
    if (this.root.parentElement !== chart.root) chart.root.append(this.root);
    [this.#chart, this.#pixel] = [chart, pixel];
    const outside = !toValues(chart.area(), pixel);
    if (this.root.hidden !== outside) this.root.hidden = outside;
    this.root.style.transform = `translate(${pixel[0]}px, ${pixel[1]}px)`;
  }
}

/**
 * A value that the viewer moves here and the host then puts into the link. The host's echo of an
 * earlier value must not undo a later move.
 * @template Value
 */
export class Echoed {
  /** @type {Value | undefined} */
  value;
  moving = false;
  #hosts = "";
  /** @type {string[]} */
  #sent = [];

  /** Returns whether the value is now the host's. @param {Value} value */
  hear(value) {
    const text = JSON.stringify(value);
    if (text === this.#hosts) return false;
    this.#hosts = text;
    const echo = this.#sent.indexOf(text);
    this.#sent = echo < 0 ? [] : this.#sent.slice(echo + 1);
    if (this.moving || this.#sent.length) return false;
    this.value = value;
    return true;
  }

  /** @param {Value} value */
  move(value) {
    [this.value, this.moving] = [value, true];
  }

  /** Returns whether there is a move to tell the host of. */
  letGo() {
    if (!this.moving) return false;
    this.moving = false;
    this.#sent.push(JSON.stringify(this.value));
    return true;
  }
}
