// Holds the types that are written by hand to api/openapi.yaml. Each side is flattened to lines such
// as `.outcomes[].status: "failed"`, and the two may differ only as the table below says.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import { parse } from "yaml";

const required = (...names) => names.map((name) => `.${name} is required`);

const PAIRS = [
  { type: "ApprovalRequest", schema: "ApprovalRequest" },
  { type: "OutcomeReport", schema: "OutcomeReport" },
  { type: "ReceiptedCall", schema: "RedeemRequest" },
  { type: "Redemption", schema: "Redemption" },
  // Only a claim's reply has receipts, and it always has the answer.
  { type: "Approval", schema: "Approval", skip: /^\.receipts/ },
  { type: "Claim", schema: "Approval", onlyInSdk: required("resume") },
  // A ballot has one or the other.
  { type: "Ballot", schema: "DecisionRequest", onlyInSdk: required("decisions", "reply") },
  // The client follows the pages, and Approval is checked above.
  { type: "Thread", schema: "Thread", skip: /^\.(next_cursor|approvals\[\]\.)/ },
  // An event of any type passes, and the caller says what its data is.
  { type: "WebhookEvent", schema: "WebhookPayload", skip: /^\.(type: "|data[.:])/ },
  // A proxy's refusal has none of the fields.
  { type: "Problem", schema: "Problem", onlyInApi: required("code", "detail", "status", "title", "type") },
];

const api = parse(readFileSync(resolve(import.meta.dirname, "../../../api/openapi.yaml"), "utf8"));
const follow = (node) => (node.$ref ? node.$ref.split("/").slice(1).reduce((part, key) => part[key], api) : node);

function* schemaLines(given, path = "") {
  const schema = follow(given);
  if (!schema.type && !schema.allOf) return yield `${path}: any`;
  if (schema.nullable) yield `${path}: null`;
  for (const part of schema.allOf ?? []) yield* schemaLines(part, path);
  for (const value of schema.enum ?? schema["x-extensible-enum"] ?? []) yield `${path}: "${value}"`;
  if (schema.type && !schema.enum) yield `${path}: ${schema.type.replace("integer", "number")}`;
  if (schema.items) yield* schemaLines(schema.items, `${path}[]`);
  if (schema.type === "object" && !schema.properties) {
    const values = schema.additionalProperties;
    yield* schemaLines(typeof values === "object" ? values : {}, `${path}.*`);
  }
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    if (schema.required?.includes(name)) yield `${path}.${name} is required`;
    yield* schemaLines(property, `${path}.${name}`);
  }
}

const entry = resolve(import.meta.dirname, "../dist/index.d.ts");
const program = ts.createProgram([entry], { strict: true, module: ts.ModuleKind.NodeNext, types: [] });
const checker = program.getTypeChecker();
const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(entry)));

function typeNamed(name) {
  const symbol = exported.find((one) => one.name === name);
  return checker.getDeclaredTypeOfSymbol(symbol);
}

function* typeLines(type, path = "") {
  const forms = type.isUnion() ? type.types : [type];
  if (type.flags & ts.TypeFlags.Unknown || forms.includes(typeNamed("ExactNumber"))) return yield `${path}: any`;
  for (const form of forms) yield* formLines(form, path);
}

function* formLines(type, path) {
  if (type.flags & ts.TypeFlags.Undefined) return;
  if (type.flags & ts.TypeFlags.BooleanLike) return yield `${path}: boolean`;
  // This is the `string & {}` of a set of values that later releases may add to.
  if (type.isIntersection() && type.types.includes(checker.getStringType())) return yield `${path}: string`;
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) {
    return yield `${path}: ${checker.typeToString(type)}`;
  }
  if (checker.isArrayType(type)) {
    yield `${path}: array`;
    return yield* typeLines(type.getNumberIndexType(), `${path}[]`);
  }
  yield `${path}: object`;
  if (type.getStringIndexType()) yield* typeLines(type.getStringIndexType(), `${path}.*`);
  for (const property of type.getProperties()) {
    if (!(property.flags & ts.SymbolFlags.Optional)) yield `${path}.${property.name} is required`;
    yield* typeLines(checker.getTypeOfSymbol(property), `${path}.${property.name}`);
  }
}

const without = (lines, others) => [...new Set(lines)].filter((line) => !others.includes(line)).sort();

for (const { type, schema, skip, onlyInApi = [], onlyInSdk = [] } of PAIRS) {
  test(`the type ${type} agrees with the schema ${schema}`, () => {
    const isCompared = (line) => !skip?.test(line);
    const inApi = [...schemaLines(api.components.schemas[schema])].filter(isCompared);
    const inSdk = [...typeLines(typeNamed(type))].filter(isCompared);
    assert.deepEqual({ onlyInApi: without(inApi, inSdk), onlyInSdk: without(inSdk, inApi) }, { onlyInApi, onlyInSdk });
  });
}

// Only the names are compared, since a query spells every value as text.
test("the type ListFilter has the parameters of listApprovals", () => {
  const inApi = api.paths["/v1/approvals"].get.parameters.map((parameter) => follow(parameter).name);
  const inSdk = typeNamed("ListFilter").getProperties().map(({ name }) => name);
  assert.deepEqual(without(inApi, inSdk), ["cursor", "label"]);
  assert.deepEqual(without(inSdk, inApi), ["labels"]);
});
