import assert from "node:assert/strict";
import { test } from "node:test";
import { HumanMessage } from "@langchain/core/messages";
import { Annotation, Command, DeltaChannel, MemorySaver, START, Send, StateGraph } from "@langchain/langgraph";
import { resume, run, start } from "approvald/langgraph";
import { newThread } from "./support/agents.js";
import { approve, edit, failureOf, openDesk, reject } from "./support/desk.js";
import { State, parallel, pipeline } from "./support/graphs.js";

const input = { target: "prod" };
const beforeDeploy = { interruptBefore: ["deploy"] };
const stopOf = ({ action_requests: [{ name, stage = "before" }] }) => `${stage} ${name}`;

test("a breakpoint shows the state, under its checkpoint's id", async (t) => {
  const desk = await openDesk(t);
  const [graph, config] = [pipeline(beforeDeploy), newThread()];
  const running = run(graph, input, config, desk.options);
  const [
    {
      interrupt_id,
      action_requests: [action],
    },
  ] = await desk.pending();
  assert.equal(interrupt_id, (await graph.getState(config)).config.configurable.checkpoint_id);
  assert.deepEqual(
    [action.kind, action.name, action.args],
    ["node", "deploy", { messages: [], log: ["plan prod"], target: "prod" }],
  );
  await desk.answer("yes");
  assert.deepEqual((await running).log, ["plan prod", "deploy prod", "notify prod"]);
  assert.deepEqual(await desk.outcomes(), [["succeeded"]]);
});

test("an edit becomes the state, past any reducer, and keeps what it left alone", async (t) => {
  const desk = await openDesk(t);
  const messages = [new HumanMessage("Keep."), new HumanMessage("Drop."), new HumanMessage("Change.")];
  const running = run(
    pipeline(beforeDeploy),
    { ...input, messages, due: { days: new Set([1]), late: false } },
    newThread(),
    desk.options,
  );
  const [
    {
      action_requests: [{ args }],
    },
  ] = await desk.pending();
  const edited = [args.messages[0], { ...args.messages[2], content: "Changed." }];
  await desk.answer([
    edit({ target: "staging", log: ["plan prod", "seen"], messages: edited, due: { ...args.due, late: true } }),
  ]);
  const state = await running;
  assert.deepEqual(state.log, ["plan prod", "seen", "deploy staging", "notify staging"]);
  assert.deepEqual(
    state.messages.map((one) => one instanceof HumanMessage && one.text),
    ["Keep.", "Changed."],
  );
  assert.deepEqual(state.due, { days: new Set([1]), late: true });
});

test("an edit that could not take effect is not claimed", async (t) => {
  const desk = await openDesk(t);
  for (const args of [{ tagret: "staging" }, { "branch:to:rollback": null }, { target: 2n ** 70n }]) {
    const failure = failureOf(run(pipeline(beforeDeploy), input, newThread(), desk.options));
    const approval = await desk.answer([edit(args)]);
    assert.equal((await failure).name, "UnsafeValueError");
    assert.equal((await desk.client.get(approval)).claimed_at, undefined);
  }
});

test("a route takes the place of the next node", async (t) => {
  const desk = await openDesk(t);
  const logAfter = async (breakpoints, decision) => {
    const routes = { deploy: ["rollback", "__end__"], plan: ["notify"] };
    const running = run(pipeline(breakpoints), input, newThread(), { ...desk.options, routes });
    await desk.answer([decision]);
    return (await running).log;
  };
  assert.deepEqual(await logAfter(beforeDeploy, { ...edit({ target: "old" }), goto: "rollback" }), [
    "plan prod",
    "rollback old",
  ]);
  assert.deepEqual(await logAfter(beforeDeploy, { ...approve, goto: "__end__" }), ["plan prod"]);
  assert.deepEqual(await logAfter({ interruptAfter: ["plan"] }, { ...approve, goto: "notify" }), [
    "plan prod",
    "notify prod",
  ]);
  for (const routes of [{ deploy: ["rolback"] }, { plan: ["deploy"] }]) {
    await assert.rejects(run(pipeline(beforeDeploy), input, newThread(), { ...desk.options, routes }), TypeError);
  }
});

test("a rejected breakpoint stops the graph, and stays rejected", async (t) => {
  const desk = await openDesk(t);
  const ran = [];
  const [graph, config] = [pipeline(beforeDeploy, ({ name }) => ran.push(name)), newThread()];
  const failure = failureOf(run(graph, input, config, desk.options));
  const approval = await desk.answer([reject("It is Friday.")]);
  assert.equal((await failure).reason, "It is Friday.");
  await assert.rejects(run(graph, null, config, desk.options), { name: "RejectedError" });
  assert.equal((await resume(graph, approval, desk.options)).status, "stopped");
  assert.deepEqual(ran, ["plan"]);
});

test("breakpoints after a node are asked, also after the last one", async (t) => {
  const desk = await openDesk(t);
  const [graph, config] = [pipeline({ interruptAfter: ["plan", "notify"] }), newThread()];
  const running = run(graph, input, config, desk.options);
  assert.equal(stopOf(await desk.answer([edit({ target: "staging" })])), "after plan");
  assert.equal(stopOf(await desk.answer("yes")), "after notify");
  const state = await running;
  assert.deepEqual(state.log, ["plan prod", "deploy staging", "notify staging"]);
  assert.deepEqual(await run(graph, null, config, desk.options), state);
});

test("parallel nodes each get an approval, and neither runs before both", async (t) => {
  const desk = await openDesk(t);
  const graph = parallel({ a: assert.fail, b: assert.fail }, { interruptBefore: "*" });
  const { approvals } = await start(graph, input, newThread(), desk.options);
  assert.deepEqual(approvals.map(stopOf), ["before a", "before b"]);
  await desk.reviewer.decide(approvals[0], "yes");
  assert.equal((await resume(graph, approvals[0], desk.options)).status, "waiting");
});

test("a subgraph's breakpoints are asked one by one, with no edit", async (t) => {
  const desk = await openDesk(t);
  const inner = pipeline({ interruptBefore: ["deploy", "notify"], checkpointer: undefined });
  const running = run(parallel({ inner }), input, newThread(), desk.options);
  const asked = [await desk.answer("yes"), await desk.answer("yes")];
  assert.deepEqual(asked.map(stopOf), ["before deploy", "before notify"]);
  assert.deepEqual(asked[0].review_configs[0].allowed_decisions, ["approve", "reject"]);
  assert.equal((await running).log.length, 3);
});

test("breakpoints that were set for one call still hold after a resume", async (t) => {
  const desk = await openDesk(t);
  const graph = pipeline();
  await start(graph, input, { ...newThread(), interruptBefore: ["deploy", "notify"] }, desk.options);
  const { approvals } = await resume(graph, await desk.answer("yes"), desk.options);
  assert.deepEqual(approvals.map(stopOf), ["before notify"]);
});

/** plan leads to audit by a conditional edge, and to pay by `goto`. */
function branching(goto, breakpoints, state = State) {
  const step = (name) => (given) => ({ log: [`${name} ${given.target}`] });
  return new StateGraph(state)
    .addNode("plan", () => new Command({ goto, update: { log: ["plan"] } }), { ends: ["pay"] })
    .addNode("pay", step("pay"))
    .addNode("audit", step("audit"))
    .addNode("close", step("close"))
    .addEdge(START, "plan")
    .addConditionalEdges("plan", () => "audit", ["audit"])
    .addEdge(["pay", "audit"], "close")
    .compile({ checkpointer: new MemorySaver(), ...breakpoints });
}

test("an edit keeps a goto, a conditional edge and a join, and none is offered before a Send", async (t) => {
  const desk = await openDesk(t);
  for (const breakpoints of [{ interruptAfter: ["plan"] }, { interruptBefore: ["audit"] }]) {
    const running = run(branching("pay", breakpoints), input, newThread(), desk.options);
    await desk.answer([edit({ target: "test" })]);
    assert.deepEqual((await running).log.sort(), ["audit test", "close test", "pay test", "plan"]);

    const sending = run(branching([new Send("pay", { target: "ann" })], breakpoints), input, newThread(), desk.options);
    assert.deepEqual((await desk.answer("yes")).review_configs[0].allowed_decisions, ["approve", "reject"]);
    assert.deepEqual((await sending).log.sort(), ["audit prod", "close prod", "pay ann", "plan"]);
  }
});

test("an edit of a delta channel takes effect, and is what the thread holds afterwards", async (t) => {
  const desk = await openDesk(t);
  const log = () => new DeltaChannel((old, more) => [...old, ...more.flat()]);
  const state = Annotation.Root({ ...State.spec, log });
  for (const [durability, goto, rest] of [
    ["async", undefined, ["audit prod", "pay prod", "close prod"]],
    ["exit", undefined, ["audit prod", "pay prod", "close prod"]],
    ["async", "close", ["close prod"]],
  ]) {
    const [graph, config] = [branching("pay", { interruptBefore: ["pay"] }, state), { ...newThread(), durability }];
    const running = run(graph, input, config, { ...desk.options, routes: { pay: ["close"] } });
    await desk.answer([{ ...edit({ log: ["edited"] }), goto }]);
    assert.deepEqual((await running).log, ["edited", ...rest]);
    assert.deepEqual((await graph.getState(config)).values.log, ["edited", ...rest]);
  }
});
