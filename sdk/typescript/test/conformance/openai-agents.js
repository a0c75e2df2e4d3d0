import { Agent, tool } from "@openai/agents";
import * as approvald from "approvald/openai-agents";
import { refund, refundSchema } from "./support.js";

function agentFor({ subagent }) {
  const tools = [
    tool({ name: "refund", description: "Refunds.", parameters: refundSchema, needsApproval: true, execute: refund }),
  ];
  const billing = new Agent({ name: "billing", tools });
  return subagent ? new Agent({ name: "support", tools: [billing.asTool({ toolDescription: "Bills." })] }) : billing;
}

const optionsOf = ({ options, threadId, store }) => ({ ...options, threadId, store });
const withOutput = (progress) => ({ status: progress.status, output: progress.result?.finalOutput });

export async function run(job) {
  return (await approvald.run(agentFor(job), job.prompt, optionsOf(job))).finalOutput;
}

export async function start(job) {
  return withOutput(await approvald.start(agentFor(job), job.prompt, optionsOf(job)));
}

export async function resume(job, event) {
  return withOutput(await approvald.resume(agentFor(job), event, { store: job.store }));
}
