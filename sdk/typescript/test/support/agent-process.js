// An agent in a process of its own. It takes its orders as JSON, and prints how it ended.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { run, start } from "approvald/langgraph";
import { billingAgent, delegatingAgent, refundOf, task } from "./agents.js";
import { FileSaver } from "./file-saver.js";
import { until } from "./until.js";

const { directory, call, mode, options, dieInTool, withQuestion } = JSON.parse(process.argv[2]);

async function onRun({ order_id }) {
  if (withQuestion)
    await until("the question", async () =>
      (await agent.getState(config)).tasks.some(({ interrupts }) => interrupts.length),
    );
  appendFileSync(join(directory, "runs"), order_id);
  if (dieInTool) process.kill(process.pid, "SIGKILL");
}

const checkpointer = new FileSaver(join(directory, "checkpoints"));
const turns = [[refundOf("A"), ...(withQuestion ? [{ name: "ask_user", args: {} }] : [])]];
const agent =
  mode === "subagent"
    ? await delegatingAgent(turns, onRun, { checkpointer })
    : billingAgent(turns, onRun, { checkpointer, interruptMode: mode });
const config = { configurable: { thread_id: "orders" }, durability: "sync" };

const calls = {
  run: () => run(agent, task(), config, options).then(() => ({ status: "finished" })),
  start: () => start(agent, task(), config, options),
};
console.log(
  await calls[call]().then(
    ({ status }) => status,
    (error) => error.name,
  ),
);
