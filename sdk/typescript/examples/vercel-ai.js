// Needs OPENAI_API_KEY, APPROVALD_URL and APPROVALD_KEY. It waits until somebody decides.
import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { generateText, tool } from "ai";
import { run } from "approvald/vercel-ai";
import { z } from "zod";

const { OPENAI_BASE_URL: baseURL = "https://api.openai.com/v1", OPENAI_API_KEY: apiKey } = process.env;
const model = createOpenAICompatible({ name: "openai", baseURL, apiKey })("gpt-5-mini");

const tools = {
  refund: tool({
    description: "Refunds an order.",
    inputSchema: z.object({ order_id: z.string(), amount_cents: z.number().int() }),
    needsApproval: true,
    execute({ order_id, amount_cents }) {
      const done = `refunded ${order_id}: ${amount_cents}`;
      console.log(done);
      return done;
    },
  }),
};

const generate = (messages) => generateText({ model, tools, messages });
const { result } = await run(generate, "Refund 42.00 on order A-1001.", { tools, expiresIn: 3600 });
console.log(result.text);
