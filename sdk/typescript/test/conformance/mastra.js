// The variant "stream" uses the agent's stream.
import { Agent } from "@mastra/core/agent";
import { Mastra } from "@mastra/core/mastra";
import { createTool } from "@mastra/core/tools";
import { LibSQLStore } from "@mastra/libsql";
import * as approvald from "approvald/mastra";
import { refund, refundSchema } from "./support.js";

const model = { id: "scripted/model", url: process.env.OPENAI_BASE_URL, apiKey: process.env.OPENAI_API_KEY };

function agentFor({ subagent, directory }) {
  const agentOf = (id, parts) => new Agent({ id, name: id, instructions: "Refund orders.", model, ...parts });
  const settings = { id: "refund", description: "Refunds.", inputSchema: refundSchema, requireApproval: true };
  const billing = agentOf("billing", { tools: { refund: createTool({ ...settings, execute: refund }) } });
  const agent = subagent ? agentOf("support", { agents: { billing } }) : billing;
  const storage = new LibSQLStore({ id: "runs", url: `file:${directory}/mastra.db` });
  return new Mastra({ agents: { agent }, storage, logger: false }).getAgent("agent");
}

function optionsOf({ options, threadId, variant }) {
  return { ...options, threadId, runOptions: { maxSteps: 10 }, onEvent: variant === "stream" ? () => {} : undefined };
}

const withOutput = ({ status, result }) => ({ status, output: result?.text });

export async function run(job) {
  return (await approvald.run(agentFor(job), job.prompt, optionsOf(job))).text;
}

export async function start(job) {
  return withOutput(await approvald.start(agentFor(job), job.prompt, optionsOf(job)));
}

export async function resume(job, event) {
  return withOutput(await approvald.resume(agentFor(job), event, optionsOf(job)));
}
