// The variant "stream" uses streamText.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, stepCountIs, streamText, tool } from "ai";
import * as approvald from "approvald/vercel-ai";
import { z } from "zod";
import { refund, refundSchema } from "./support.js";

const { OPENAI_BASE_URL: baseURL, OPENAI_API_KEY: apiKey } = process.env;
const model = createOpenAICompatible({ name: "scripted", baseURL, apiKey })("scripted");

function agentFor(job) {
  const billing = tool({
    inputSchema: z.object({ task: z.string() }),
    execute: ({ task }) => run({ ...job, prompt: task, subagent: false }),
  });
  const tools = job.subagent
    ? { billing }
    : { refund: tool({ inputSchema: refundSchema, needsApproval: true, execute: refund }) };
  const call = job.variant === "stream" ? streamText : generateText;
  const generate = (messages) => call({ model, tools, messages, stopWhen: stepCountIs(10), maxRetries: 0 });
  return { generate, options: { ...job.options, threadId: job.threadId, store: job.store, tools } };
}

const withOutput = async ({ status, result }) => ({ status, output: await result?.result.text });

export async function run(job) {
  const { generate, options } = agentFor(job);
  return (await approvald.run(generate, job.prompt, options)).result.text;
}

export async function start(job) {
  const { generate, options } = agentFor(job);
  return withOutput(await approvald.start(generate, job.prompt, options));
}

export async function resume(job, event) {
  const { generate, options } = agentFor(job);
  return withOutput(await approvald.resume(generate, event, options));
}
