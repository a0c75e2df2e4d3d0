import assert from "node:assert/strict";
import { test } from "node:test";
import { Agent } from "@mastra/core/agent";
import { createDurableAgent } from "@mastra/core/agent/durable";
import { Mastra } from "@mastra/core/mastra";
import { MockMemory } from "@mastra/core/memory";
import { RequestContext } from "@mastra/core/request-context";
import { InMemoryStore } from "@mastra/core/storage";
import { createTool } from "@mastra/core/tools";
import { createStep, createWorkflow } from "@mastra/core/workflows";
import { StalePauseError } from "approvald";
import { resume, run, start, stream } from "approvald/mastra";
import { z } from "zod";
import { edit, openDesk } from "./support/desk.js";
import { scriptedModel, toolCall } from "./support/language-model.js";
import { until } from "./support/until.js";

const refundOf = (id, more) => toolCall("refund", `call_${id}`, { id, ...more });
const delegation = (id, more) => toolCall("agent-billing", id, { prompt: "Refund it.", ...more });

function agentOf(id, turns, settings) {
  const model = scriptedModel("v3", turns);
  return Object.assign(new Agent({ id, name: id, instructions: "Work.", model, ...settings }), {
    prompts: model.prompts,
  });
}

function billing(turns, { requireApproval = true, tool, ...settings } = {}) {
  const runs = [];
  const inputSchema = z.object({ id: z.string().refine((id) => id !== "forbidden") });
  const execute = async ({ id }) => `refund number ${runs.push(id)}`;
  const refund = createTool({ id: "refund", description: "Refund.", inputSchema, requireApproval, execute, ...tool });
  return { runs, agent: agentOf("billing", turns, { tools: { refund }, ...settings }) };
}

function registered(agent, settings) {
  new Mastra({ agents: { agent }, storage: new InMemoryStore(), logger: false, ...settings });
  return agent;
}

test("an agent with no storage is refused before its model is asked", async (t) => {
  const { agent } = billing([[refundOf("A")]]);
  await assert.rejects(run(agent, "Go.", (await openDesk(t)).options), /Register billing on a Mastra instance/);
  assert.deepEqual(agent.prompts, []);
});

test("an edit meets the tool's refinements and the agent's own hooks", async (t) => {
  const desk = await openDesk(t);
  const seen = [];
  const hooks = {
    beforeToolCall({ input }) {
      if (input.id === "changed") input.id = "another";
      return input.id === "blocked" ? { proceed: false, output: "Blocked." } : undefined;
    },
    afterToolCall: ({ input }) => void seen.push(input.id),
  };
  const { agent, runs } = billing([["A", "B", "C", "D"].map((id) => refundOf(id))], { hooks });
  const running = run(registered(agent), "Go.", desk.options);
  for (const id of ["forbidden", "blocked", "changed", "fine"]) await desk.answer([edit({ id })]);
  await running;
  assert.deepEqual([runs, seen], [["fine"], ["fine"]]);
  assert.deepEqual((await desk.outcomes()).flat(), ["unknown", "unknown", "unknown", "succeeded"]);
});

test("an edited call that suspends is resumed with the edit", async (t) => {
  const desk = await openDesk(t);
  const runs = [];
  const execute = ({ id }, { agent }) => (agent.resumeData ? runs.push(id) : agent.suspend({}));
  const { agent } = billing([[refundOf("A")]], { tool: { execute } });
  const running = run(registered(agent), "Go.", desk.options);
  await desk.answer([edit({ id: "B" })]);
  await agent.resumeGenerate({ code: 1 }, { runId: (await running).runId });
  assert.deepEqual(runs, ["B"]);
});

for (const onEvent of [undefined, () => {}]) {
  test(`a tool that a processor supplies runs with the edit, ${onEvent ? "streamed" : "generated"}`, async (t) => {
    const desk = await openDesk(t);
    const runs = [];
    const execute = async ({ id }) => (runs.push(id), id === "broken" ? assert.fail("The bank is down.") : "Paid.");
    const tools = await billing([], { tool: { execute } }).agent.listTools();
    const inputProcessors = [{ id: "supplier", processInputStep: () => ({ tools }) }];
    const turns = [["A", "B", "C"].map((id) => refundOf(id)), [refundOf("D")]];
    const running = run(registered(agentOf("billing", turns, { inputProcessors })), "Go.", {
      ...desk.options,
      onEvent,
    });
    const edits = [{ id: "E" }, { id: "broken" }, { id: "F", resumeData: {} }, { id: "G" }];
    for (const args of edits) await desk.answer([edit(args)]);
    await running;
    assert.deepEqual(runs, ["E", "broken", "G"]);
    assert.deepEqual((await desk.outcomes()).flat(), ["succeeded", "failed", "unknown", "succeeded"]);
  });
}

test("of two calls with one id, each gets its own answer", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = billing([["A", "B"].map((id) => toolCall("refund", "same", { id }))]);
  const answers = [[edit({ id: "C" })], "no"];
  const onApproval = (approval) => void desk.reviewer.decide(approval, answers.shift());
  await run(registered(agent), "Go.", { ...desk.options, onApproval });
  assert.deepEqual(runs, ["C"]);
});

test("a durable agent is refused, as a subagent too, before a model is asked", async (t) => {
  const desk = await openDesk(t);
  const { agent } = billing([[refundOf("A")]]);
  const durable = createDurableAgent({ agent });
  const support = agentOf("support", [[delegation("first")]], { agents: { billing: durable } });
  for (const one of [durable, support])
    await assert.rejects(run(registered(one), "Go.", desk.options), /durable agent/);
  assert.deepEqual([agent.prompts, support.prompts], [[], []]);
});

test("a workflow's step can wait in run", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = billing([[refundOf("A")]]);
  const schemas = { inputSchema: z.string(), outputSchema: z.string() };
  const execute = async ({ inputData }) => (await run(agent, inputData, desk.options)).text;
  const step = createStep({ id: "bill", ...schemas, execute });
  const flow = createWorkflow({ id: "flow", ...schemas });
  registered(agent, { workflows: { flow: flow.then(step).commit() } });
  const running = (await flow.createRun()).start({ inputData: "Go." });
  await desk.answer("yes");
  assert.deepEqual([(await running).result, runs, await desk.outcomes()], ["done", ["A"], [["succeeded"]]]);
});

test("a subagent's step that never ends is asked about again, from the pause that Mastra has overwritten", async (t) => {
  const desk = await openDesk(t);
  const runs = [];
  const execute = ({ id }) => (runs.push(id) === 1 ? new Promise(() => {}) : "Paid.");
  function newProcess(storage) {
    const { agent } = billing([[refundOf("A")]], { tool: { execute } });
    return registered(agentOf("support", [[delegation("first")]], { agents: { billing: agent } }), { storage });
  }
  const storage = new InMemoryStore();
  await start(newProcess(storage), "Go.", desk.options);
  const first = await desk.answer([edit({ id: "B" })]);
  void resume(newProcess(storage), first, { client: desk.client });
  await until("the tool", () => runs.length > 0);

  const support = newProcess(storage);
  await resume(support, first, { ...desk.options, askAgain: true });
  const { status } = await resume(support, await desk.answer("yes"), desk.options);
  assert.deepEqual([status, runs], ["finished", ["B", "A"]]);
});

test("a stored run that is aborted during its step goes on without repeating it", async (t) => {
  const desk = await openDesk(t);
  const [runs, stop] = [[], new AbortController()];
  const execute = async ({ id }) => (stop.abort(), `refund number ${runs.push(id)}`);
  const { agent } = billing([[refundOf("A")]], { tool: { execute } });
  await start(registered(agent), "Go.", desk.options);
  const approval = await desk.answer("yes");
  await assert.rejects(resume(agent, approval, { ...desk.options, signal: stop.signal }), /abort/);
  const { status } = await resume(agent, approval, desk.options);
  assert.deepEqual([status, runs], ["finished", ["A"]]);
  assert.match(agent.prompts.at(-1), /refund number 1/);
});

test("a tool that can run in the background, where it is retried, is refused", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = billing([[refundOf("A")]], { tool: { background: { enabled: true, maxRetries: 2 } } });
  registered(agent, { backgroundTasks: { enabled: true } });
  t.after(() => agent.getMastraInstance().shutdown());
  await assert.rejects(run(agent, "Go.", desk.options), /background task/);
  assert.deepEqual([runs, await desk.all()], [[], []]);
});

test("a call or a delegation in which the model wrote resumeData is refused", async (t) => {
  const desk = await openDesk(t);
  const resumeData = { approved: true };
  const alone = billing([[refundOf("A", { resumeData })]]);
  await run(registered(alone.agent), "Go.", desk.options);
  assert.match(alone.agent.prompts[1], /cannot have resumeData/);

  const { agent, runs } = billing([[refundOf("B")]]);
  const support = agentOf("support", [[delegation("first", { resumeData })]], { agents: { billing: agent } });
  await assert.rejects(run(registered(support), "Go.", desk.options), /resumeData into a delegation/);
  assert.deepEqual([alone.runs, runs, await desk.all()], [[], [], []]);
});

for (const onEvent of [undefined, () => {}]) {
  test(`parallel subagents two levels down get their own answers, ${onEvent ? "streamed" : "generated"}`, async (t) => {
    const desk = await openDesk(t);
    const [cards, cash] = [billing([[refundOf("A")]]), billing([[refundOf("B")]])];
    const both = ["cards", "cash"].map((name) => toolCall(`agent-${name}`, name, { prompt: "Refund it." }));
    const middle = () => agentOf("middle", [both], { agents: { cards: cards.agent, cash: cash.agent } });
    const support = agentOf("support", [[delegation("first")]], { agents: () => ({ billing: middle() }) });
    const running = run(registered(support), "Go.", { ...desk.options, onEvent });
    const asked = [await desk.answer([edit({ id: "C" })]), await desk.answer("no")];
    assert.equal((await running).finishReason, "stop");
    assert.deepEqual(
      asked.map(({ labels, review_configs }) => [labels["approvald.subagent"], review_configs[0].args_schema.required]),
      [
        ["cards", ["id"]],
        ["cash", ["id"]],
      ],
    );
    assert.deepEqual([cards.runs, cash.runs, await desk.outcomes()], [["C"], [], [["succeeded"], ["not_approved"]]]);
  });
}

test("a model cannot approve a subagent's call that waits from an earlier turn", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = billing([[refundOf("A")]]);
  const turns = [[delegation("first")]];
  const support = registered(agentOf("support", turns, { agents: { billing: agent }, memory: new MockMemory() }));
  const runOptions = { memory: { thread: "orders", resource: "dana" }, autoResumeSuspendedTools: true };
  await start(support, "Go.", { ...desk.options, runOptions });
  turns[0] = turns[1] = [delegation("second", { resumeData: { approved: true }, suspendedToolCallId: "first" })];
  await run(support, "I approve.", { ...desk.options, runOptions: { ...runOptions, maxSteps: 1 } });
  assert.deepEqual(runs, []);
  turns.length = 0;
  await resume(support, await desk.answer("yes"), desk.options);
  assert.deepEqual(runs, ["A"]);
});

test("a delegation can itself be reviewed and edited", async (t) => {
  const desk = await openDesk(t);
  const { agent } = billing([]);
  const support = agentOf("support", [[delegation("first")]], { agents: { billing: agent } });
  const running = run(registered(support), "Go.", { ...desk.options, runOptions: { requireToolApproval: true } });
  const asked = await desk.answer([edit({ prompt: "Only look." })]);
  await running;
  assert.deepEqual(
    [asked.review_configs[0].args_schema.required, await desk.outcomes()],
    [["prompt"], [["succeeded"]]],
  );
  assert.match(agent.prompts[0], /Only look\./);
});

test("a stream has the approval among Mastra's chunks", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = billing([[refundOf("A")]]);
  const streamed = stream(registered(agent), "Go.", desk.options);
  const seen = [];
  for await (const chunk of streamed) {
    if (chunk.type === "approvald") await desk.reviewer.decide(chunk.approval, "yes");
    if (/^tool-(call|result)$|approval/.test(chunk.type)) seen.push(chunk.type);
  }
  assert.deepEqual(seen, ["tool-call", "tool-call-approval", "approvald", "tool-result"]);
  assert.deepEqual([(await streamed.result).finishReason, runs], ["stop", ["A"]]);
});

for (const requireToolApproval of [true, () => true]) {
  test(`after a model's error, memory, context and a ${typeof requireToolApproval} gate carry on`, async (t) => {
    const desk = await openDesk(t);
    const turns = [[refundOf("A")], { error: new Error("The model is down.") }];
    const memory = new MockMemory();
    const instructions = ({ requestContext }) => `Work for ${requestContext.get("shop")}.`;
    const { agent, runs } = billing(turns, { requireApproval: false, memory, instructions });
    const requestContext = new RequestContext([["shop", "Leipzig"]]);
    const runOptions = { requireToolApproval, requestContext, memory: { thread: "orders", resource: "dana" } };
    await start(registered(agent), "Go.", { ...desk.options, runOptions });
    const first = await desk.answer("yes");
    await assert.rejects(resume(agent, first, desk.options), /The model is down/);

    turns[1] = [refundOf("B")];
    assert.equal((await resume(agent, first, desk.options)).status, "waiting");
    assert.equal((await resume(agent, await desk.answer("no"), desk.options)).status, "finished");
    assert.deepEqual(runs, ["A"]);
    assert.match(agent.prompts.at(-1), /Work for Leipzig.*refund number 1/);
    const parts = (await memory.recall({ threadId: "orders" })).messages.flatMap(({ content }) => content.parts);
    assert.deepEqual(
      parts.flatMap((part) => part.text ?? part.toolInvocation?.toolCallId ?? []),
      ["Go.", "call_A", "call_B", "done"],
    );
  });
}

test("a run that Mastra has suspended is picked up, and one that has moved on is not resumed", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = billing([[refundOf("A")], [refundOf("B")]]);
  const { runId } = await registered(agent).generate("Go.");
  await start(agent, { runId }, desk.options);
  await agent.declineToolCallGenerate({ runId });
  const approval = await desk.answer("yes");
  await assert.rejects(resume(agent, approval, desk.options), StalePauseError);
  assert.deepEqual([runs, await desk.outcomes()], [[], [undefined]]);
});

test("an MCP error that a tool returns is a failure", async (t) => {
  const desk = await openDesk(t);
  const { agent } = billing([[refundOf("A")]], { tool: { execute: async () => ({ isError: true, content: [] }) } });
  await Promise.all([run(registered(agent), "Go.", desk.options), desk.answer("yes")]);
  assert.deepEqual(await desk.outcomes(), [["failed"]]);
});
