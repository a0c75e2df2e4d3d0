// A deep agent whose refunds wait for a reviewer, whether it makes them itself or has a subagent do so.
import { MemorySaver } from "@langchain/langgraph";
import { ChatOpenAI } from "@langchain/openai";
import { run } from "approvald/langgraph";
import { createDeepAgent } from "deepagents";
import { tool } from "langchain";
import { z } from "zod";

function refundOrder({ order_id, amount_cents }) {
  console.log(`refunded ${order_id}: ${amount_cents}`);
  return "Refunded.";
}

const schema = z.object({ order_id: z.string(), amount_cents: z.number().int() });
const agent = createDeepAgent({
  model: new ChatOpenAI({ model: "gpt-4o" }),
  tools: [tool(refundOrder, { name: "refund", description: "Refund an order.", schema })],
  interruptOn: { refund: true },
  checkpointer: new MemorySaver(),
});

const input = { messages: [{ role: "user", content: "Order A-1001 never arrived. Refund its 4200 cents." }] };
const onApproval = (approval) => console.log(`Waiting for ${approval.id}.`);
const { messages } = await run(agent, input, { configurable: { thread_id: "t1" } }, { onApproval });
console.log(messages.at(-1).text);
