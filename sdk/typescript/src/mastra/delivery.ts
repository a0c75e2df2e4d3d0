// Takes a verdict to the agent whose call it is about, and sees that call run.
import { AsyncLocalStorage } from "node:async_hooks";
import { Agent } from "@mastra/core/agent";
import { isValidationError } from "@mastra/core/tools";
import { ApprovaldError, messageOf } from "../errors.js";
import { sameJson } from "../json.js";
import { readArgs } from "../tool-calls.js";
import type { Verdict } from "../tool-calls.js";
import { isDelegation, toolArgs } from "./calls.js";
import type { AgentOptions, PausedCall } from "./calls.js";
import type { AnyAgent } from "./storage.js";

type Hooks = NonNullable<AgentOptions["hooks"]>;
type ResumeOptions = AgentOptions & { toolCallId?: string };
type Method = (this: AnyAgent, data: unknown, options?: ResumeOptions) => Promise<unknown>;

/** One call of the outermost agent. */
export interface Delivery {
  verdict?: Verdict<PausedCall>;
  hasArrived?: boolean;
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

/** If two delegations wait at once, Mastra gives both the same answer, or loses the one that is not answered. */
function oneAtATime(method: Method): Method {
  return async function (first, options) {
    const subagents = deliveries.getStore() ? await this.listAgents({ requestContext: options?.requestContext }) : {};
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
    const own = [this.getConfiguredToolHooks(), defaults.hooks, options?.hooks];
    return resume.call(this, { approved: true }, { ...targeted, hooks: hooksFor(verdict, own) });
  };
}

/** They take the place of the application's own hooks, so they call those: with the edit, if there is one. */
function hooksFor(verdict: Verdict<PausedCall>, own: (Hooks | undefined)[]): Hooks {
  const { id, name, args: shown } = verdict.call;
  const before = own.findLast((hooks) => hooks?.beforeToolCall)?.beforeToolCall;
  const after = own.findLast((hooks) => hooks?.afterToolCall)?.afterToolCall;
  const refusal = { proceed: false as const, output: "The tool did not run, since this is not the approved call." };
  // The approved call is the first with its id. A later step may use that again.
  let approved: unknown;
  return {
    async beforeToolCall(hook) {
      if (approved || (hook.context as { toolCallId?: string }).toolCallId !== id) return before?.(hook);
      approved = hook.context;
      const input = hook.input as Record<string, unknown>;
      if (hook.toolName !== name || !sameJson(readArgs(() => toolArgs(name, input)).args, shown)) return refusal;
      if (verdict.type === "edit") {
        // A hook cannot return other arguments. Mastra validates this object next, as it would the model's.
        for (const key of Object.keys(shown)) delete input[key];
        Object.assign(input, structuredClone(verdict.args));
        if (!isDelegation(name)) Object.assign(hook.context as object, { suspend: refuseToSuspend });
      }
      const answer = await before?.(hook);
      return answer?.proceed === false || verdict.take(toolArgs(name, input)) ? answer : refusal;
    },
    async afterToolCall(hook) {
      if (hook.context === approved) {
        const error = "error" in hook ? hook.error : isValidationError(hook.output) ? hook.output.message : undefined;
        void (error === undefined ? verdict.report("succeeded") : verdict.report("failed", messageOf(error)));
      }
      await after?.(hook);
    },
  };
}

/** Mastra would resume the tool with the model's own arguments, which nobody approved. */
function refuseToSuspend(): never {
  throw new ApprovaldError("A call that a reviewer has edited cannot suspend.");
}
