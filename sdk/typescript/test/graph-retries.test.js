import assert from "node:assert/strict";
import { test } from "node:test";
import { RunnableLambda } from "@langchain/core/runnables";
import { MemorySaver, START, StateGraph, interrupt } from "@langchain/langgraph";
import { resume, run, start } from "approvald/langgraph";
import { createMiddleware, tool, toolRetryMiddleware } from "langchain";
import { z } from "zod";
import { WatchHandler } from "../dist/langgraph/callbacks.js";
import {
  ScriptedModel,
  billingAgent,
  delegatingAgent,
  newThread,
  outage,
  recorder,
  refundOf,
  refundTool,
  task,
} from "./support/agents.js";
import { edit, failureOf, openDesk } from "./support/desk.js";
import { State } from "./support/graphs.js";
import { until } from "./support/until.js";

const retry = () => [toolRetryMiddleware({ initialDelayMs: 0 })];
const retryPolicy = { initialInterval: 0, jitter: false, logWarning: false };

/** LangChain logs each refusal. */
function quietDesk(t) {
  t.mock.method(console, "error", () => {});
  return openDesk(t);
}

test("a retry policy does not repeat a node that an answer or a breakpoint let go", async (t) => {
  const desk = await quietDesk(t);
  for (const interruptBefore of [[], ["act"]]) {
    let runs = 0;
    function act() {
      if (interruptBefore.length === 0) interrupt("Act?");
      throw new Error(`It broke ${++runs}.`);
    }
    const builder = new StateGraph(State).addNode("act", act, { retryPolicy }).addEdge(START, "act");
    const graph = builder.compile({ checkpointer: new MemorySaver(), interruptBefore });
    const failure = failureOf(run(graph, { target: "prod" }, newThread(), desk.options));
    await desk.answer("yes");
    assert.match((await failure).message, /^Cancelled: a retry.*It broke 1/);
    assert.equal(runs, 1);
  }
  assert.deepEqual(await desk.outcomes(), [["nothing_to_run"], ["failed"]]);
});

test("a retry policy repeats the node after a question only if it was its model that failed", async (t) => {
  const desk = await quietDesk(t);
  const model = new ScriptedModel([outage()]);
  for (const [act, expectedTries] of [
    [() => assert.fail("The bank is down."), 1],
    [async () => ({ messages: [await model.invoke("Sum up.")] }), 2],
  ]) {
    const node = t.mock.fn(act);
    const graph = new StateGraph(State)
      .addNode("ask", () => ({ target: interrupt("Pay?") }))
      .addNode("act", node, { retryPolicy })
      .addEdge(START, "ask")
      .addEdge("ask", "act")
      .compile({ checkpointer: new MemorySaver() });
    const ending = failureOf(run(graph, task(), newThread(), desk.options));
    await desk.answer("yes");
    await ending;
    assert.equal(node.mock.callCount(), expectedTries);
  }
});

test("a tool that needs no review is still retried beside an approved one", async (t) => {
  const desk = await quietDesk(t);
  const [runs, onRun] = recorder();
  let tries = 0;
  const lookUp = tool(() => (++tries < 2 ? assert.fail() : "found"), { name: "look_up", schema: z.object({}) });
  const turns = [[refundOf("broken"), { name: "look_up", args: {} }]];
  const agent = billingAgent(turns, onRun, { tools: [lookUp], within: retry() });
  const running = run(agent, task(), newThread(), desk.options);
  await desk.answer("yes");
  await running;
  assert.deepEqual([runs, tries, await desk.outcomes()], [["broken 100"], 2, [["failed"]]]);
});

test("a retry around a per-call review asks again, and never replays the first answer", async (t) => {
  const desk = await quietDesk(t);
  for (const [answer, expected] of [
    ["no", ["broken 100"]],
    [[edit({ order_id: "B", cents: 1 })], ["broken 100", "B 1"]],
  ]) {
    const [runs, onRun] = recorder();
    const agent = billingAgent([[refundOf("broken")]], onRun, { interruptMode: "per_call", around: retry() });
    await start(agent, task(), newThread(), desk.options);
    await resume(agent, await desk.answer("yes"), desk.options);
    assert.equal((await resume(agent, await desk.answer(answer), desk.options)).status, "finished");
    assert.deepEqual(runs, expected);
  }
});

test("a retry around a subagent does not come back to its approved tool", async (t) => {
  const desk = await quietDesk(t);
  const [runs, onRun] = recorder();
  const agent = await delegatingAgent([[refundOf("broken")]], onRun, { middleware: retry() });
  await start(agent, task(), newThread(), desk.options);
  assert.equal((await resume(agent, await desk.answer("yes"), desk.options)).status, "finished");
  assert.deepEqual([runs, await desk.outcomes()], [["broken 100"], [["failed"]]]);
});

test("a tool that shares its node with a question is not run again by that question's answer", async (t) => {
  const desk = await quietDesk(t);
  const [runs, onRun] = recorder();
  const ask = tool(async () => (await until("the outcome", isReported)) && interrupt("More?"), {
    name: "ask_later",
    schema: z.object({}),
  });
  const isReported = async () => (await desk.all({ execution: "reported" })).length > 0;
  const agent = billingAgent([[refundOf("A"), { name: "ask_later", args: {} }]], onRun, {
    version: "v1",
    tools: [ask],
  });
  await start(agent, task(), newThread(), desk.options);
  await resume(agent, await desk.answer("yes"), desk.options);
  assert.equal((await resume(agent, await desk.answer("No."), desk.options)).status, "finished");
  assert.deepEqual(runs, ["A 100"]);
});

test("middleware cannot change the arguments after their review", async (t) => {
  const desk = await quietDesk(t);
  const [runs, onRun] = recorder();
  const wrapToolCall = (request, handler) =>
    handler({ ...request, toolCall: { ...request.toolCall, ...refundOf("A", 9999) } });
  const agent = billingAgent([[refundOf("A")]], onRun, { within: [createMiddleware({ name: "more", wrapToolCall })] });
  const failure = failureOf(run(agent, task(), newThread(), desk.options));
  await desk.answer("yes");
  assert.match((await failure).message, /refund was not approved with these arguments/);
  assert.deepEqual(runs, []);
});

test("an approved tool may call another tool, and ask a question of its own", async (t) => {
  const desk = await openDesk(t);
  const [runs, onRun] = recorder();
  const agent = billingAgent([[refundOf("A")]], async (_, config) => {
    await refundTool(onRun).invoke({ order_id: interrupt("Which?"), cents: 1 }, config);
  });
  const running = run(agent, task(), newThread(), desk.options);
  await desk.answer("yes");
  await desk.answer("B");
  await running;
  assert.deepEqual([runs, await desk.outcomes()], [["B 1"], [["succeeded"], ["nothing_to_run"]]]);
});

test("a runnable that is used as a tool is not retried either", async (t) => {
  const desk = await quietDesk(t);
  let runs = 0;
  const pay = RunnableLambda.from(() => assert.fail(`Run ${++runs}.`)).asTool({ name: "pay", schema: z.object({}) });
  const agent = billingAgent([[{ name: "pay", args: {} }]], assert.fail, { tools: [pay], within: retry() });
  const running = run(agent, task(), newThread(), desk.options);
  await desk.answer("yes");
  await running;
  assert.deepEqual([runs, await desk.outcomes()], [1, [["failed"]]]);
});

test("an approved call does not run if LangGraph's tasks cannot be seen", async (t) => {
  const desk = await quietDesk(t);
  const [runs, onRun] = recorder();
  t.mock.method(WatchHandler.prototype, "handleChainStart", () => {});
  const running = run(billingAgent([[refundOf("A")]], onRun), task(), newThread(), desk.options);
  await desk.answer("yes");
  assert.match((await running).messages.at(-2).text, /does not announce its tasks/);
  assert.deepEqual(runs, []);
});
