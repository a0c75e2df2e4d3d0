import assert from "node:assert/strict";
import { devNull } from "node:os";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as agents from "@openai/agents";
import * as adapter from "approvald/openai-agents";
import { z } from "zod";
import { approve, collect, edit, failureOf, openDesk, reject } from "./support/desk.js";
import { until } from "./support/until.js";

const { Agent, RunState, Runner, Usage, computerTool, hostedMcpTool, shellTool, tool } = agents;
const { review, run } = adapter;
agents.setTracingDisabled(true);

const DONE = {
  type: "message",
  role: "assistant",
  status: "completed",
  content: [{ type: "output_text", text: "done" }],
};
const callOf = (name, callId, text, fields) => ({ type: "function_call", callId, name, arguments: text, ...fields });
const refundOf = (id, callId = `call_${id}`) => callOf("refund", callId, `{"id": ${id}}`);
const delegation = (callId) => callOf("billing", callId, '{"input": "Refund it."}');

/** A turn is a list of items, or an error to throw. */
function scriptedModel(turns) {
  const inputs = [];
  async function getResponse({ input }) {
    const output = turns[inputs.push(JSON.stringify(input)) - 1] ?? [DONE];
    if (output instanceof Error) throw output;
    return { usage: new Usage(), output: structuredClone(output) };
  }
  async function* getStreamedResponse(request) {
    yield { type: "response_done", response: { id: "response", ...(await getResponse(request)) } };
  }
  return { inputs, getResponse, getStreamedResponse };
}

function scriptedAgent(turns, tools = [], settings = {}) {
  const runs = [];
  const execute = ({ id }) => (id < 0 ? Promise.reject(new Error("The bank is down.")) : runs.push(id));
  const parameters = z.object({ id: z.number().refine((id) => id !== 13) });
  const refund = tool({
    name: "refund",
    description: "Refund.",
    parameters,
    needsApproval: true,
    execute,
    ...settings,
  });
  const model = scriptedModel(turns);
  return { runs, inputs: model.inputs, agent: new Agent({ name: "billing", model, tools: [refund, ...tools] }) };
}

function supervisorOf(agent, turns, settings) {
  const tools = [agent.asTool({ toolDescription: "Bills.", ...settings })];
  return new Agent({ name: "support", model: scriptedModel(turns), tools });
}

const pausedState = async (agent) => (await new Runner().run(agent, "Go.")).state;

test("a saved state needs an approval each time, even if it carries one", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1)]]);
  const state = await pausedState(agent);
  state.approve(state.getInterruptions()[0]);
  const saved = state.toString();
  for (const answer of ["yes", "no"]) {
    const running = run(agent, await RunState.fromString(agent, saved), { ...desk.options, threadId: "orders" });
    await desk.answer(answer);
    await running;
  }
  assert.deepEqual(runs, [1]);
});

test("an integer that the framework would round is refused to the model", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs, inputs } = scriptedAgent([[refundOf("9007199254740993")]]);
  await run(agent, "Refund it.", desk.options);
  assert.deepEqual([runs, await desk.all()], [[], []]);
  assert.match(inputs[1], /would round 9007199254740993/);
});

test("shell, computer and hosted MCP calls show what would run", async (t) => {
  const desk = await openDesk(t);
  const actions = [
    { type: "type", text: "rm -r data" },
    { type: "keypress", keys: ["ENTER"] },
  ];
  const methods = ["screenshot", "click", "doubleClick", "drag", "keypress", "move", "scroll", "type", "wait"];
  const screen = Object.fromEntries(methods.map((method) => [method, assert.fail]));
  const providerData = {
    type: "mcp_approval_request",
    id: "mcp_1",
    name: "drop",
    server_label: "db",
    arguments: '{"table":"users"}',
  };
  const calls = [
    { type: "shell_call", callId: "shell_1", status: "completed", action: { commands: ["ls"] } },
    { type: "computer_call", callId: "screen_1", status: "completed", action: { type: "screenshot" }, actions },
    { type: "hosted_tool_call", id: "mcp_1", name: "mcp_approval_request", providerData },
  ];
  const { agent } = scriptedAgent(
    [calls],
    [
      shellTool({ shell: { run: assert.fail }, needsApproval: true }),
      computerTool({ computer: { environment: "browser", dimensions: [1, 1], ...screen }, needsApproval: true }),
      hostedMcpTool({ serverLabel: "db", serverUrl: "http://127.0.0.1/unused", requireApproval: "always" }),
    ],
  );
  const reviewing = review(await pausedState(agent), desk.options);
  const asked = await desk.answer(calls.map(() => reject()));
  await reviewing;
  assert.deepEqual(Object.fromEntries(asked.action_requests.map(({ tool_call_id, args }) => [tool_call_id, args])), {
    shell_1: { commands: ["ls"] },
    screen_1: { actions },
    mcp_1: { server_label: "db", arguments: { table: "users" } },
  });
});

test("a local MCP server's error is a failure", async (t) => {
  const desk = await openDesk(t);
  const args = [fileURLToPath(new URL("support/mcp-server.js", import.meta.url)), devNull];
  const server = new agents.MCPServerStdio({ command: process.execPath, args });
  await server.connect();
  t.after(() => server.close());
  const [pay] = await agents.getAllMcpTools([server]);
  pay.needsApproval = async () => true;
  const { agent } = scriptedAgent([[1, -1].map((cents) => callOf("pay", `c${cents}`, `{"cents": ${cents}}`))], [pay]);
  await Promise.all([run(agent, "Go.", desk.options), desk.answer([approve, approve])]);
  assert.deepEqual(await desk.outcomes(), [["succeeded", "failed"]]);
});

test("shell, patch, computer and hosted MCP calls have their outcomes reported", async (t) => {
  const desk = await openDesk(t);
  const methods = ["click", "doubleClick", "drag", "keypress", "move", "scroll", "type", "wait"];
  const screen = { ...Object.fromEntries(methods.map((method) => [method, () => {}])), screenshot: () => "aW1hZ2U=" };
  const exit = ({ commands }) => ({ type: "exit", exitCode: Number(commands[0] === "false") });
  const shell = { run: (action) => ({ output: [{ stdout: "", stderr: "", outcome: exit(action) }] }) };
  const request = { type: "mcp_approval_request", id: "mcp_1", name: "drop", server_label: "db", arguments: "{}" };
  const ran = { type: "mcp_call", server_label: "db", approval_request_id: "mcp_1", error: "No such table." };
  const calls = [
    ...["true", "false"].map((callId) => ({ type: "shell_call", callId, action: { commands: [callId] } })),
    { type: "apply_patch_call", callId: "patch", status: "completed", operation: { type: "delete_file", path: "a" } },
    { type: "computer_call", callId: "screen", status: "completed", action: { type: "screenshot" } },
    { type: "hosted_tool_call", id: "mcp_1", name: "mcp_approval_request", providerData: request },
  ];
  const { agent } = scriptedAgent(
    [calls, [{ type: "hosted_tool_call", id: "mcp_2", name: "mcp_call", providerData: ran }, DONE]],
    [
      shellTool({ shell, needsApproval: true }),
      agents.applyPatchTool({ editor: { deleteFile: () => ({ status: "failed" }) }, needsApproval: true }),
      computerTool({ computer: { environment: "browser", dimensions: [1, 1], ...screen }, needsApproval: true }),
      hostedMcpTool({ serverLabel: "db", serverUrl: "http://127.0.0.1/unused", requireApproval: "always" }),
    ],
  );
  const running = run(agent, "Go.", desk.options);
  const { action_requests } = await desk.answer(calls.map(() => approve));
  await running;
  const [outcomes] = await desk.outcomes();
  assert.deepEqual(Object.fromEntries(action_requests.map(({ tool_call_id }, at) => [tool_call_id, outcomes[at]])), {
    true: "succeeded",
    false: "failed",
    patch: "failed",
    screen: "succeeded",
    mcp_1: "failed",
  });
});

test("tools of one name are told apart by their namespaces, and each has its own schema", async (t) => {
  const desk = await openDesk(t);
  const runs = [];
  const tools = ["drafts", "customers"].flatMap((name) => {
    const parameters = z.object({ [name]: z.number() });
    const execute = (args) => runs.push(args);
    const tools = [tool({ name: "delete", description: "Delete.", parameters, needsApproval: true, execute })];
    return agents.toolNamespace({ name, description: name, tools });
  });
  const calls = ["drafts", "customers"].map((name) => callOf("delete", name, `{"${name}": 1}`, { namespace: name }));
  const running = run(scriptedAgent([calls], tools).agent, "Go.", desk.options);
  const asked = await desk.answer([edit({ drafts: 2 }), reject()]);
  await running;
  assert.deepEqual(
    asked.review_configs.map(({ action_name, args_schema }) => [action_name, args_schema.required]),
    [
      ["drafts.delete", ["drafts"]],
      ["customers.delete", ["customers"]],
    ],
  );
  assert.deepEqual([runs, asked.action_requests[1].bare_name], [[{ drafts: 2 }], "delete"]);
});

test("arguments that are cut short or no object go back to the model, and a tool of free text is reviewed", async (t) => {
  const desk = await openDesk(t);
  const texts = [];
  const note = {
    ...tool({ name: "note", description: "Note.", parameters: z.object({}), needsApproval: true, execute() {} }),
    parameters: undefined,
    invoke: async (_context, text) => texts.push(text),
  };
  const bad = ['{"id": 1', '"all of them"', "[1]", ""].map((text, at) => callOf("refund", `bad_${at}`, text));
  const turn = [...bad, callOf("note", "free", "pay them all"), refundOf(2)];
  const { agent, runs, inputs } = scriptedAgent([turn], [note], { needsApproval: async () => true });
  const running = run(agent, "Go.", desk.options);
  const asked = await desk.answer([approve, approve]);
  await running;
  assert.deepEqual(
    asked.action_requests.map(({ args }) => args),
    [{ input: "pay them all" }, { id: 2 }],
  );
  const results = JSON.parse(inputs[1]).filter(({ type }) => type === "function_call_result");
  assert.deepEqual([texts, runs, results.length], [["pay them all"], [2], turn.length]);
});

test("alwaysApprove is refused before anything runs", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1), refundOf(2)]]);
  const state = await pausedState(agent);
  state.approve(state.getInterruptions()[0], { alwaysApprove: true });
  await assert.rejects(run(agent, state, desk.options), /alwaysApprove/);
  await assert.rejects(review(state, desk.options), /alwaysApprove/);
  await assert.rejects(run(agent, "Again.", { ...desk.options, runOptions: { context: state._context } }), /alwaysA/);
  assert.deepEqual([runs, await desk.all()], [[], []]);
});

test("an edit meets the tool's guardrails and refinements, and keeps the context and the session", async (t) => {
  const desk = await openDesk(t);
  const context = { runs: [] };
  context.itself = context;
  const guardrail = async ({ toolCall }) =>
    toolCall.arguments.includes("666")
      ? { behavior: { type: "rejectContent", message: "Too much." } }
      : { behavior: { type: "allow" } };
  const { agent, inputs } = scriptedAgent([[1, 2, 3].map((id) => refundOf(id))], [], {
    inputGuardrails: [{ name: "limit", run: guardrail }],
    execute: ({ id }, given) => given.context.runs.push(id),
  });
  const session = new agents.MemorySession();
  const running = run(agent, "Go.", { ...desk.options, runOptions: { context, session } });
  await desk.answer([13, 666, 7].map((id) => edit({ id })));
  await running;
  assert.deepEqual([context.runs, await desk.outcomes()], [[7], [["failed", "unknown", "succeeded"]]]);
  assert.match(inputs[1], /Too much\./);
  const kept = (await session.getItems()).map(({ type }) => type.replace("function_", ""));
  assert.deepEqual(kept, ["message", "call", "call", "call", "call_result", "call_result", "call_result", "message"]);
});

for (const tracingDisabled of [false, true]) {
  test(`an error that errorFunction hides is reported, with tracingDisabled ${tracingDisabled}`, async (t) => {
    const desk = await openDesk(t);
    const { agent } = scriptedAgent([[refundOf(-1), refundOf(2)]], [], { errorFunction: () => "Later, please." });
    const running = run(agent, "Go.", { ...desk.options, runner: new Runner({ tracingDisabled }) });
    await desk.answer([approve, approve]);
    await running;
    assert.deepEqual(await desk.outcomes(), [["failed", "succeeded"]]);
  });
}

test("a subagent's call is edited, and its approval is not used by the subagent's next run", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs, inputs } = scriptedAgent([[refundOf(1, "same")], [DONE], [refundOf(5, "same")]]);
  const running = run(supervisorOf(agent, [[delegation("first")], [delegation("second")]]), "Go.", desk.options);
  await desk.answer([edit({ id: 5 })]);
  await running;
  assert.deepEqual([runs, await desk.outcomes()], [[5], [["succeeded"]]]);
  assert.match(inputs[3], /has had its approval/);
});

function mixedPause() {
  const inner = scriptedAgent([[refundOf(1)]]);
  const outer = scriptedAgent(
    [[delegation("first"), refundOf(2)]],
    [inner.agent.asTool({ toolDescription: "Bills." })],
  );
  return { agent: outer.agent.clone({ name: "support" }), runs: () => [...inner.runs, ...outer.runs] };
}

const drivers = {
  run,
  async review(agent, state, options) {
    await review(state, options);
    await new Runner().run(agent, state);
  },
  async start(agent, input, given) {
    const options = { ...given, store: new Map() };
    for (let progress = await adapter.start(agent, input, options); progress.status === "waiting";) {
      progress = await adapter.resume(agent, await given.client.wait(progress.approvals[0]), options);
    }
  },
};

for (const [name, drive] of Object.entries(drivers)) {
  test(`${name} asks about a parent's call and a subagent's apart`, async (t) => {
    const desk = await openDesk(t);
    for (const allowed of ["billing", undefined]) {
      const { agent, runs } = mixedPause();
      const state = await pausedState(agent);
      const asked = [];
      function onApproval(approval) {
        asked.push(approval.action_requests.length);
        void desk.reviewer.decide(approval, approval.labels["approvald.subagent"] === allowed ? "yes" : "no");
      }
      await drive(agent, state, { ...desk.options, onApproval });
      assert.deepEqual([asked, runs()], [[1, 1], [allowed ? 1 : 2]]);
    }
  });
}

test("a state with approved calls of two agents is refused", async (t) => {
  const { agent, runs } = mixedPause();
  const state = await pausedState(agent);
  for (const item of state.getInterruptions()) state.approve(item);
  await assert.rejects(run(agent, state, (await openDesk(t)).options), /Several agents/);
  assert.deepEqual(runs(), []);
});

test("the application's own rejection stands in a stored run", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs, inputs } = scriptedAgent([[refundOf(1), refundOf(2)]]);
  const state = await pausedState(agent);
  state.reject(state.getInterruptions()[0], { message: "Not this one." });
  const options = { ...desk.options, store: new Map() };
  await adapter.start(agent, state, options);
  const { status } = await adapter.resume(agent, await desk.answer([approve]), options);
  assert.deepEqual([status, runs], ["finished", [2]]);
  assert.match(inputs[1], /Not this one/);
});

test("two runs of a subagent that wait under one call id are refused", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1)], [refundOf(1)]]);
  const supervisor = supervisorOf(agent, [[delegation("first"), delegation("second")]]);
  await assert.rejects(run(supervisor, "Go.", desk.options), /under one call id/);
  assert.deepEqual([runs, await desk.all()], [[], []]);
});

test("a subagent that an answer cannot reach is not asked about without end", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1)]]);
  const supervisor = supervisorOf(agent, [[delegation("first")]], {
    resumeState: { contextStrategy: "preferSerialized" },
  });
  const failure = failureOf(run(supervisor, "Go.", desk.options));
  await desk.answer("yes");
  assert.match((await failure).message, /does not reach refund/);
  assert.deepEqual(runs, []);
});

test("a stored run goes through a reviewed subagent, and holds no approval of a tool", async (t) => {
  const desk = await openDesk(t);
  const store = new Map();
  const { agent, runs } = scriptedAgent([[refundOf(1, "same")], [refundOf(2)], [DONE], [refundOf(1, "same")]]);
  const gate = { needsApproval: true };
  const supervisor = supervisorOf(agent, [[delegation("first")], [delegation("second")]], gate);
  const options = { ...desk.options, store };
  let progress = await adapter.start(supervisor, "Go.", { ...options, requestedFor: "dana" });
  const asked = [];
  while (progress.status === "waiting") {
    assert.doesNotMatch([...store.values()].join().replaceAll("\\", ""), /"approved":\[[^\]]*"(same|call_2)"/);
    const approval = await desk.answer("yes");
    asked.push([approval.action_requests[0].name, approval.labels["approvald.subagent"], approval.requested_for]);
    progress = await adapter.resume(supervisor, approval, options);
  }
  const [outer, inner] = [
    ["billing", undefined, "dana"],
    ["refund", "billing", "dana"],
  ];
  assert.deepEqual([asked, runs, store.size], [[outer, inner, inner, outer, inner], [1, 2, 1], 0]);
});

test("a stored run whose step is cut off is asked about again, and repeats nothing by itself", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1), refundOf(-1)]], [], { errorFunction: null });
  const options = { ...desk.options, store: new Map() };
  await adapter.start(agent, "Go.", options);
  const approval = await desk.answer([approve, approve]);
  await assert.rejects(adapter.resume(agent, approval, options), /The bank is down/);
  assert.deepEqual([(await adapter.resume(agent, approval, options)).status, runs], ["waiting", [1]]);
  const { status } = await adapter.resume(agent, await desk.answer([reject(), edit({ id: 2 })]), options);
  assert.deepEqual([status, runs, (await desk.outcomes())[0]], ["finished", [1, 2], ["succeeded", "failed"]]);
});

test("a call after a handoff has the new agent's name, also once it has been edited and stored", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1)], [refundOf(2)]]);
  const model = scriptedModel([[callOf("transfer_to_billing", "over", "{}")]]);
  const triage = new Agent({ name: "triage", model, handoffs: [agent] });
  const options = { ...desk.options, store: new Map() };
  await adapter.start(triage, "Go.", options);
  for (const answer of [[edit({ id: 3 })], "yes"]) {
    const approval = await desk.answer(answer);
    assert.equal(approval.labels["approvald.subagent"], "billing");
    await adapter.resume(triage, approval, options);
  }
  assert.deepEqual(
    [runs, await desk.outcomes()],
    [
      [3, 2],
      [["succeeded"], ["succeeded"]],
    ],
  );
});

test("a stream has the approval among the framework's events", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1)]]);
  const streamed = adapter.stream(agent, "Go.", desk.options);
  const seen = [];
  for await (const event of streamed) {
    if (event.type === "approvald") await desk.reviewer.decide(event.approval, [edit({ id: 2 })]);
    if (event.type === "approvald" || event.name) seen.push(event.name ?? event.type);
  }
  assert.deepEqual(seen, [
    "tool_called",
    "tool_approval_requested",
    "approvald",
    "tool_output",
    "message_output_created",
  ]);
  assert.deepEqual([(await streamed.result).finalOutput, runs, await desk.outcomes()], ["done", [2], [["succeeded"]]]);
});

test("a stream throws the model's error, and leaving one withdraws its request", async (t) => {
  const desk = await openDesk(t);
  const { agent } = scriptedAgent([new Error("The model is down."), [refundOf(1)]]);
  await assert.rejects(collect(adapter.stream(agent, "Go.", desk.options)), /The model is down/);
  for await (const { type } of adapter.stream(agent, "Go.", desk.options)) if (type === "approvald") break;
  assert.equal((await desk.all())[0].status, "cancelled");
});

test("a state that review has answered cannot be copied until it has run, and its outcome is reported", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1)]]);
  const state = await pausedState(agent);
  const reviewing = review(state, desk.options);
  await desk.answer("yes");
  await reviewing;
  assert.throws(() => state.toString(), /holds an approval/);
  await new Runner().run(agent, state);
  await until("the outcome", async () => (await desk.outcomes())[0][0] === "succeeded");
  assert.deepEqual([runs, typeof state.toString()], [[1], "string"]);
});

test("an approval that was posted in the framework's dialect is picked up", async (t) => {
  const desk = await openDesk(t);
  const { agent, runs } = scriptedAgent([[refundOf(1)]]);
  const state = await pausedState(agent);
  await desk.client.create({ thread_id: "orders", interrupt: JSON.parse(JSON.stringify(state.getInterruptions())) });
  await desk.answer("yes");
  await run(agent, state, { ...desk.options, threadId: "orders" });
  assert.deepEqual([runs, await desk.outcomes()], [[1], [["succeeded"]]]);
});

test("an edit is held to a plain schema that the service cannot take", async (t) => {
  const desk = await openDesk(t);
  const parameters = { type: "object", properties: { id: { type: "number" } }, minProperties: "many" };
  const { agent, runs } = scriptedAgent([[refundOf(1), refundOf(2)]], [], { parameters, strict: false });
  const running = run(agent, "Go.", desk.options);
  await desk.answer([edit({ id: "lots" }), edit({ id: 3 })]);
  await running;
  assert.deepEqual(runs, [3]);
});
