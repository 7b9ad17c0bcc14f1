// Checks the types, and builds dist: a module for each source file, and all of them in one minified file.

import { spawnSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

process.chdir(`${import.meta.dirname}/..`);
rmSync("dist", { recursive: true, force: true });
if (spawnSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: "inherit" }).status !== 0) process.exit(1);
copyFileSync("../../LICENSE", "LICENSE");
await build({ entryPoints: ["src/index.ts"], outfile: "dist/tandem.min.js", bundle: true, minify: true, format: "esm", target: "es2023" });
