// Checks the types, and builds dist: a module for each source file, and all of them in one minified file.

import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { buildSync } from "esbuild";
import { minify } from "terser";
import { internalNames } from "./internal-names.js";

const ts = createRequire(import.meta.url)("typescript");

process.chdir(`${import.meta.dirname}/..`);
rmSync("dist", { recursive: true, force: true });
const config = ts.parseJsonConfigFileContent(JSON.parse(readFileSync("tsconfig.json", "utf8")), ts.sys, ".");
const program = ts.createProgram(config.fileNames, config.options);
const faults = [...config.errors, ...program.emit().diagnostics];
if (faults.length) {
  console.error(ts.formatDiagnostics(faults, ts.createCompilerHost(config.options)));
  process.exit(1);
}
// The client writes these classes' fields. A game that did would change only its own copy, so its compiler refuses.
for (const file of ["dist/client.d.ts", "dist/room/peer.d.ts", "dist/room/object.d.ts"]) {
  const seal = (body) => body.replace(/^ {4}(?=\w+\??:)/gm, "$&readonly ");
  writeFileSync(file, readFileSync(file, "utf8").replace(/^export declare class .*?^}/gms, seal));
}
copyFileSync("../../LICENSE", "LICENSE");
// Terser names variables alike from one function to the next, which compresses a kilobyte better than esbuild's way.
const [bundle] = buildSync({ entryPoints: ["src/index.ts"], bundle: true, minify: true, format: "esm", target: "es2023", write: false }).outputFiles;
const properties = { regex: new RegExp(`^(${internalNames(program).join("|")})$`), builtins: true };
writeFileSync("dist/tandem.min.js", (await minify(bundle.text, { module: true, ecma: 2020, mangle: { properties } })).code);
