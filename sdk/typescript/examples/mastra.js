// Needs OPENAI_API_KEY, APPROVALD_URL and APPROVALD_KEY. It waits until somebody decides.
import { Agent } from "@mastra/core/agent";
import { Mastra } from "@mastra/core/mastra";
import { createTool } from "@mastra/core/tools";
import { run } from "approvald/mastra";
import { z } from "zod";

const { OPENAI_BASE_URL: url = "https://api.openai.com/v1", OPENAI_API_KEY: apiKey } = process.env;
const model = { id: "openai/gpt-5-mini", url, apiKey };

const refund = createTool({
  id: "refund",
  description: "Refunds an order.",
  inputSchema: z.object({ order_id: z.string(), amount_cents: z.number().int() }),
  requireApproval: true,
  async execute({ order_id, amount_cents }) {
    const done = `refunded ${order_id}: ${amount_cents}`;
    console.log(done);
    return done;
  },
});

const billing = new Agent({
  id: "billing",
  name: "Billing",
  instructions: "You refund orders.",
  model,
  tools: { refund },
});
const mastra = new Mastra({ agents: { billing } });

const result = await run(mastra.getAgent("billing"), "Refund 42.00 on order A-1001.", { expiresIn: 3600 });
console.log(result.text);
