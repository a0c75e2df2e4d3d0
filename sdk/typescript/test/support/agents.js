// LangChain agents with a scripted model.
import { randomUUID } from "node:crypto";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { MemorySaver, interrupt } from "@langchain/langgraph";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { z } from "zod";

export const task = () => ({ messages: [{ role: "user", content: "My orders never arrived." }] });
export const newThread = () => ({ configurable: { thread_id: randomUUID() } });
export const refundOf = (order_id, cents = 100) => ({ name: "refund", args: { order_id, cents } });
export const reusedIds = [
  [{ ...refundOf("A"), id: "again" }],
  [{ ...refundOf("B"), id: "again" }, refundOf("C"), { ...refundOf("D"), id: "again" }],
];

/** Plays one turn after another, each a list of calls or a function. It keeps no count, so a new process carries on. */
export class ScriptedModel extends BaseChatModel {
  constructor(turns) {
    super({});
    this.turns = turns;
  }

  _llmType() {
    return "scripted";
  }

  bindTools() {
    return this;
  }

  async _generate(messages) {
    const turn = messages.filter((message) => message.type === "ai").length;
    const calls = typeof this.turns[turn] === "function" ? await this.turns[turn]() : this.turns[turn];
    const tool_calls = (calls ?? []).map((call, at) => ({ id: `call_${turn}_${at}`, ...call }));
    const message = new AIMessage({ id: randomUUID(), content: tool_calls.length > 0 ? "" : "done", tool_calls });
    return { generations: [{ text: message.text, message }] };
  }
}

/** A turn that fails so many times, and then gives the final answer. */
export function outage(failures = 1) {
  return () => {
    if (failures-- > 0) throw new Error("The model is down.");
  };
}

export function recorder() {
  const runs = [];
  return [runs, ({ order_id, cents }) => runs.push(`${order_id} ${cents}`)];
}

export function refundTool(onRun, schema = z.object({ order_id: z.string(), cents: z.number() })) {
  const refund = async (args, config) => {
    await onRun(args, config);
    if (args.order_id === "broken") throw new Error("The bank is down.");
    return "refunded";
  };
  return tool(refund, { name: "refund", description: "Refund an order.", schema });
}

const askUser = tool(() => interrupt("Anything else?"), {
  name: "ask_user",
  description: "Ask.",
  schema: z.object({}),
});

/** `around` and `within` are middleware that comes before and after the review. */
export function billingAgent(
  turns,
  onRun,
  { interruptMode, schema, around = [], within = [], tools = [], ...rest } = {},
) {
  return createAgent({
    model: new ScriptedModel(turns),
    tools: [refundTool(onRun, schema), askUser, ...tools],
    middleware: [
      ...around,
      humanInTheLoopMiddleware({ interruptOn: { refund: true, pay: true }, interruptMode }),
      ...within,
    ],
    checkpointer: new MemorySaver(),
    ...rest,
  });
}

/** An agent that hands the turns to a subagent. */
export async function delegatingAgent(turns, onRun, options = {}) {
  const { createDeepAgent } = await import("deepagents");
  const billing = {
    name: "billing",
    description: "Makes refunds.",
    systemPrompt: "Make refunds.",
    model: new ScriptedModel(turns),
    tools: [refundTool(onRun)],
    interruptOn: { refund: true },
  };
  const delegate = { name: "task", args: { description: "Refund the orders.", subagent_type: "billing" } };
  const model = new ScriptedModel([[delegate]]);
  return createDeepAgent({ model, subagents: [billing], checkpointer: new MemorySaver(), ...options });
}
