// Compares the built package's public declarations with api.txt. With --add it first records those that are new.

import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

// An import would first scan all of the compiler for its names.
const ts = createRequire(import.meta.url)("typescript");

process.chdir(`${import.meta.dirname}/..`);
const program = ts.createProgram(["dist/index.d.ts"], { noLib: true, types: [], module: ts.ModuleKind.NodeNext });
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const print = (node) => printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile())
  .replace(/\s+/g, " ").replace(/^(export )?(declare )?|;$/g, "");

/** What can grow, as an event's fields and the error codes do, has a line for each part. */
function describe(node) {
  const parts = !node.type || node.parameters ? undefined : ts.isTypeAliasDeclaration(node) ? node.type.types : node.type.members;
  if (!parts) return [print(node)];
  const head = print(node).replace(print(node.type), ts.SyntaxKind[node.type.kind]);
  return parts.map((part) => `${head} with ${print(part)}`);
}

/** A line for each export, and for each declaration and member that a game can reach from one. */
function surface() {
  const index = program.getSourceFile("dist/index.d.ts");
  const lines = index.statements.flatMap((list) =>
    list.exportClause.elements.map((item) => `export ${list.isTypeOnly || item.isTypeOnly ? "type " : ""}${item.name.text}`));
  const reached = new Set(checker.getExportsOfModule(checker.getSymbolAtLocation(index)).map(resolve));

  function follow(node) {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    const { Class, Interface, TypeAlias, Enum, Function, BlockScopedVariable } = ts.SymbolFlags;
    if (symbol && resolve(symbol).flags & (Class | Interface | TypeAlias | Enum | Function | BlockScopedVariable)) reached.add(resolve(symbol));
    ts.forEachChild(node, follow);
  }

  for (const { name, declarations = [] } of reached) {
    for (const node of declarations) {
      follow(node);
      const members = node.members?.filter((member) => !member.name || !ts.isPrivateIdentifier(member.name));
      if (members) lines.push(`${name}: ${node.getSourceFile().text.slice(node.getStart(), node.members.pos - 1).replace(/^(export )?(declare )?/, "").trim()}`);
      for (const part of members ?? [node]) lines.push(...describe(part).map((line) => `${name}: ${line}`));
    }
  }
  return new Set(lines);
}

const built = surface();
const baseline = new Set(readFileSync("api.txt", "utf8").split(/\r?\n/).filter(Boolean));
const [gone, added] = [[...baseline.difference(built)], [...built.difference(baseline)]];

function refuse(why, lines) {
  console.error([why, ...lines].join("\n  "));
  process.exitCode = 1;
}

if (gone.length) refuse("These declarations were removed or changed. Games depend on them: put them back, and add beside them.", gone);
if (process.argv.includes("--add")) writeFileSync("api.txt", `${[...baseline, ...added].sort().join("\n")}\n`);
else if (added.length) refuse("These declarations are new. To keep them for good, run `node scripts/api.js --add` in sdk/js, and commit api.txt.", added);
