import assert from "node:assert/strict";
import { test } from "node:test";
import { tool } from "@langchain/core/tools";
import { jsonSchema, zodSchema } from "ai";
import { currentReceipt, guardTools } from "approvald";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod/v3";
import { jsonSchemaOf, parseEdit } from "../dist/tool-schema.js";
import { edit, failureOf, openDesk } from "./support/desk.js";

const plain = { type: "object", properties: { cents: { type: "number" } } };
const cents = z.object({ cents: z.number() });
const forms = {
  "Zod 4": cents,
  "Zod Mini": mini.object({ cents: mini.number() }),
  "Zod 3": z3.object({ cents: z3.number() }),
  "a Standard Schema": { "~standard": { ...cents["~standard"], vendor: "other" } },
  "Vercel's wrapper of Zod": zodSchema(cents),
  "Vercel's wrapper of JSON Schema": jsonSchema(Promise.resolve(plain)),
  "a lazy schema": () => jsonSchema(plain),
  "JSON Schema": plain,
};

for (const [name, schema] of Object.entries(forms)) {
  test(`${name} gives a JSON Schema, and checks an edit`, async () => {
    assert.deepEqual((await jsonSchemaOf(schema)).properties, plain.properties);
    assert.deepEqual(await parseEdit(schema, { cents: 1 }), { cents: 1 });
    await assert.rejects(parseEdit(schema, { cents: "lots" }), { name: "UnsafeValueError", message: /cents/ });
  });
}

function guarded(desk, schema, gate = true) {
  const runs = [];
  const refund = tool((args) => String(runs.push(args)), { name: "refund", schema });
  return [runs, guardTools([refund], { refund: gate }, desk.options)[0]];
}

test("the service refuses an edit that a guarded tool's own schema forbids", async (t) => {
  const desk = await openDesk(t);
  for (const schema of [cents, forms["Zod 3"], plain]) {
    const [runs, refund] = guarded(desk, schema);
    const running = refund.invoke({ cents: 100 });
    await assert.rejects(desk.answer([edit({ cents: "lots" })]), { status: 422 });
    await desk.answer([edit({ cents: 1 })]);
    await running;
    assert.deepEqual(runs, [{ cents: 1 }]);
  }
});

test("a schema that the service cannot take still checks an edit", async (t) => {
  const desk = await openDesk(t);
  for (const schema of [cents.describe("x".repeat(70_000)), { ...plain, $schema: "urn:vendor:tools" }]) {
    const [runs, refund] = guarded(desk, schema);
    for (const value of ["lots", 1]) {
      const ending = failureOf(refund.invoke({ cents: 100 }));
      await desk.answer([edit({ cents: value })]);
      await ending;
    }
    assert.deepEqual(runs, [{ cents: 1 }]);
  }
  const [, refund] = guarded(desk, cents, { argsSchema: { type: "int64" } });
  await assert.rejects(refund.invoke({ cents: 100 }), { status: 422 });
});

test("an edit does not run if the schema refuses it or would change it", async (t) => {
  const desk = await openDesk(t);
  const schema = z3
    .object({ cents: z3.number(), to: z3.string().trim(), notify: z3.boolean().default(true) })
    .refine(async (args) => args.cents % 100 === 0);
  const [runs, refund] = guarded(desk, schema);
  const shown = { cents: 100, to: "ann", notify: true };
  const edits = [
    { ...shown, cents: 150 },
    { ...shown, to: " bob" },
    { cents: 100, to: "ann" },
  ];
  for (const args of edits) {
    const failure = failureOf(refund.invoke({ cents: 100, to: " ann" }));
    assert.deepEqual((await desk.answer([edit(args)])).action_requests[0].args, shown);
    assert.equal((await failure).name, "UnsafeValueError");
  }
  assert.deepEqual([runs, await desk.outcomes()], [[], edits.map(() => ["unknown"])]);
});

test("a transform is applied once, and its result is edited only under an argsSchema", async (t) => {
  const desk = await openDesk(t);
  const schema = z.object({ dollars: z.number() }).transform(({ dollars }) => ({ cents: dollars * 100 }));
  for (const [gate, answer, ran, offered] of [
    [true, "yes", { cents: 200 }, ["approve", "reject"]],
    [{ argsSchema: structuredClone(plain) }, [edit({ cents: 5 })], { cents: 5 }, ["approve", "edit", "reject"]],
  ]) {
    const [runs, refund] = guarded(desk, schema, gate);
    const running = refund.invoke({ dollars: 2 });
    assert.deepEqual((await desk.answer(answer)).review_configs[0].allowed_decisions, offered);
    await running;
    assert.deepEqual(runs, [ran]);
  }
});

test("a tool that takes text is given nothing else", async (t) => {
  const desk = await openDesk(t);
  const [runs, refund] = guarded(desk, undefined);
  for (const value of [5, "B"]) {
    const ending = failureOf(refund.invoke("A"));
    await desk.answer([edit({ arguments: [value] })]);
    await ending;
  }
  assert.deepEqual(runs, ["B"]);
});

test("a streaming tool has its receipt, and its outcome is reported once its body has run", async (t) => {
  const desk = await openDesk(t);
  async function* stream() {
    yield "begun";
    assert.ok(currentReceipt());
    throw new Error("It broke.");
  }
  const [refund] = guardTools([tool(stream, { name: "refund", schema: cents })], { refund: true }, desk.options);
  const failure = failureOf(refund.invoke({ cents: 1 }));
  await desk.answer("yes");
  assert.deepEqual([(await failure).message, await desk.outcomes()], ["It broke.", [["failed"]]]);
});
