import assert from "node:assert/strict";
import { test } from "node:test";
import { MemorySaver, START, StateGraph, interrupt } from "@langchain/langgraph";
import { resume, run, start } from "approvald/langgraph";
import { createMiddleware } from "langchain";
import { Permits } from "../dist/langgraph/permits.js";
import {
  ScriptedModel,
  billingAgent,
  delegatingAgent,
  newThread,
  outage,
  recorder,
  refundOf,
  task,
} from "./support/agents.js";
import { failureOf, openDesk } from "./support/desk.js";
import { State, parallel, pipeline } from "./support/graphs.js";
import { meeting } from "./support/until.js";

// With any such middleware, LangChain lets a tool's error end the run.
const within = [createMiddleware({ name: "plain", wrapToolCall: (request, handler) => handler(request) })];

/** Approves the first pause, and returns the function that delivers its webhook. */
async function approved(desk, graph, config = newThread()) {
  await start(graph, task(), config, desk.options);
  const approval = await desk.answer("yes");
  return () => resume(graph, approval, desk.options);
}

function askThen(next) {
  return new StateGraph(State)
    .addNode("ask", () => ({ target: interrupt("Go?") }))
    .addNode("next", next)
    .addEdge(START, "ask")
    .addEdge("ask", "next")
    .compile({ checkpointer: new MemorySaver() });
}

const nestings = {
  "a subagent": delegatingAgent,
  "a subgraph": (turns, onRun) => parallel({ inner: billingAgent(turns, onRun, { checkpointer: undefined }).graph }),
};
for (const [name, build] of Object.entries(nestings)) {
  test(`after two model errors in ${name}, the third delivery finishes`, async (t) => {
    const desk = await openDesk(t);
    const [runs, onRun] = recorder();
    const deliver = await approved(desk, await build([[refundOf("A")], outage(2)], onRun));
    await assert.rejects(deliver(), /model is down/);
    await assert.rejects(deliver(), /model is down/);
    assert.deepEqual([(await deliver()).status, (await deliver()).status], ["finished", "ignored"]);
    assert.deepEqual([runs, await desk.outcomes()], [["A 100"], [["succeeded"]]]);
  });
}

test("run carries on after a model error too", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const [agent, config] = [billingAgent([[refundOf("A")], outage()], onRun), newThread()];
  await assert.rejects((await approved(desk, agent, config))(), /model is down/);
  assert.equal((await run(agent, null, config, desk.options)).messages.at(-1).content, "done");
  assert.deepEqual(runs, ["A 100"]);
});

test("the node after a question goes on unasked only if it was its model that failed", async (t) => {
  const desk = await openDesk(t);
  const model = new ScriptedModel([outage()]);
  const summary = await approved(
    desk,
    askThen(async () => ({ messages: [await model.invoke("Sum up.")] })),
  );
  await assert.rejects(summary(), /model is down/);
  assert.equal((await summary()).status, "finished");

  let payments = 0;
  const payment = await approved(
    desk,
    askThen(() => assert.fail(`Payment ${++payments} broke.`)),
  );
  await assert.rejects(payment(), /broke/);
  assert.match((await payment()).approvals[0].action_requests[0].description, /before next.*may have acted/);
  assert.deepEqual([(await payment()).status, payments], ["ignored", 1]);
});

test("an approved tool or node that ended the run is asked for again", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const breakAtDeploy = ({ name }) => name === "deploy" && runs.push(name) && assert.fail("The bank is down.");
  for (const graph of [
    billingAgent([[refundOf("broken")]], onRun, { within }),
    pipeline({ interruptBefore: ["deploy"] }, breakAtDeploy),
  ]) {
    const deliver = await approved(desk, graph);
    await assert.rejects(deliver(), /bank is down/);
    assert.equal((await deliver()).status, "waiting");
    assert.equal(runs.length, 1);
    await assert.rejects(resume(graph, await desk.answer("yes"), desk.options), /bank is down/);
    assert.equal(runs.splice(0).length, 2);
  }
});

test("an approved call that the watch could not find does not carry on", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  t.mock.method(Permits.prototype, "enter", () => false);
  const deliver = await approved(desk, billingAgent([[refundOf("broken")]], onRun, { within }));
  await assert.rejects(deliver(), /bank is down/);
  assert.deepEqual([(await deliver()).status, runs], ["waiting", ["broken 100"]]);
});

test("a subagent whose approved tool ended the run does not carry on", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const deliver = await approved(desk, await delegatingAgent([[refundOf("broken")]], onRun));
  await assert.rejects(deliver(), /bank is down/);
  await assert.rejects(deliver(), { name: "UnfinishedRunError" });
  assert.deepEqual(runs, ["broken 100"]);
});

test("a pause that could not be asked for is asked at the next delivery", async (t) => {
  const desk = await openDesk(t);
  const agent = billingAgent([[refundOf("A")], [refundOf("B")]], () => {});
  await start(agent, task(), newThread(), desk.options);
  const approval = await desk.answer("yes");
  const client = desk.intercepted((path, send, { method }) =>
    path === "/v1/approvals" && method === "POST" ? Response.json({ code: "forbidden" }, { status: 403 }) : send(),
  );
  await assert.rejects(resume(agent, approval, { ...desk.options, client }), { code: "forbidden" });
  assert.equal((await resume(agent, approval, desk.options)).approvals[0].action_requests[0].args.order_id, "B");
});

test("a delivery that comes while the tool runs changes nothing", async (t) => {
  const desk = await openDesk(t);
  const during = [];
  const agent = billingAgent([[refundOf("A")]], async () => during.push((await failureOf(deliver())).name));
  const deliver = await approved(desk, agent);
  assert.equal((await deliver()).status, "finished");
  assert.deepEqual([during, (await desk.all()).length], [["UnfinishedRunError"], 1]);
});

test("of two redeliveries at once, one carries on", async (t) => {
  const desk = await openDesk(t);
  let calls = 0;
  const turns = [[refundOf("A")], () => void assert.notEqual(++calls, 1, "The model is down.")];
  const agent = billingAgent(turns, () => {});
  const deliver = await approved(desk, agent);
  await assert.rejects(deliver(), /model is down/);
  // Neither takes the note before both have read it.
  const { checkpointer } = agent.graph;
  const [putWrites, meet] = [checkpointer.putWrites.bind(checkpointer), meeting()];
  checkpointer.putWrites = (...writes) => meet().then(() => putWrites(...writes));
  const ends = await Promise.allSettled([deliver(), deliver()]);
  assert.deepEqual(ends.map(({ status }) => status).sort(), ["fulfilled", "rejected"]);
  assert.deepEqual([calls, (await desk.all()).length], [2, 1]);
});
