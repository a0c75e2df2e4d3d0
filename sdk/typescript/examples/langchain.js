// A LangChain agent whose refunds wait for a reviewer.
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { run } from "approvald/langgraph";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { z } from "zod";

const refund = tool(
  ({ order_id, amount_cents }) => {
    console.log(`refunded ${order_id}: ${amount_cents}`);
    return "The refund is on its way.";
  },
  {
    name: "refund",
    description: "Refund an order.",
    schema: z.object({ order_id: z.string(), amount_cents: z.number().int() }),
  },
);

const agent = createAgent({
  model: new ChatOpenAI({ model: "gpt-4o" }),
  tools: [refund],
  middleware: [humanInTheLoopMiddleware({ interruptOn: { refund: true } })],
  checkpointer: new MemorySaver(),
});

const messages = [{ role: "user", content: "Refund 4200 cents on order A-1001." }];
const result = await run(agent, { messages }, { configurable: { thread_id: "t1" } });
console.log(result.messages.at(-1).text);
