// The Claude Agent SDK, with the tool on an in-process MCP server.
import { createSdkMcpServer, tool } from "@anthropic-ai/claude-agent-sdk";
import * as adapter from "approvald/claude-agent-sdk";
import { EVERY_DECISION, refund, refundSchema } from "./support.js";

const refundTool = tool("refund", "Refund an order.", refundSchema.shape, async (args) => ({
  content: [{ type: "text", text: await refund(args) }],
}));

function agent(job) {
  const options = {
    mcpServers: { shop: createSdkMcpServer({ name: "shop", tools: [refundTool] }) },
    tools: ["Agent"],
    allowedTools: ["Agent", "mcp__shop__refund"],
    agents: { billing: { description: "Refunds orders.", prompt: "Refund the orders." } },
    permissionMode: "default",
    settingSources: [],
  };
  return { options, interruptOn: { mcp__shop__refund: { allowedDecisions: EVERY_DECISION } }, ...job.options };
}

export async function run(job) {
  let answer;
  for await (const message of adapter.query({ prompt: job.prompt, threadId: job.threadId, ...agent(job) })) {
    if (message.type === "result") answer = message.result;
  }
  return answer;
}

export const start = (job) => adapter.start(job.prompt, { store: job.store, threadId: job.threadId, ...agent(job) });

export const resume = (job, event) => adapter.resume(event, { store: job.store, ...agent(job) });
