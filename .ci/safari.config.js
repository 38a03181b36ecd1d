// Refuses JavaScript and CSS that Safari 16.4 lacks. safari.test.js proves that it does.
import css from "@eslint/css";
import { createRequire } from "node:module";

const { api, javascript } = createRequire(import.meta.url)("@mdn/browser-compat-data");
const OLDEST = 16.4;
const message = `Safari ${OLDEST} lacks it.`;

// ESLint knows no types, so a member is refused by name, unless one of these has long had it.
const USED = `AbortSignal Blob CanvasRenderingContext2D Document Element Event EventTarget History
  HTMLCanvasElement HTMLElement HTMLImageElement HTMLInputElement KeyboardEvent MouseEvent Node
  OffscreenCanvas Path2D PointerEvent Response Selection URL URLSearchParams WebSocket Window`;
const { Atomics: _, ...builtins } = javascript.builtins; // its `pause` is not the player's
const owners = [...USED.split(/\s+/).map((name) => api[name]), ...Object.values(builtins)];

const isOld = ({ version_added, flags, prefix, alternative_name }) =>
  parseFloat(`${version_added}`.replace("≤", "")) <= OLDEST &&
  !(flags || prefix || alternative_name);

/** The names of the members that none of these had in the oldest Safari. */
function tooNew(...objects) {
  const members = objects.flatMap(Object.entries).filter(([, member]) => member.__compat);
  const old = members.filter(([, { __compat }]) => [__compat.support.safari].flat().some(isOld));
  const names = (list) => new Set(list.map(([name]) => name.replace(/_static$/, "")));
  const known = names(old);
  return [...names(members)].filter((name) => !known.has(name));
}

/** Takes the style out of a page, and blanks what Python fills in. Lines keep their numbers. */
const processor = {
  preprocess(text) {
    const style = text
      .replace(/^[^]*<style>|<\/style>[^]*$|\$style|\$font/g, (html) => html.replace(/./g, ""))
      .replaceAll(":--", ".--")
      .replace(/(?<=[\s{;])--[\w-]+:/g, "color:"); // or the parser skips a variable's value
    return [{ text: style, filename: "only.style" }];
  },
  postprocess: (messages) => messages.flat(),
};

export default [
  { ignores: ["**/body.html"] }, // it has no style
  {
    files: ["**/*.js"],
    languageOptions: { ecmaVersion: 2023 },
    rules: {
      "no-restricted-globals": [
        "error",
        ...tooNew(api, api.Window, builtins).map((name) => ({ name, message })),
      ],
      "no-restricted-properties": [
        "error",
        ...tooNew(...owners)
          .filter((property) => property !== "move") // the panels' own
          .map((property) => ({ property, message })),
        ...tooNew(api.Navigator).map((property) => ({ object: "navigator", property, message })),
      ],
    },
  },
  { files: ["**/*.{css,html}"], processor },
  {
    files: ["**/*.style"],
    plugins: { css },
    language: "css/css",
    rules: {
      "no-restricted-syntax": [
        "error",
        { selector: "Rule Rule, Rule Atrule, Block > Raw", message },
      ],
      "css/use-baseline": [
        "error",
        {
          available: 2022, // what every browser had by Safari 16.2
          // Safari 16.4 has these too:
          allowAtRules: ["container"],
          allowFunctions: ["color-mix"],
          allowSelectors: ["has"],
          allowUnits: ["cqw", "cqh"],
          allowProperties: [
            ...["container", "container-type", "outline", "accent-color"],
            ...["field-sizing", "backdrop-filter"], // not these, but they are only cosmetic
          ],
        },
      ],
    },
  },
];
