// The graphs of the LangGraph Server in the tests.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { interrupt } from "@langchain/langgraph";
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
export const hanging = protect(
  billingAgent([[refundOf("A")]], ({ order_id }) => {
    const file = join(process.argv[2], "refunds");
    appendFileSync(file, order_id);
    return readFileSync(file, "utf8") === order_id && new Promise(() => {});
  }),
);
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
