import assert from "node:assert/strict";
import { test } from "node:test";
import { run, start, stream, streamResume } from "approvald/langgraph";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { billingAgent, delegatingAgent, newThread, recorder, refundOf, reusedIds, task } from "./support/agents.js";
import { approve, collect, edit, failureOf, openDesk, reject } from "./support/desk.js";

test("a deep agent's subagent pauses twice, under its own name and with its outcomes", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const running = run(
    await delegatingAgent([[refundOf("A")], [refundOf("B")]], onRun),
    task(),
    newThread(),
    desk.options,
  );
  const asked = [await desk.answer([edit({ order_id: "A", cents: 1 })]), await desk.answer("no")];
  assert.deepEqual(
    asked.map(({ labels }) => labels["approvald.subagent"]),
    ["billing", "billing"],
  );
  assert.equal((await running).messages.at(-1).content, "done");
  assert.deepEqual(runs, ["A 1"]);
  assert.deepEqual(await desk.outcomes(), [["succeeded"], ["not_approved"]]);
});

test("an approved tool runs once beside a tool that asks a question", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const agent = billingAgent([[refundOf("A"), { name: "ask_user", args: {} }]], onRun);
  const running = run(agent, task(), newThread(), desk.options);
  await desk.answer("yes");
  await desk.answer("Nothing.");
  assert.equal((await running).messages.find(({ name }) => name === "ask_user").text, "Nothing.");
  assert.deepEqual([runs, await desk.outcomes()], [["A 100"], [["succeeded"], ["nothing_to_run"]]]);
});

test("stream yields the chunks from both sides of a pause", async (t) => {
  const desk = await openDesk(t);
  const config = { ...newThread(), streamMode: "updates" };
  const streaming = collect(
    stream(
      billingAgent([[refundOf("A")]], () => {}),
      task(),
      config,
      desk.options,
    ),
  );
  await desk.answer("yes");
  const steps = (await streaming).flatMap(Object.keys).filter((name) => !name.includes("Middleware"));
  assert.deepEqual(steps, ["model_request", "__interrupt__", "tools", "model_request"]);
  assert.deepEqual(await desk.outcomes(), [["succeeded"]]);
});

test("an integer that LangChain would round is not claimed, and a revocation frees the thread", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const [agent, config] = [billingAgent([[refundOf("A")]], onRun), newThread()];
  const failure = failureOf(run(agent, task(), config, desk.options));
  const approval = await desk.answer([edit({ order_id: "A", cents: 9007199254740993n })]);
  assert.match(String(await failure), /^UnsafeValueError: .*9007199254740993/);
  await desk.reviewer.revoke(approval);
  assert.equal((await run(agent, null, config, desk.options)).messages.at(-1).content, "done");
  assert.deepEqual(runs, []);
});

test("a new input does not silently discard a pause", async (t) => {
  const desk = await openDesk(t);
  const [agent, config] = [billingAgent([[refundOf("A")]], assert.fail), newThread()];
  await start(agent, task(), config, desk.options);
  const other = () => ({ messages: [{ role: "user", content: "Never mind." }] });
  await assert.rejects(run(agent, other(), config, desk.options), { name: "ThreadPausedError" });
  await run(agent, other(), config, { ...desk.options, abandonPause: true });
  assert.deepEqual(
    (await desk.all()).map(({ status }) => status),
    ["cancelled"],
  );
});

test("the approvals mode announces each approval, and a resume streams too", async (t) => {
  const desk = await openDesk(t);
  const agent = billingAgent([[refundOf("A")], [refundOf("B")]], () => {});
  const config = { ...newThread(), streamMode: "approvals" };
  const chunks = stream(agent, task(), config, desk.options);
  const { value: first } = await chunks.next();
  await chunks.return();
  assert.equal(first.id, (await desk.answer("yes")).id);

  const options = { ...desk.options, config: { streamMode: ["updates", "custom", "approvals"], subgraphs: true } };
  const later = await collect(streamResume(agent, first, options));
  assert.ok(later.some(([, , update]) => update.tools));
  assert.ok(later.every(([, mode]) => mode !== "custom"));
  const [path, mode, approval] = later.at(-1);
  assert.deepEqual([path, mode, approval.id], [[], "approvals", (await desk.pending())[0].id]);
  assert.deepEqual(await collect(streamResume(agent, first, options)), []);
});

for (const build of [billingAgent, delegatingAgent]) {
  test(`an approved call runs though its id has had a reply, beside a new one (${build.name})`, async (t) => {
    const desk = await openDesk(t);
    const [runs, onRun] = recorder();
    const running = run(await build(reusedIds, onRun), task(), newThread(), desk.options);
    await desk.answer("yes");
    await desk.answer([approve, approve, reject()]);
    assert.equal((await running).messages.at(-1).content, "done");
    assert.deepEqual(runs, ["A 100", "B 100", "C 100"]);
    assert.deepEqual(await desk.outcomes(), [["succeeded"], ["succeeded", "succeeded", "not_approved"]]);
  });
}

test("arguments that are no object are reviewed beside a good call", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const agent = billingAgent([[{ name: "refund", args: "all of them" }, refundOf("A")]], onRun);
  const running = run(agent, task(), newThread(), desk.options);
  assert.deepEqual((await desk.answer([approve, approve])).action_requests[0].args, { arguments: "all of them" });
  await running;
  assert.deepEqual([runs, await desk.outcomes()], [["A 100"], [["unknown", "succeeded"]]]);
});

for (const interruptMode of ["batched", "per_call"]) {
  test(`an edit is held to a Zod 3 schema, and to its refinement (${interruptMode})`, async (t) => {
    const desk = await openDesk(t);
    const [runs, onRun] = recorder();
    const schema = z3.object({ order_id: z3.string(), cents: z3.number().refine((cents) => cents > 0) });
    const agent = billingAgent([[refundOf("A")]], onRun, { interruptMode, schema });
    const ending = failureOf(run(agent, task(), newThread(), desk.options));
    await assert.rejects(desk.answer([edit({ order_id: "A", cents: "lots" })]), { status: 422 });
    await desk.answer([edit({ order_id: "A", cents: -1 })]);
    assert.match(String(await ending), interruptMode === "batched" ? /did not fail/ : /^UnsafeValueError/);
    assert.deepEqual(runs, []);
  });

  test(`a tool whose schema the service refuses is reviewed without it (${interruptMode})`, async (t) => {
    const desk = await openDesk(t);
    const [runs, onRun] = recorder();
    const schema = { type: "object", properties: { note: { $ref: "#/$defs/missing" } } };
    const [agent, config] = [billingAgent([[refundOf("A")]], onRun, { interruptMode, schema }), newThread()];
    await start(agent, task(), config, desk.options);
    await desk.answer("yes");
    await run(agent, null, config, desk.options);
    assert.deepEqual(runs, ["A 100"]);
  });

  test(`an edit is parsed as a model's arguments are, and transformed once (${interruptMode})`, async (t) => {
    const desk = await openDesk(t);
    const [runs, onRun] = recorder();
    const schema = z.object({ order_id: z.string().trim(), cents: z.number().transform((cents) => cents * 2) });
    const running = run(
      billingAgent([[refundOf("A")]], onRun, { interruptMode, schema }),
      task(),
      newThread(),
      desk.options,
    );
    await desk.answer([edit({ order_id: " B", cents: 3 })]);
    await running;
    assert.deepEqual([runs, await desk.outcomes()], [["B 6"], [["succeeded"]]]);
  });
}

test("a decision made on a request with no schema still resumes", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const [agent, config] = [billingAgent([[refundOf("A")]], onRun), newThread()];
  const client = desk.intercepted((path, send, request) => {
    if (path !== "/v1/approvals" || !request.body) return send();
    const body = JSON.parse(request.body);
    delete body.interrupt.value.reviewConfigs[0].argsSchema;
    body.metadata.approvald = { input: body.metadata.approvald.input };
    request.body = JSON.stringify(body);
    return send();
  });
  await start(agent, task(), config, { ...desk.options, client });
  assert.equal((await desk.answer("yes")).review_configs[0].args_schema, undefined);
  await run(agent, null, config, desk.options);
  assert.deepEqual([runs, await desk.outcomes()], [["A 100"], [["succeeded"]]]);
});

test("a tool whose schema the service cannot take is reviewed, and resumed, without it", async (t) => {
  const schema = z3.object({ order_id: z3.string(), cents: z3.number() }).describe("x".repeat(70_000));
  for (const interruptMode of [undefined, "per_call"]) {
    const desk = await openDesk(t);
    const [runs, onRun] = recorder();
    const [agent, config] = [billingAgent([[refundOf("A")]], onRun, { schema, interruptMode }), newThread()];
    await start(agent, task(), config, desk.options);
    await desk.answer([edit({ order_id: "A", cents: 1 })]);
    await run(agent, null, config, desk.options);
    assert.deepEqual([runs, await desk.outcomes()], [["A 1"], [["succeeded"]]]);
  }
});
