import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const SOURCE = fileURLToPath(new URL("../src", import.meta.url));

/** Every import counts, those of types and those inside functions too. Lint rules for circles skip the former. */
function importsOf(file) {
  return ts
    .preProcessFile(readFileSync(join(SOURCE, file), "utf8"))
    .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
    .map(({ fileName }) => join(dirname(file), fileName.replace(/\.js$/, ".ts")));
}

test("no modules import each other in a circle", () => {
  const cleared = new Set();
  function visit(file, trail) {
    assert.ok(!trail.includes(file), [...trail.slice(trail.indexOf(file)), file].join(" imports "));
    if (!cleared.has(file)) for (const next of importsOf(file)) visit(next, [...trail, file]);
    cleared.add(file);
  }
  for (const file of readdirSync(SOURCE, { recursive: true })) if (file.endsWith(".ts")) visit(file, []);
  assert.ok(importsOf("errors.ts").includes("types.ts"));
});
