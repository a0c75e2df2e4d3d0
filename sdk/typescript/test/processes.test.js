import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openDesk } from "./support/desk.js";
import { scratchDirectory } from "./support/scratch.js";

const SCRIPT = fileURLToPath(new URL("support/agent-process.js", import.meta.url));

/** Processes of one agent, which share a file of checkpoints and a file of tool runs. */
function agentProcesses(t, desk, common = {}) {
  const directory = scratchDirectory(t);
  return {
    runs: () => readFileSync(join(directory, "runs"), { encoding: "utf8", flag: "a+" }),
    launch(orders) {
      const env = { ...process.env, APPROVALD_KEY: desk.key };
      const words = [SCRIPT, JSON.stringify({ directory, call: "run", ...common, ...orders })];
      const child = spawn(process.execPath, words, { env, stdio: ["ignore", "pipe", "inherit"] });
      t.after(() => child.kill("SIGKILL"));
      const ended = Promise.all([text(child.stdout), once(child, "exit")]).then(
        ([said, [, signal]]) => signal ?? said.trim(),
      );
      return { child, ended };
    },
  };
}

async function killInsideTool(desk, agent) {
  const { ended } = agent.launch({ dieInTool: true });
  await desk.answer("yes");
  assert.deepEqual([await ended, agent.runs()], ["SIGKILL", "A"]);
}

test("an agent killed while it waits picks up the same approval", async (t) => {
  const desk = await openDesk(t);
  const agent = agentProcesses(t, desk);
  const first = agent.launch();
  await desk.pending();
  first.child.kill("SIGKILL");
  assert.equal(await first.ended, "SIGKILL");
  await desk.answer("yes");
  assert.deepEqual(
    [await agent.launch().ended, agent.runs(), await desk.outcomes()],
    ["finished", "A", [["succeeded"]]],
  );
});

for (const mode of ["batched", "per_call"]) {
  test(`an agent killed after it claimed does not run the tool again on that approval (${mode})`, async (t) => {
    const desk = await openDesk(t);
    const agent = agentProcesses(t, desk, { mode });
    await killInsideTool(desk, agent);
    assert.deepEqual(
      [await agent.launch().ended, agent.runs(), await desk.outcomes()],
      ["UnfinishedRunError", "A", [["unknown"]]],
    );

    const again = agent.launch({ options: { askAgain: true } });
    await desk.answer("no");
    assert.deepEqual([await again.ended, agent.runs()], [mode === "batched" ? "RejectedError" : "finished", "A"]);
  });
}

test("a tool that was killed beside a question does not run again with that question's answer", async (t) => {
  const desk = await openDesk(t);
  const agent = agentProcesses(t, desk, { withQuestion: true });
  await killInsideTool(desk, agent);
  assert.deepEqual([await agent.launch({ call: "start" }).ended, agent.runs()], ["UnfinishedRunError", "A"]);
});

test("a subagent killed after the claim is not resumed, even with askAgain", async (t) => {
  const desk = await openDesk(t);
  const agent = agentProcesses(t, desk, { mode: "subagent" });
  await killInsideTool(desk, agent);
  assert.deepEqual(
    [await agent.launch({ options: { askAgain: true } }).ended, agent.runs()],
    ["UnfinishedRunError", "A"],
  );
});
