// Needs OPENAI_API_KEY, APPROVALD_URL and APPROVALD_KEY. It waits until somebody decides.
import { Agent, tool } from "@openai/agents";
import { run } from "approvald/openai-agents";
import { z } from "zod";

const refund = tool({
  name: "refund",
  description: "Refunds an order.",
  parameters: z.object({ order_id: z.string(), amount_cents: z.number().int() }),
  needsApproval: true,
  execute({ order_id, amount_cents }) {
    const done = `refunded ${order_id}: ${amount_cents}`;
    console.log(done);
    return done;
  },
});

const agent = new Agent({ name: "billing", instructions: "You refund orders.", tools: [refund] });

const result = await run(agent, "Refund 42.00 on order A-1001.", { expiresIn: 3600 });
console.log(result.finalOutput);
