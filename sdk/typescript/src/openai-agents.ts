// OpenAI Agents: answers the interruptions of tools that have `needsApproval`.
import { randomUUID } from "node:crypto";
import { Runner } from "@openai/agents";
import type {
  Agent,
  AgentInputItem,
  NonStreamRunOptions,
  RunResult,
  RunState,
  RunToolApprovalItem,
} from "@openai/agents";
import { requestFields } from "./ask-options.js";
import type { AskOptions } from "./ask-options.js";
import { Client } from "./client.js";
import { ApprovaldError, StalePauseError, UnsafeValueError } from "./errors.js";
import { forFramework, show } from "./framework-values.js";
import { parseJson, sameJson } from "./json.js";
import type { JsonObject } from "./json.js";
import { askAndClaim } from "./settle.js";
import type { Claim } from "./types.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the framework's own bound
type AnyAgent = Agent<any, any>;

export interface ReviewOptions extends AskOptions {
  /** The default is a new one for each call. */
  threadId?: string;
}

export interface RunOptions<Context> extends ReviewOptions {
  runner?: Runner;
  /** The framework's own options, such as `context` and `maxTurns`. */
  runOptions?: NonStreamRunOptions<Context>;
}

interface Answer {
  callId: string;
  method: string;
  options?: { message: string };
}

/** Takes the place of the framework's `run`, and goes on until no interruption is left. */
export async function run<Starter extends AnyAgent, Context = undefined>(
  agent: Starter,
  input: string | AgentInputItem[] | RunState<Context, Starter>,
  options: RunOptions<Context> = {},
): Promise<RunResult<Context, Starter>> {
  const { runner = new Runner(), client = new Client(), threadId = randomUUID() } = options;
  const signals = [options.signal, options.runOptions?.signal].filter((signal) => signal !== undefined);
  const signal = signals.length > 1 ? AbortSignal.any(signals) : signals[0];
  for (let next = input; ;) {
    const result = await runner.run(agent, next, { ...options.runOptions, signal });
    if (result.interruptions.length === 0) return result;
    await review(result.state, { ...options, client, threadId, signal });
    next = result.state;
  }
}

/**
 * Has a state's interruptions decided, and records the answers in it, as a streamed run needs.
 * Run the state once afterwards, and do not store it: a copy would carry the approval along.
 */
export async function review<Context, Starter extends AnyAgent>(
  state: RunState<Context, Starter>,
  options: ReviewOptions = {},
): Promise<Claim | undefined> {
  const items = state.getInterruptions().filter((item) => {
    const fault = whyNotExact(item);
    if (fault) state.reject(item, { message: `The tool did not run. ${fault}` });
    return !fault;
  });
  if (items.length === 0) return undefined;

  const interrupt = items.map(callOf);
  const request = {
    ...requestFields(options),
    thread_id: options.threadId ?? randomUUID(),
    interrupt,
    dialect: "openai-agents-js",
  };
  const claim = await askAndClaim(options.client ?? new Client(), request, options, {
    beforeClaim() {
      if (!sameJson(interrupt, items.map(callOf)))
        throw new StalePauseError("The calls changed while they were reviewed.");
    },
  });
  const answers = claim.resume as unknown as Answer[];
  if (!interrupt.every((call, at) => answers[at]?.callId === call.call_id)) {
    throw new ApprovaldError(`${claim.id} does not answer these calls.`);
  }
  for (const [at, item] of items.entries()) {
    if (answers[at]!.method === "approve") state.approve(item);
    else state.reject(item, answers[at]!.options);
  }
  return claim;
}

/** Each kind of call keeps what will run in a place of its own. */
function callOf({ rawItem: raw, name = raw.type }: RunToolApprovalItem): JsonObject {
  const call = (id: unknown, args: unknown) =>
    show({ type: "tool_approval_item", name, call_id: id, arguments: args }) as JsonObject;
  switch (raw.type) {
    case "function_call":
      return call(raw.callId, raw.arguments);
    case "shell_call":
      return call(raw.callId, raw.action);
    case "apply_patch_call":
      return call(raw.callId, raw.operation);
    case "computer_call":
      return call(raw.callId, raw.actions?.length ? { actions: raw.actions } : raw.action);
    case "hosted_tool_call": {
      const hosted: Record<string, unknown> = raw.providerData ?? {};
      const args = raw.arguments ?? hosted.arguments;
      // Two MCP servers may have a tool of the same name.
      return call(raw.id, {
        server_label: hosted.server_label,
        arguments: typeof args === "string" && args ? parseJson(args) : args,
      });
    }
    default:
      throw new UnsafeValueError(`A call of ${name} is of a kind that cannot be shown to a reviewer.`);
  }
}

/** The reviewer would see the model's exact text, and the tool would get what `JSON.parse` makes of it. */
function whyNotExact({ rawItem }: RunToolApprovalItem): string | undefined {
  try {
    if (rawItem.type === "function_call" && rawItem.arguments.trim()) forFramework(parseJson(rawItem.arguments));
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}
