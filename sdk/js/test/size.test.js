import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import * as tandem from "../dist/index.js";

const target = 25000;
/** No goal: it is a little over the last measurement, so that growth is noticed. */
const alarm = 32200;

const movement = ["track", "fromAngle", "toAngle", "syncInputs", "field"];
const gzipped = (code) => gzipSync(code, { level: 9 }).length;
const whole = gzipped(readFileSync(new URL("../dist/tandem.min.js", import.meta.url)));

test("a game that imports all but poses and input sync is within the target", (t) => {
  const contents = `export { ${Object.keys(tandem).filter((name) => !movement.includes(name))} } from "../dist/index.js"`;
  const { outputFiles } = buildSync({ stdin: { contents, resolveDir: import.meta.dirname }, bundle: true, minify: true, format: "esm", write: false });
  const size = gzipped(outputFiles[0].contents);
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= target);
});

test("tandem.min.js has not grown unnoticed", (t) => {
  t.diagnostic(`${whole} bytes, which ${whole > target ? "MISSES" : "meets"} the target of ${target}`);
  assert.ok(whole <= alarm);
});
