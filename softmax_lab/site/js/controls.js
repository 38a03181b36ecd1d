/** Draws the controls that Python describes. Each keeps its element, and so the focus. */

import { element, write } from "./dom.js";

/** @typedef {(value: unknown) => void} Choose */
/** @typedef {{root: HTMLElement, show: (control: SiteControl) => void}} Drawn */

/** @param {string} type */
const input = (type) => Object.assign(element("input"), { type });

/** @type {Record<SiteControl["kind"], (control: SiteControl, choose: Choose) => Drawn>} */
const MAKERS = {
  button({ label }, choose) {
    const root = element("button", "", label);
    root.onclick = () => choose("");
    return { root, show: ({ value }) => (root.disabled = !value) };
  },
  segments({ label, options }, choose) {
    const buttons = options.map(([value, text]) =>
      Object.assign(element("button", "", text), { value, onclick: () => choose(value) }),
    );
    const root = Object.assign(element("div", "", ...buttons), { role: "group", ariaLabel: label });
    return {
      root,
      show: ({ value }) =>
        buttons.forEach((one) => (one.ariaPressed = String(one.value === value))),
    };
  },
  menu({ label, options }, choose) {
    const menu = element("select", "", ...options.map(([value, text]) => new Option(text, value)));
    Object.assign(menu, { ariaLabel: label, onchange: () => choose(menu.value) });
    return {
      root: element("label", "", element("span", "", label), menu),
      show: ({ value }) => (menu.value = value),
    };
  },
  slider({ label, options }, choose) {
    const [slider, shown] = [input("range"), element("output")];
    const stop = () => options[slider.valueAsNumber][0];
    const tell = () => write(shown, (slider.ariaValueText = stop()));
    Object.assign(slider, { max: options.length - 1, ariaLabel: label, oninput: tell });
    slider.onchange = () => choose(stop());
    slider.onpointerup = () => setTimeout(() => slider.blur()); // the arrow keys step again
    /** @param {SiteControl} control */
    const show = ({ value }) => {
      if (slider.matches(":active")) return;
      slider.valueAsNumber = options.findIndex(([stop]) => stop === value);
      tell();
    };
    return { root: element("label", "", label, shown, slider), show };
  },
  number({ label, options: [[min], [max]] }, choose) {
    const box = Object.assign(input("number"), { min, max });
    box.onchange = () => box.reportValidity() && choose(box.value);
    // Only a new value replaces what is being typed.
    const show = (/** @type {SiteControl} */ { value }) =>
      box.defaultValue === value || (box.value = box.defaultValue = value);
    return { root: element("label", "", label, box), show };
  },
  switch({ label }, choose) {
    const box = input("checkbox");
    box.onchange = () => choose(box.checked);
    return { root: element("label", "", box, label), show: ({ value }) => (box.checked = value) };
  },
};

/** @type {Map<string, Drawn>} */
const drawn = new Map();

/**
 * @param {HTMLElement} place @param {SiteControl[]} controls
 * @param {(name: string, value: unknown) => void} choose @param {boolean} disabled
 */
export function drawControls(place, controls, choose, disabled) {
  const focused = document.activeElement?.closest(".site-control")?.getAttribute("data-name");
  const roots = controls.map((control) => {
    const key = JSON.stringify({ ...control, value: null });
    const one =
      drawn.get(key) ?? MAKERS[control.kind](control, (value) => choose(control.name, value));
    drawn.set(key, one);
    one.root.className = "site-control";
    one.root.dataset.name = control.name;
    one.show(control);
    return one.root;
  });
  if (
    roots.length !== place.children.length ||
    roots.some((root, i) => root !== place.children[i])
  ) {
    place.replaceChildren(...roots);
    const root = roots.find((one) => one.dataset.name === focused);
    /** @type {HTMLElement | undefined} */ (
      root?.querySelector("input, select, [aria-pressed=true]") ?? root
    )?.focus();
  }
  if (disabled)
    for (const one of place.querySelectorAll("button, input, select"))
      one.setAttribute("disabled", "");
}
