import { ESLint } from "eslint";
import assert from "node:assert/strict";
import test from "node:test";

const eslint = new ESLint({ overrideConfigFile: ".ci/safari.config.js" });

for (const [filePath, code, complaint] of [
  ["a.js", 'canvas.getContext("2d").reset();', "'reset'"],
  ["a.js", "Object.groupBy([], String);", "'groupBy'"],
  ["a.js", "requestIdleCallback(draw);", "'requestIdleCallback'"],
  ["a.js", "/[a--b]/v;", "regular expression flag"],
  ["a.css", ":--main { color: light-dark(#000, #fff); }", "'light-dark'"],
  ["a.css", "a { & b { color: red; } }", "'nesting'"],
  ["a.css", "a { b { color: red; } }", "lacks it"],
  ["a.html", "<style>a { --ink: light-dark(#000, #fff); } $style</style>", "'light-dark'"],
]) {
  test(`${filePath} may not hold ${code}`, async () => {
    const [{ messages }] = await eslint.lintText(code, { filePath });
    assert.match(messages.map(({ message }) => message).join(), new RegExp(complaint));
  });
}
