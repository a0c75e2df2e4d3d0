// Takes a verdict to the agent whose call it is about, and sees that call run.
import { AsyncLocalStorage } from "node:async_hooks";
import { Agent, isDurableAgentLike } from "@mastra/core/agent";
import { isValidationError } from "@mastra/core/tools";
import { ApprovaldError, messageOf } from "../errors.js";
import { isPlainObject } from "../json.js";
import type { Verdict } from "../tool-calls.js";
import { toolArgs } from "./calls.js";
import type { AgentOptions, PausedCall } from "./calls.js";
import type { AnyAgent, Ending } from "./storage.js";

type Hooks = NonNullable<AgentOptions["hooks"]>;
type ResumeOptions = AgentOptions & { toolCallId?: string };
type Method = (this: AnyAgent, data: unknown, options?: ResumeOptions) => Promise<unknown>;

/** One call of the outermost agent. */
export interface Delivery {
  verdict?: Verdict<PausedCall>;
  hasArrived?: boolean;
  /** The context in which hooks saw the approved call. They see no tool that a processor supplies. */
  seenIn?: unknown;
}

/** What the outermost agent is resumed with. So a verdict that does not arrive lets nothing run. */
export const DECLINE = { approved: false, reason: "The tool did not run." };

const deliveries = new AsyncLocalStorage<Delivery>();
let isInstalled = false;

/**
 * A supervisor passes no options on to a subagent, and may build that anew for each call. So the
 * methods are wrapped on the class. Outside a delivery they act as before.
 */
export function during<Result>(delivery: Delivery, step: () => Result): Result {
  if (!isInstalled) {
    const methods = Agent.prototype as unknown as Record<string, Method>;
    for (const name of ["generate", "stream"]) methods[name] = oneAtATime(methods[name]!);
    for (const name of ["resumeGenerate", "resumeStream"]) methods[name] = oneAtATime(delivering(methods[name]!));
    isInstalled = true;
  }
  return deliveries.run(delivery, step);
}

/** It resumes through methods of its own, where no verdict arrives and nothing keeps a model from approving. */
export function refuseDurable(agent: { id: string }): void {
  if (isDurableAgentLike(agent)) {
    throw new ApprovaldError(
      `${agent.id} is a durable agent, whose calls cannot be reviewed. Use the agent that it wraps.`,
    );
  }
}

/** If two delegations wait at once, Mastra gives both the same answer, or loses the one that is not answered. */
function oneAtATime(method: Method): Method {
  return async function (first, options) {
    const subagents = deliveries.getStore() ? await this.listAgents({ requestContext: options?.requestContext }) : {};
    for (const subagent of Object.values(subagents)) refuseDurable(subagent);
    return method.call(
      this,
      first,
      Object.keys(subagents).length > 0 ? { ...options, toolCallConcurrency: 1 } : options,
    );
  };
}

function delivering(resume: Method): Method {
  return async function (data, options) {
    const delivery = deliveries.getStore();
    if (!delivery) return resume.call(this, data, options);
    const { verdict, hasArrived } = delivery;
    const link = hasArrived ? undefined : verdict?.call.links.find(({ runId }) => runId === options?.runId);
    if (!verdict || !link) {
      // A model can resume a subagent by writing `resumeData` into its delegation.
      if ((data as { approved?: unknown } | undefined)?.approved) throw new ApprovaldError("Only a reviewer approves.");
      return resume.call(this, data, options);
    }
    const targeted = { ...options, toolCallId: link.call.toolCallId };
    if (link !== verdict.call.links.at(-1)) return resume.call(this, DECLINE, targeted);
    delivery.hasArrived = true;
    if (!verdict.args) return resume.call(this, { approved: false, reason: verdict.replyText }, targeted);
    const defaults = await this.getDefaultOptions({ requestContext: options?.requestContext });
    const hooks = hooksFor(delivery, verdict, [this.getConfiguredToolHooks(), defaults.hooks, options?.hooks]);
    const onChunk: AgentOptions["onChunk"] = (chunk) => {
      const isEnd = chunk.type === "tool-result" || chunk.type === "tool-error";
      if (isEnd && !delivery.seenIn && chunk.payload.toolCallId === link.call.toolCallId)
        report(verdict, chunk.payload);
      return (options?.onChunk ?? defaults.onChunk)?.(chunk);
    };
    return resume.call(this, { approved: true }, { ...targeted, hooks, onChunk });
  };
}

/** They take the place of the application's own hooks, so they call those. */
function hooksFor(delivery: Delivery, verdict: Verdict<PausedCall>, own: (Hooks | undefined)[]): Hooks {
  const { id, name } = verdict.call;
  const before = own.findLast((hooks) => hooks?.beforeToolCall)?.beforeToolCall;
  const after = own.findLast((hooks) => hooks?.afterToolCall)?.afterToolCall;
  const refusal = { proceed: false as const, output: "The tool did not run, since this is not the approved call." };
  return {
    async beforeToolCall(hook) {
      // The approved call is the first with its id. A later step may use that again.
      if (delivery.seenIn || (hook.context as { toolCallId?: string }).toolCallId !== id) return before?.(hook);
      delivery.seenIn = hook.context;
      if (hook.toolName !== name) return refusal;
      const answer = await before?.(hook);
      return answer?.proceed === false || verdict.take(toolArgs(name, hook.input)) ? answer : refusal;
    },
    async afterToolCall(hook) {
      if (hook.context === delivery.seenIn) report(verdict, { result: hook.output, error: hook.error });
      await after?.(hook);
    },
  };
}

export function report(verdict: Verdict<PausedCall>, { result, error }: Ending): void {
  const failure = isValidationError(result) ? result : error;
  if (failure === undefined) void verdict.reportReturn(result);
  // A stored error is a plain object.
  else void verdict.report("failed", messageOf(isPlainObject(failure) ? (failure.message ?? failure) : failure));
}
