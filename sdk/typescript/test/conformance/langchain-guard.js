import { guardTools } from "approvald";
import { inputOf, plainAgent, refundTool } from "./langchain-agents.js";
import { EVERY_DECISION } from "./support.js";

export async function run(job) {
  const tools = guardTools([refundTool], { refund: { allowedDecisions: EVERY_DECISION } }, job.options);
  return (await plainAgent(job, { tools }).invoke(inputOf(job))).messages.at(-1).text;
}
