// The real Python LangGraph Server, with the graphs of the Python SDK's tests.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { Command } from "@langchain/langgraph";
import { ServerGraph, resume, start } from "approvald/langgraph";
import { newThread, task } from "./support/agents.js";
import { approve, openDesk } from "./support/desk.js";
import { python } from "./support/python.js";
import { scratchDirectory } from "./support/scratch.js";

const MAIN = `
import pathlib, sys
from support.langgraph_server import serve
with serve("support.served", sys.argv[2:], pathlib.Path(sys.argv[1])) as url:
    print(url, flush=True)
    sys.stdin.read()
`;
const GRAPHS = ["billing", "raising", "twins", "requeued", "requeued_bare", "requeued_batch"];

let server, exit;
after(() => (server.stdin.end(), exit));
const home = scratchDirectory({ after });
server = spawn(python.path, ["-c", MAIN, home, ...GRAPHS], { env: python.env, stdio: ["pipe", "pipe", "inherit"] });
exit = once(server, "exit");
const url = String(await Promise.race([once(server.stdout, "data"), exit])).trim();
assert.match(url, /^http/, "The LangGraph Server did not start.");

async function paused(t, assistantId, input = task()) {
  const [desk, config, graph] = [await openDesk(t), newThread(), new ServerGraph({ url, assistantId })];
  const { approvals } = await start(graph, input, config, desk.options);
  const deliver = () => resume(graph, approvals[0], desk.options);
  const runs = () => readFileSync(join(home, config.configurable.thread_id), "utf8").split("\n").length - 1;
  return { desk, config, graph, asked: approvals[0], deliver, runs };
}

describe("a Python LangGraph Server", { concurrency: true }, () => {
  test("gives outcomes, and refuses an answer to an interrupt that is gone", async (t) => {
    const { desk, config, graph, asked, deliver, runs } = await paused(t, "billing");
    await desk.answer("yes");
    await deliver();
    const stale = new Command({ resume: { [asked.interrupt_id]: { decisions: [approve] } } });
    await assert.rejects(graph.invoke(stale, config), /UnknownInterrupt/);
    assert.deepEqual([runs(), await desk.outcomes()], [1, [["succeeded"], undefined]]);
  });

  test("a tool that raises has failed, and a redelivery does not run it again", async (t) => {
    const { desk, deliver, runs } = await paused(t, "raising");
    await desk.answer("yes");
    await assert.rejects(deliver(), /ConnectionError/);
    await assert.rejects(deliver(), { name: "UnfinishedRunError" });
    assert.deepEqual([runs(), await desk.outcomes()], [1, [["failed"]]]);
  });

  test("calls that share an id cannot be edited", async (t) => {
    const { asked } = await paused(t, "twins");
    assert.doesNotMatch(JSON.stringify(asked.review_configs), /"edit"/);
  });

  for (const [assistantId, input, error, isOnce] of [
    ["requeued_batch", task(), /UnknownInterrupt/, true],
    ["requeued", {}, /UnsafePause/, true],
    ["requeued_bare", {}, /began pay again on one approval/, false],
  ]) {
    test(`a run of ${assistantId} that it begins again is ${isOnce ? "refused" : "noticed"}`, async (t) => {
      const { desk, deliver, runs } = await paused(t, assistantId, input);
      await desk.answer("yes");
      await assert.rejects(deliver(), error);
      assert.equal(runs() === 1, isOnce);
    });
  }
});
