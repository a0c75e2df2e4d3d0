// Sees tools run. If the model fails afterwards, the framework gives nothing of what they did.
import { AsyncLocalStorage } from "node:async_hooks";
import { ApprovaldError, messageOf } from "../errors.js";
import type { ToolCall, Verdict } from "../tool-calls.js";
import { isAnswer, partsOf } from "./history.js";
import type { Message, Part } from "./history.js";

export interface Tool {
  inputSchema?: unknown;
  execute?(input: unknown, options: { toolCallId: string; messages: Message[] }): unknown;
  toModelOutput?(result: { toolCallId: string; input: unknown; output: unknown }): unknown;
}

export interface Request extends ToolCall {
  request: Part;
  part: Part;
  tool?: Tool;
}

export type Ending = { output: unknown } | { error: unknown };

/** One call of `generate`. */
export interface Step {
  tools: Record<string, Tool>;
  verdicts: Verdict<Request>[];
  endings: Map<Verdict<Request>, Ending>;
}

const steps = new AsyncLocalStorage<Step>();
const toolNames = new AsyncLocalStorage<string | undefined>();
const wrappers = new WeakSet<object>();

/** A subagent is a tool that runs an agent, so this is its name. */
export function enclosingTool(): string | undefined {
  return toolNames.getStore();
}

/** The tools are changed in place, since `generate` holds them already. Outside a step they act as before. */
export function during<Result>(step: Step, generate: () => Result): Result {
  for (const tool of Object.values(step.tools)) {
    // eslint-disable-next-line @typescript-eslint/unbound-method -- it is applied to the tool
    const { execute } = tool;
    if (!execute || wrappers.has(execute)) continue;
    wrappers.add((tool.execute = wrapped(tool, execute)));
  }
  return steps.run(step, generate);
}

function wrapped(tool: Tool, execute: NonNullable<Tool["execute"]>): NonNullable<Tool["execute"]> {
  return function (this: unknown, input, options) {
    const step = steps.getStore();
    const name = step && Object.keys(step.tools).find((key) => step.tools[key] === tool);
    const call = () => execute.call(this, input, options);
    if (!step || name === undefined) return call();

    // A later step may use the call's id again, but its messages do not end in the approval.
    const answers = partsOf(options.messages?.at(-1)).map((part) => part.approvalId);
    const verdict = step.verdicts.find(
      ({ call }) => call.tool === tool && call.id === options.toolCallId && answers.includes(call.request.approvalId),
    );
    if (verdict && !verdict.take(contentOf(input))) return repeat(step.endings.get(verdict));
    return observe(name, call, (ending) => {
      if (!verdict) return;
      step.endings.set(verdict, ending);
      if ("error" in ending) void verdict.report("failed", messageOf(ending.error));
      else void verdict.reportReturn(ending.output);
    });
  };
}

/** A tool whose input is no object, as free text is not, is shown under one key. */
export function contentOf(input: unknown): unknown {
  return typeof input === "object" && input !== null && !Array.isArray(input) ? input : { input };
}

/** For a `generate` that sends the history again, as after a model's error. */
function repeat(ending?: Ending): unknown {
  if (!ending) throw new ApprovaldError("The tool did not run, since this call has no unused approval.");
  if ("error" in ending) throw ending.error;
  return ending.output;
}

/**
 * Keeps a `generate` that sends its messages again from repeating a tool that is not watched. Each
 * call of the framework begins by filtering the last message for approvals, and the second such throws.
 */
export function usableOnce(messages: Message[], verdicts: Verdict<Request>[]): Message[] {
  const approved = verdicts.filter(({ args, call }) => args && !call.part.providerExecuted);
  let isUsed = false;
  function filter(this: Part[], keeps: (part: Part) => boolean): Part[] {
    const kept = Array.prototype.filter.call(this, keeps) as Part[];
    // A filter that only tidies, as that of `pruneMessages` does, would keep text too.
    if (kept.some((part) => part.approved) && kept.every(isAnswer) && !keeps({ type: "text" })) {
      if (isUsed && approved.some(({ isTaken }) => !isTaken)) {
        throw new ApprovaldError("These messages have used their approval. To send them again, give `run` the tools.");
      }
      isUsed = true;
      return kept;
    }
    return watched(kept);
  }
  const watched = (parts: Part[]) => Object.defineProperty(parts, "filter", { value: filter });
  if (approved.length > 0) watched(partsOf(messages.at(-1)));
  return messages;
}

/** A tool may return a value, a promise, or an iterable whose last value is its result. */
function observe(name: string, call: () => unknown, onEnd: (ending: Ending) => void): unknown {
  const fail = (error: unknown) => {
    onEnd({ error });
    throw error;
  };
  async function* iterate(iterator: AsyncIterator<unknown>) {
    let output: unknown;
    try {
      for (let next; !(next = await toolNames.run(name, () => iterator.next())).done;) yield (output = next.value);
    } catch (error) {
      fail(error);
    } finally {
      await iterator.return?.();
    }
    onEnd({ output });
  }
  try {
    const result = toolNames.run(name, call) as Partial<AsyncIterable<unknown>> | undefined;
    const iterator = result?.[Symbol.asyncIterator]?.();
    if (iterator) return iterate(iterator);
    return Promise.resolve(result).then((output) => (onEnd({ output }), output), fail);
  } catch (error) {
    return fail(error);
  }
}
