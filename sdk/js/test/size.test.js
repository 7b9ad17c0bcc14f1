import assert from "node:assert/strict";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import * as tandem from "../dist/index.js";

const poses = ["track", "Sender", "Receiver", "fromAngle", "toAngle"];
const inputSync = ["syncInputs", "field", "InputSender", "InputReceiver"];

for (const [what, without, most] of [["all but poses and input sync", [...poses, ...inputSync], 25000], ["all but input sync", inputSync, 30000], ["everything", [], 34000]]) {
  test(`a game that imports ${what} gets at most ${most} bytes, gzipped`, (t) => {
    const contents = `export { ${Object.keys(tandem).filter((name) => !without.includes(name))} } from "../dist/index.js"`;
    const { outputFiles } = buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, minify: true, format: "esm", write: false });
    const size = gzipSync(outputFiles[0].contents, { level: 9 }).length;
    t.diagnostic(`${size} bytes`);
    assert.ok(size <= most);
  });
}
