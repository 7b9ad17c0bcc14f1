// Finds the property names that tandem.min.js may shorten.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const ts = createRequire(import.meta.url)("typescript");

/** The tests stand in for what this file declares. */
const seam = "src/link/network.ts";

/** The property that a node reads or writes by name, as the compiler knows it. */
function propertyAt(checker, node) {
  if (ts.isPropertyAccessExpression(node)) return checker.getSymbolAtLocation(node.name);
  const holder = ts.isObjectBindingPattern(node.parent) ? checker.getTypeAtLocation(node.parent)
    : ts.isObjectLiteralExpression(node.parent) ? checker.getContextualType(node.parent) : undefined;
  return holder?.getNonNullableType().getProperty((node.propertyName ?? node.name).text);
}

/**
 * The names of members that only this package uses. A name is kept everywhere if it is anywhere in the API, in quotes,
 * or the platform's. So are the hidden members of what a game holds: a short one could meet a field that the game adds.
 */
export function internalNames(program) {
  const checker = program.getTypeChecker();
  const api = readFileSync("api.txt", "utf8");
  const held = new Set(api.match(/^\w+(?=:)/gm));
  const [members, kept] = [new Set(), new Set(api.match(/\w+/g))];

  function visit(node, exposed) {
    if (ts.isStringLiteralLike(node)) kept.add(node.text);
    if (node.name && ts.isIdentifier(node.name)) {
      const isMember = ts.isClassElement(node) || ts.isTypeElement(node) || ts.isParameterPropertyDeclaration(node, node.parent);
      if (isMember) (exposed ? kept : members).add(node.name.text);
      const property = propertyAt(checker, node);
      if (property?.declarations?.some((each) => each.getSourceFile().isDeclarationFile)) kept.add(property.name);
    }
    ts.forEachChild(node, (child) => visit(child, exposed));
  }

  for (const file of program.getRootFileNames()) {
    for (const statement of program.getSourceFile(file).statements) visit(statement, file === seam || held.has(statement.name?.text));
  }
  return [...members.difference(kept)];
}
