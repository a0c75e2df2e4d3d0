// Never run. It shows that the built declarations fit the frameworks' own types.
import { MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import type { LangGraphRunnableConfig } from "@langchain/langgraph";
import type { Agent as MastraAgent } from "@mastra/core/agent";
import { Agent } from "@openai/agents";
import { generateText, tool as vercelTool } from "ai";
import type { LanguageModel, ModelMessage } from "ai";
import { guard, guardTools, verifyWebhook } from "approvald";
import { ServerGraph, protect, resume, run, stream, streamResume } from "approvald/langgraph";
import * as mastra from "approvald/mastra";
import * as openai from "approvald/openai-agents";
import * as vercel from "approvald/vercel-ai";
import { createAgent, tool } from "langchain";
import { z } from "zod";

const refund = ({ cents }: { cents: number }) => `refunded ${cents}`;

export async function guards(): Promise<string[]> {
  const tools = guardTools({ refund }, { refund: { when: ({ cents }) => cents > 100 } });
  // @ts-expect-error The parameters keep their types.
  await guard(refund)({ cents: "5" });
  return [await guard(refund)({ cents: 5 }), await tools.refund({ cents: 5 })];
}

export async function graphs(config: LangGraphRunnableConfig, request: Request): Promise<unknown> {
  const refundTool = tool(refund, { name: "refund", schema: z.object({ cents: z.number() }) });
  const agent = createAgent({ model: "scripted", tools: guardTools([refundTool], { refund: true }) });
  const graph = new StateGraph(MessagesAnnotation).compile();
  const texts: (string | undefined)[] = [
    (await run(agent, { messages: [] }, { configurable: { thread_id: "t" }, durability: "sync" })).messages[0]?.text,
    (await run(graph, null, config)).messages[0]?.text,
  ];
  for await (const chunk of stream(agent, null, config)) texts.push(String(chunk));
  const event = verifyWebhook(await request.text(), request.headers, "secret");
  for await (const chunk of streamResume(agent, event)) texts.push(String(chunk));
  texts.push(protect(agent)().graph.name, protect(graph)().name);
  const progress = await resume(new ServerGraph({ url: "", assistantId: "billing" }), event);
  return progress.status === "finished" ? progress.result : texts;
}

export async function adapters(model: LanguageModel, history: ModelMessage[]): Promise<(string | undefined)[]> {
  const first = await vercel.run((messages) => generateText({ model, messages }), "Refund it.");
  const second = await vercel.run((messages) => generateText({ model, messages }), history);
  history.push(...second.messages);
  return [first.result.text, second.result.text, (await openai.run(new Agent({ name: "billing" }), "Go.")).finalOutput];
}

export async function storedRuns(model: LanguageModel, agent: MastraAgent, id: string): Promise<unknown[]> {
  const store = new Map<string, string>();
  const tools = { refund: vercelTool({ inputSchema: z.object({ cents: z.number() }), execute: refund }) };
  const first = await vercel.resume((messages) => generateText({ model, tools, messages }), id, { tools, store });
  const second = await openai.start(new Agent({ name: "billing" }), "Go.", { store });
  for await (const chunk of mastra.stream(agent, "Go.")) if (chunk.type === "approvald") return [chunk.approval.id];
  return [
    first.status === "finished" && first.result.result.text,
    second.status === "finished" && second.result.finalOutput,
    (await mastra.run(agent, "Go.", { runOptions: { maxSteps: 5 } })).text,
  ];
}
