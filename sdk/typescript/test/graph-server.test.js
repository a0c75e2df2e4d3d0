import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { after, describe, test } from "node:test";
import { Command } from "@langchain/langgraph";
import { ServerGraph, resume, run, start } from "approvald/langgraph";
import { newThread, task } from "./support/agents.js";
import { edit, failureOf, openDesk } from "./support/desk.js";
import { scratchDirectory } from "./support/scratch.js";

let server;
after(() => server.kill("SIGKILL"));
server = fork(new URL("support/server-process.js", import.meta.url), [scratchDirectory({ after })], {
  execArgv: [],
  stdio: ["ignore", "ignore", "inherit", "ipc"],
});
const [url] = await Promise.race([once(server, "message"), once(server, "exit")]);
assert.equal(typeof url, "string", "The LangGraph Server did not start.");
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

  test("a retry in a graph that is not served is an error", async (t) => {
    const desk = await openDesk(t);
    const failure = failureOf(run(remote("retrying"), task(), newThread(), desk.options));
    await desk.answer("yes");
    assert.match(String(await failure), /ran refund twice on one approval/);
  });

  test("a run that fails under HTTP 200 is an error", async (t) => {
    const desk = await openDesk(t);
    const failure = failureOf(run(remote("failing"), { target: "prod" }, newThread(), desk.options));
    await desk.answer("go");
    assert.match(String(await failure), /^GraphServerError: .*ended as error/);
  });
});
