// The SDK's query, with a gate in front of its tools.
import { query as sdkQuery } from "@anthropic-ai/claude-agent-sdk";
import type { Options, Query, SDKUserMessage } from "@anthropic-ai/claude-agent-sdk";
import { checkHooksAreOff } from "./checks.js";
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
  const gate = new Gate(tools, reviewer, signal);

  /** The prompt is held back until the settings have passed their check. */
  async function* held(): AsyncGenerator<SDKUserMessage> {
    // The SDK may begin to read this before it has returned `query`.
    await Promise.resolve().then(() => gate.open(query).catch(end));
    if (gate.failure || prompt === undefined) return;
    if (typeof prompt !== "string") yield* prompt;
    else yield { type: "user", message: { role: "user", content: prompt }, parent_tool_use_id: null };
  }
  const query = quietQuery(held(), gate.options());

  const end = (error: unknown) => {
    gate.fail(error);
    query.close();
  };
  const abort = () => end(signal?.reason);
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

  const reloadPlugins = query.reloadPlugins.bind(query);
  query.reloadPlugins = async (how) => {
    if (how?.addPlugins?.length) checkHooksAreOff(tools.options);
    return reloadPlugins(how);
  };
  return query;
}

/** The SDK warns at once that allow rules skip `canUseTool`, which the gate's hook prevents. */
function quietQuery(prompt: Prompt, options: Options): Query {
  // eslint-disable-next-line @typescript-eslint/unbound-method
  const { emitWarning } = process;
  process.emitWarning = (...args: unknown[]) => {
    const { code } = (args[1] ?? {}) as { code?: string };
    if (code !== "CLAUDE_SDK_CAN_USE_TOOL_SHADOWED") Reflect.apply(emitWarning, process, args);
  };
  try {
    return sdkQuery({ prompt, options });
  } finally {
    process.emitWarning = emitWarning;
  }
}
