import assert from "node:assert/strict";
import { execFile, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { promisify } from "node:util";
import { Command } from "@langchain/langgraph";
import { ServerGraph, resume, run, start } from "approvald/langgraph";
import { newThread, task } from "./support/agents.js";
import { approve, edit, failureOf, openDesk, reject } from "./support/desk.js";
import { python } from "./support/python.js";
import { scratchDirectory } from "./support/scratch.js";
import { meeting, until } from "./support/until.js";

let server, url;
after(() => server.kill("SIGKILL"));
const home = scratchDirectory({ after });
async function startServer() {
  server = fork(new URL("support/server-process.js", import.meta.url), [home], {
    execArgv: [],
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  [url] = await Promise.race([once(server, "message"), once(server, "exit")]);
  assert.equal(typeof url, "string", "The LangGraph Server did not start.");
}
await startServer();
const remote = (assistantId) => new ServerGraph({ url, assistantId });

describe("a LangGraph Server", { concurrency: true }, () => {
  test("a thread is resumed from events, and a duplicate does nothing", async (t) => {
    const desk = await openDesk(t);
    assert.equal((await start(remote("billing"), task(), newThread(), desk.options)).status, "waiting");
    const first = await desk.answer([edit({ order_id: "A", cents: 1 })]);
    assert.equal((await resume(remote("billing"), first, desk.options)).status, "waiting");
    assert.equal((await resume(remote("billing"), first, desk.options)).status, "ignored");
    const { result } = await resume(remote("billing"), await desk.answer("no"), desk.options);
    assert.equal(result.messages.at(-1).content, "done");
    assert.deepEqual(await desk.outcomes(), [["succeeded"], ["not_approved"]]);
  });

  test("a thread that somebody else started is picked up at its breakpoint", async (t) => {
    const desk = await openDesk(t);
    const config = newThread();
    await remote("release").invoke({ target: "prod" }, config);
    const running = run(remote("release"), null, config, desk.options);
    assert.deepEqual((await desk.answer("yes")).review_configs, [
      { action_name: "deploy", allowed_decisions: ["approve", "reject"] },
    ]);
    assert.deepEqual((await running).log, ["plan prod", "deploy prod", "notify prod"]);
  });

  test("parallel and repeated questions are each asked once, and so is the rerun of a silent node", async (t) => {
    const desk = await openDesk(t);
    const running = run(remote("questions"), { target: "prod" }, newThread(), desk.options);
    for (const approval of await desk.pending(2)) await desk.reviewer.decide(approval, "x");
    const later = await desk.pending(2);
    const rerun = later.find(({ dialect }) => dialect === "breakpoint");
    assert.match(rerun.action_requests[0].description, /before silent.*may have acted already/);
    for (const approval of later) await desk.reviewer.decide(approval, approval === rerun ? "yes" : "y");
    assert.deepEqual([(await running).log, (await desk.all()).length], [["x", "y"], 4]);
  });

  test("any thread id works, and the server refuses an answer to an interrupt that is gone", async (t) => {
    const desk = await openDesk(t);
    const config = { configurable: { thread_id: "t1" } };
    await start(remote("billing"), task(), config, desk.options);
    const first = await desk.answer("yes");
    const { threadId, approvals } = await resume(remote("billing"), first, desk.options);
    assert.deepEqual([threadId, approvals[0].thread_id], ["t1", "t1"]);
    const stale = new Command({ resume: { [first.interrupt_id]: { decisions: [{ type: "approve" }] } } });
    await assert.rejects(remote("billing").invoke(stale, config), /already-consumed interrupt/);
  });

  test("a deep agent's subagent has its name and outcome, and carries on after a model error", async (t) => {
    const desk = await openDesk(t);
    await start(remote("delegating"), task(), newThread(), desk.options);
    const approval = await desk.answer("yes");
    await assert.rejects(resume(remote("delegating"), approval, desk.options), /model is down/);
    assert.equal((await resume(remote("delegating"), approval, desk.options)).status, "finished");
    assert.deepEqual([approval.labels["approvald.subagent"], await desk.outcomes()], ["billing", [["succeeded"]]]);
  });

  test("of two redeliveries at once, one carries on", async (t) => {
    const desk = await openDesk(t);
    const [graph, meet] = [remote("unsteady"), meeting()];
    await start(graph, task(), newThread(), desk.options);
    const approval = await desk.answer("yes");
    const deliver = () => resume(graph, approval, desk.options);
    await assert.rejects(deliver(), /model is down/);
    // Neither takes the note before both have read it.
    graph.metadata = (config) => remote("unsteady").metadata(config).finally(meet);
    const runs = t.mock.method(graph, "invoke");
    const ends = await Promise.allSettled([deliver(), deliver()]);
    assert.deepEqual(ends.map(({ status }) => status).sort(), ["fulfilled", "rejected"]);
    assert.deepEqual([runs.mock.callCount(), (await desk.all()).length], [1, 1]);
  });

  test("a protected graph runs an approved call whose id has had a reply, beside a new one", async (t) => {
    const desk = await openDesk(t);
    const running = run(remote("reusing"), task(), newThread(), desk.options);
    await desk.answer("yes");
    await desk.answer([edit({ order_id: "broken", cents: 1 }), approve, reject()]);
    await running;
    assert.deepEqual(await desk.outcomes(), [["succeeded"], ["failed", "succeeded", "not_approved"]]);
  });

  test("a retry in a graph that is not protected is an error", async (t) => {
    const desk = await openDesk(t);
    const failure = failureOf(run(remote("retrying"), task(), newThread(), desk.options));
    await desk.answer("yes");
    assert.match(String(await failure), /ran refund twice on one approval/);
  });

  test("a protected graph refuses a retry for a Python client too", async (t) => {
    const [desk, { thread_id }] = [await openDesk(t), newThread().configurable];
    const program = `
import sys
from approvald import langgraph
graph, config = langgraph.Server(sys.argv[1], "protectedRetrying"), {"configurable": {"thread_id": sys.argv[2]}}
langgraph.run(graph, {"messages": [{"role": "user", "content": "Refund."}]}, config)
`;
    const env = { ...python.env, APPROVALD_KEY: desk.key };
    const ended = promisify(execFile)(python.path, ["-c", program, url, thread_id], { env, signal: t.signal });
    await Promise.all([ended, desk.answer([approve, edit({ order_id: "B", cents: 1 })])]);
    assert.equal(readFileSync(join(home, thread_id), "utf8"), "tool;tool;");
    assert.deepEqual(await desk.outcomes(), [["failed", "succeeded"]]);
  });

  test("a run that fails under HTTP 200 is an error", async (t) => {
    const desk = await openDesk(t);
    const failure = failureOf(run(remote("failing"), { target: "prod" }, newThread(), desk.options));
    await desk.answer("go");
    assert.match(String(await failure), /^GraphServerError: .*ended as error/);
  });
});

test("a server that restarts repeats no approved tool, and goes on if it was past that", async (t) => {
  async function hung(assistantId, hangIn) {
    const desk = await openDesk(t);
    const config = { configurable: { ...newThread().configurable, hangIn } };
    const file = join(home, config.configurable.thread_id);
    const failure = failureOf(run(remote(assistantId), task(), config, desk.options));
    const approval = await desk.answer("yes");
    const steps = () => readFileSync(file, "utf8");
    await until(`the ${hangIn}`, () => existsSync(file) && steps().endsWith(`${hangIn};`));
    const delivered = () => resume(remote(assistantId), approval, desk.options).catch(({ name }) => ({ status: name }));
    return { failure, recover: async () => `${(await delivered()).status} ${steps()}` };
  }
  const graphs = ["hanging", "hangingPerCall", "hangingSubagent"];
  const threads = await Promise.all(["tool", "model"].flatMap((at) => graphs.map((graph) => hung(graph, at))));
  server.send("stop");
  await Promise.all([once(server, "exit"), ...threads.map(({ failure }) => failure)]);
  await startServer();
  assert.deepEqual(await Promise.all(threads.map(({ recover }) => recover())), [
    "waiting tool;",
    "UnfinishedRunError tool;",
    "UnfinishedRunError tool;",
    ...graphs.map(() => "ignored tool;model;model;"),
  ]);
});
