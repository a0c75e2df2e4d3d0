// The graphs of the LangGraph Server in the tests.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { getConfig, interrupt } from "@langchain/langgraph";
import { protect } from "approvald/langgraph";
import { toolRetryMiddleware } from "langchain";
import { billingAgent, delegatingAgent, outage, refundOf, reusedIds } from "./agents.js";
import { parallel, pipeline } from "./graphs.js";

export const billing = billingAgent([[refundOf("A")], [refundOf("B")]], () => {}).graph;
export const retrying = billingAgent([[refundOf("broken")]], () => {}, {
  within: [toolRetryMiddleware({ initialDelayMs: 0 })],
}).graph;
export const delegating = protect(await delegatingAgent([[refundOf("A")], outage()], () => {}));
export const reusing = protect(billingAgent(reusedIds, () => {}));
export const unsteady = billingAgent([[refundOf("A")], outage()], () => {}).graph;
export const release = pipeline({ interruptBefore: ["deploy"] });
export const questions = parallel({
  silent: () => void interrupt("Once?"),
  twice: () => ({ log: [interrupt("First?"), interrupt("Second?")] }),
});
export const failing = parallel({
  only() {
    throw new Error(`Failed after ${interrupt("Go?")}.`);
  },
});

/** Notes the step in its thread's file. The one that the thread names never ends, the first time. */
function step(name) {
  return async () => {
    const { thread_id, hangIn } = getConfig().configurable;
    const file = join(process.argv[2], thread_id);
    appendFileSync(file, `${name};`);
    if (name === hangIn && readFileSync(file, "utf8").split(name).length === 2) await new Promise(() => {});
  };
}
const hangs = [[[refundOf("A")], step("model")], step("tool")];
const retried = { within: [toolRetryMiddleware({ initialDelayMs: 0 })] };
export const protectedRetrying = protect(billingAgent([[refundOf("broken"), refundOf("A")]], step("tool"), retried));
export const hanging = protect(billingAgent(...hangs));
export const hangingPerCall = protect(billingAgent(...hangs, { interruptMode: "per_call" }));
export const hangingSubagent = protect(await delegatingAgent(...hangs));
