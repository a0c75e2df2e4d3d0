// The agents that the LangChain drivers share.
import { ChatOpenAI } from "@langchain/openai";
import { createAgent, humanInTheLoopMiddleware, tool, toolRetryMiddleware } from "langchain";
import { z } from "zod";
import { refund, refundSchema } from "./support.js";

export const refundTool = tool(refund, { name: "refund", description: "Refund an order.", schema: refundSchema });

export const inputOf = (job) => ({ messages: [{ role: "user", content: job.prompt }] });

const model = new ChatOpenAI({ model: "gpt-4o" });
const retries = ({ retry }) => (retry ? [toolRetryMiddleware({ initialDelayMs: 0 })] : []);

/** The subagent is an agent that a tool calls. */
export function plainAgent(job, { tools = [refundTool], middleware = [], checkpointer }) {
  const own = { model, tools, middleware: [...middleware, ...retries(job)] };
  if (!job.subagent) return createAgent({ ...own, checkpointer });
  const billing = createAgent({ ...own, name: "billing" });
  const delegate = tool(async ({ task }) => (await billing.invoke(inputOf({ prompt: task }))).messages.at(-1).text, {
    name: "billing",
    description: "Makes refunds.",
    schema: z.object({ task: z.string() }),
  });
  return createAgent({ model, tools: [delegate], checkpointer });
}

export function reviewedAgent(job, interruptMode, checkpointer) {
  const middleware = [humanInTheLoopMiddleware({ interruptOn: { refund: true }, interruptMode })];
  return plainAgent(job, { middleware, checkpointer });
}

export async function deepAgent(job, checkpointer) {
  const { createDeepAgent } = await import("deepagents");
  const own = { tools: [refundTool], interruptOn: { refund: true }, middleware: retries(job) };
  const billing = { ...own, name: "billing", description: "Makes refunds.", systemPrompt: "Make refunds." };
  return createDeepAgent({ model, checkpointer, ...(job.subagent ? { subagents: [billing] } : own) });
}
