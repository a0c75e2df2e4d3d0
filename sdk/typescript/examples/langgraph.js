// A LangGraph graph that stops before its tools. The reviewer sees the state, and may edit it.
import { tool } from "@langchain/core/tools";
import { MemorySaver, MessagesAnnotation, START, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { ChatOpenAI } from "@langchain/openai";
import { run } from "approvald/langgraph";
import { z } from "zod";

const schema = z.object({ order_id: z.string(), amount_cents: z.number().int() });
const refund = tool(
  (order) => {
    console.log(`refunded ${order.order_id}: ${order.amount_cents}`);
    return "Done.";
  },
  { name: "refund", description: "Refund an order.", schema },
);
const model = new ChatOpenAI({ model: "gpt-4o" }).bindTools([refund]);

const graph = new StateGraph(MessagesAnnotation)
  .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
  .addNode("tools", new ToolNode([refund]))
  .addEdge(START, "model")
  .addConditionalEdges("model", toolsCondition)
  .addEdge("tools", "model")
  .compile({ checkpointer: new MemorySaver(), interruptBefore: ["tools"] });

const state = await run(graph, { messages: ["Refund 4200 cents on A-1001."] }, { configurable: { thread_id: "t1" } });
console.log(state.messages.at(-1).text);
