// Sees approved calls run: each only once, and with its outcome reported.
import { AsyncLocalStorage } from "node:async_hooks";
import { NoopSpan, NoopTrace, getCurrentTraceContext, withTraceContext } from "@openai/agents";
import type { AgentInputItem, FunctionTool, RunContext, RunToolApprovalItem, ShellResult, Tool } from "@openai/agents";
import { ApprovaldError, messageOf } from "../errors.js";
import type { Verdict } from "../tool-calls.js";
import { detailOf } from "../tool-result.js";
import { argsOf, idOf } from "./calls.js";
import type { Interruption } from "./calls.js";
import { isMcpError, noteMcpErrors } from "./mcp.js";
import type { AnyAgent } from "./saved-state.js";

type Watched = Verdict<Interruption>;
type RawItem = RunToolApprovalItem["rawItem"];

const USED = "The tool did not run. This call's id has had its approval, so call it again under a new id.";
const EDITOR_METHODS = { create_file: "createFile", update_file: "updateFile", delete_file: "deleteFile" };

// A run's usage is the one object that all copies of its context share, subagents' included.
const byUsage = new WeakMap<object, Watched[]>();
// For a subagent that is given a context of its own.
const ofThisStep = new AsyncLocalStorage<Watched[]>();
const hooked = new WeakSet<AnyAgent>();
let restoreLast: (() => void) | undefined;

export function watch(context: RunContext<unknown>, verdicts: Watched[]): void {
  noteMcpErrors();
  const approved = verdicts.filter((verdict) => verdict.args);
  byUsage.set(context.usage, [...(byUsage.get(context.usage) ?? []), ...approved]);
  // A subagent runs on a runner of its own, so only its agent's hooks see its calls.
  for (const { agent } of approved.map(({ call }) => call.item)) {
    if (hooked.has(agent)) continue;
    hooked.add(agent);
    agent.on("agent_tool_start", (context, tool, { toolCall }) => {
      const verdict = verdictOn(agent, context, toolCall as RawItem);
      if (verdict) onStart(verdict, tool, toolCall as RawItem);
    });
    agent.on("agent_tool_end", (context, tool, output, { toolCall }) => {
      if (tool.type !== "computer" || output === "aborted") return;
      // The framework gives no screenshot if an action threw.
      void verdictOn(agent, context, toolCall as RawItem)?.report(output ? "succeeded" : "failed");
    });
  }
}

export function during<Result>(verdicts: Watched[], step: () => Result): Result {
  return ofThisStep.run(verdicts, step);
}

function verdictOn(agent: AnyAgent, context: RunContext<unknown>, raw: RawItem): Watched | undefined {
  const verdicts = byUsage.get(context.usage) ?? ofThisStep.getStore();
  return verdicts?.findLast(({ args, call }) => args && call.item.agent === agent && call.id === idOf(raw));
}

/** Subagents share their parent's approvals, so a later run of one could use the same approval again. */
function onStart(verdict: Watched, tool: Tool, raw: RawItem): void {
  const mayRun = (call: RawItem) => verdict.take(argsOf(call, verdict.call.isFreeText).args);
  if (tool.type === "function" && raw.type === "function_call") {
    intercept<FunctionTool["invoke"]>(tool, "invoke", async (invoke, [, input, details]) => {
      // With a `resumeState`, a subagent goes on from its own pause.
      if (details?.toolCall?.callId !== raw.callId || details.resumeState) return invoke();
      if (!mayRun({ ...raw, arguments: input })) return USED;
      const { result, hasFailed } = await reportingErrors(verdict, () => withErrorsSeen(invoke));
      if (hasFailed || isMcpError(result)) void verdict.report("failed", detailOf(result));
      else void verdict.reportReturn(result);
      return result;
    });
    return;
  }
  if (!mayRun(raw)) throw new ApprovaldError(USED);
  if (tool.type === "shell" && tool.shell) {
    intercept<() => Promise<ShellResult>>(tool.shell, "run", async (run) => {
      const result = await reportingErrors(verdict, run);
      const failure = result.output?.find(({ outcome }) => outcome.type !== "exit" || outcome.exitCode !== 0);
      void verdict.report(failure ? "failed" : "succeeded", failure?.stderr);
      return result;
    });
  } else if (tool.type === "apply_patch" && raw.type === "apply_patch_call") {
    intercept<() => Promise<{ status?: string } | void>>(
      tool.editor,
      EDITOR_METHODS[raw.operation.type],
      async (run) => {
        const result = await reportingErrors(verdict, run);
        void verdict.report(result?.status === "failed" ? "failed" : "succeeded");
        return result;
      },
    );
  }
}

/**
 * Wraps only the call that the framework makes straight after its start hook. A lasting wrapper
 * would not do: the framework finds a tool's parser by `invoke`, and `needsApproval` relies on that.
 */
function intercept<Method extends (...given: never[]) => unknown>(
  owner: object,
  key: string,
  around: (original: () => ReturnType<Method>, given: Parameters<Method>) => unknown,
): void {
  restoreLast?.();
  const methods = owner as Record<string, Method>;
  const [original, wasOwn] = [methods[key]!, Object.hasOwn(owner, key)];
  const wrapper = (...given: Parameters<Method>) => {
    restore();
    return around(() => original.apply(owner, given) as ReturnType<Method>, given);
  };
  function restore() {
    if (methods[key] !== (wrapper as unknown)) return;
    if (wasOwn) methods[key] = original;
    else delete methods[key];
  }
  methods[key] = wrapper as unknown as Method;
  // No call follows if a guardrail has refused.
  queueMicrotask((restoreLast = restore));
}

async function reportingErrors<Result>(verdict: Watched, run: () => Promise<Result>): Promise<Result> {
  try {
    return await run();
  } catch (error) {
    void verdict.report("failed", messageOf(error));
    throw error;
  }
}

/** A tool's error comes back as an ordinary result. Only the current span is told the difference. */
async function withErrorsSeen<Result>(invoke: () => Promise<Result>): Promise<{ result: Result; hasFailed: boolean }> {
  const { trace = new NoopTrace(), span: current } = getCurrentTraceContext() ?? {};
  const isOwn = current && (current.spanData as { type: string }).type === "function";
  const span = isOwn ? current : new NoopSpan({ type: "custom", name: "approvald", data: {} }, undefined as never);
  const setError = span.setError.bind(span);
  let hasFailed = false;
  span.setError = (error) => {
    hasFailed ||= error.message.startsWith("Error running tool");
    setError(error);
  };
  const result = await (isOwn ? invoke() : withTraceContext({ trace, span }, invoke));
  return { result, hasFailed };
}

function textOf(result: unknown): string | undefined {
  return typeof result === "string" ? result : undefined;
}

/** The provider runs a hosted tool, and tells of it in its next response. */
export function reportHosted(verdicts: Watched[], history: AgentInputItem[]): void {
  for (const verdict of verdicts.filter(({ call }) => call.item.rawItem.type === "hosted_tool_call")) {
    const ran = history.findLast(
      ({ providerData }) => providerData?.type === "mcp_call" && providerData.approval_request_id === verdict.call.id,
    );
    const error: unknown = ran?.providerData?.error;
    if (ran && verdict.take(verdict.args)) void verdict.report(error ? "failed" : "succeeded", textOf(error));
  }
}
