// The SDK's query, with a gate in front of its tools.
import { query as sdkQuery } from "@anthropic-ai/claude-agent-sdk";
import type { Query, SDKUserMessage } from "@anthropic-ai/claude-agent-sdk";
import { checkHooks, checkVersion } from "./checks.js";
import { Gate } from "./gate.js";
import type { Reviewer } from "./gate.js";
import type { GatedTools } from "./tools.js";

export type Prompt = string | AsyncIterable<SDKUserMessage>;

/** With no prompt, a resumed session makes its deferred call. */
export function gatedQuery(
  prompt: Prompt | undefined,
  tools: GatedTools,
  signal: AbortSignal | undefined,
  reviewer: Reviewer,
): Query {
  signal?.throwIfAborted();
  const check = async () => {
    await checkVersion(query);
    await checkHooks(query, tools.options);
  };
  const gate = new Gate(tools, reviewer, check, signal);

  /** The prompt is held back until the settings have passed their check. */
  async function* held(): AsyncGenerator<SDKUserMessage> {
    // The SDK may begin to read this before it has returned `query`.
    await Promise.resolve().then(() => check().catch(gate.fail));
    if (gate.failure || prompt === undefined) return;
    if (typeof prompt !== "string") yield* prompt;
    else yield { type: "user", message: { role: "user", content: prompt }, parent_tool_use_id: null };
  }
  const query: Query = sdkQuery({ prompt: held(), options: gate.options() });

  const abort = () => {
    gate.fail(signal?.reason);
    query.close();
  };
  signal?.addEventListener("abort", abort);

  const next = query.next.bind(query);
  query.next = async () => {
    try {
      const step = await next();
      gate.see(step.value);
      if (step.done) signal?.removeEventListener("abort", abort);
      return step;
    } catch (error) {
      signal?.removeEventListener("abort", abort);
      // Unlike `close`, this waits for the process to end.
      await query.return().catch(() => undefined);
      throw gate.failure ? gate.failure.error : error;
    }
  };
  query[Symbol.asyncIterator] = () => query;
  return query;
}
