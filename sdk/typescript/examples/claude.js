// A Claude agent whose refunds wait for approval. It reads ANTHROPIC_API_KEY.
import { createSdkMcpServer, tool } from "@anthropic-ai/claude-agent-sdk";
import { query } from "approvald/claude-agent-sdk";
import { z } from "zod";

const refund = tool(
  "refund",
  "Refund an order.",
  { order_id: z.string(), amount_cents: z.number().int() },
  async ({ order_id, amount_cents }) => {
    const text = `refunded ${order_id}: ${amount_cents}`;
    console.log(text);
    return { content: [{ type: "text", text }] };
  },
);

const shop = createSdkMcpServer({ name: "shop", tools: [refund] });

for await (const message of query({
  prompt: "Refund 4200 cents of order A-1001.",
  options: { mcpServers: { shop }, tools: [], settingSources: [] },
  interruptOn: { mcp__shop__refund: true },
})) {
  if (message.type === "result") console.log(message.result);
}
