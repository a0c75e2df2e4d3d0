// Stands between Claude Code and the reviewed tools.
//
// Neither of the SDK's two ways is enough alone. Allow rules and permission modes skip `canUseTool`.
// A PreToolUse hook sees every call, but it times out, and another hook can rewrite what it allowed.
// So the hook only answers "ask", which outranks all of those, and the review is in `canUseTool`,
// which has the last word on the arguments and denies if it throws.
import type * as sdk from "@anthropic-ai/claude-agent-sdk";
import { sameJson } from "../json.js";
import type { ToolCall, Verdict } from "../tool-calls.js";
import { checkHooks, checkStart, settingsFor } from "./checks.js";
import type { GatedTools } from "./tools.js";

const STOPPED = "The tool did not run. The run is ending with an error.";
const CANNOT_PAUSE = "The tool did not run. It needs approval, which only the main agent's own call can wait for.";

/** Where verdicts come from. */
export interface Reviewer {
  /** The hook's answer about a reviewed tool. */
  hold(event: sdk.PreToolUseHookInput): Promise<"ask" | "defer" | "deny">;
  /** With no verdict, the call runs unreviewed. `isRewritten`: by the app's own `canUseTool`. */
  decide(call: ToolCall, how: { signal: AbortSignal; isRewritten: boolean }): Promise<Verdict | undefined>;
}

/** Serves one Claude Code process. */
export class Gate {
  /** The SDK swallows a callback's error, so it is kept for whoever reads the messages. */
  failure?: { error: unknown };
  readonly #subagents = new Map<string | undefined, string | undefined>();
  readonly #running: { agentId?: string; verdict: Verdict }[] = [];
  // Until both have passed, calls get no answer at all, which no plugin can overrule.
  readonly #startCheck = pending<sdk.Query>();
  readonly #nameCheck = pending<void>();
  #hasCheckedNames = false;

  constructor(
    private readonly tools: GatedTools,
    private readonly reviewer: Reviewer,
    private readonly signal?: AbortSignal,
  ) {}

  options(): sdk.Options {
    const hooks = { ...this.tools.options.hooks };
    hooks.PermissionRequest &&= hooks.PermissionRequest.map((matcher) => ({
      ...matcher,
      hooks: matcher.hooks.map((hook) => this.#denyOnly(hook)),
    }));
    const add = <Input>(event: sdk.HookEvent, hook: (input: Input) => Promise<sdk.HookJSONOutput>) => {
      hooks[event] = [...(hooks[event] ?? []), { hooks: [hook as unknown as sdk.HookCallback] }];
    };
    add("PreToolUse", this.#before);
    add("PreSkillShellCommand", this.#beforeSkillCommand);
    add("PostToolUse", this.#after);
    add("PostToolUseFailure", this.#after);
    // Or a deferred call can run before the hooks are set.
    const extraArgs = { ...this.tools.options.extraArgs, "await-initialize": null };
    return { ...this.tools.options, ...settingsFor(this.tools.options), hooks, extraArgs, canUseTool: this.#permit };
  }

  async open(query: sdk.Query): Promise<void> {
    await checkStart(query, this.tools.options);
    this.#startCheck.resolve(query);
  }

  fail = (error: unknown): void => {
    this.failure ??= { error };
  };

  /** Takes note of a message, or of the end of them. It throws if the run must end. */
  see(message: sdk.SDKMessage | void): void {
    if (!this.#hasCheckedNames && message?.type === "system" && message.subtype === "init") {
      this.tools.checkNames(message.tools);
      this.#hasCheckedNames = true;
      this.#nameCheck.resolve();
    }
    if (this.failure) throw this.failure.error;
  }

  #before = async (event: sdk.PreToolUseHookInput): Promise<sdk.HookJSONOutput> => {
    let answer;
    // A hook that throws lets the call run.
    try {
      const query = await this.#startCheck.promise;
      // This may be the tool that a misspelt name meant. A deferred call is made before Claude Code
      // lists its tools, so that one cannot wait.
      if (!(await query.initializationResult()).resumes_deferred_tool) await this.#nameCheck.promise;
      if (this.tools.has(event.tool_name)) {
        if (event.agent_id) this.#subagents.set(event.agent_id, event.agent_type);
        await checkHooks(query, this.tools.options); // Settings are reloaded as they change.
        answer = await this.reviewer.hold(event);
      }
    } catch (error) {
      this.fail(error);
    }
    if (this.failure) return decision("PreToolUse", "deny", STOPPED);
    return answer ? decision("PreToolUse", answer, answer === "deny" ? CANNOT_PAUSE : undefined) : {};
  };

  /** A command in a skill's text is no tool call, and cannot be held for an answer. */
  #beforeSkillCommand = async (event: sdk.PreSkillShellCommandHookInput): Promise<sdk.HookJSONOutput> =>
    (await this.tools.needsReview(event.tool_name, event.tool_input))
      ? decision("PreSkillShellCommand", "deny", CANNOT_PAUSE)
      : {};

  #denyOnly(hook: sdk.HookCallback): sdk.HookCallback {
    return async (event, ...rest) => {
      const isReviewed = this.tools.has((event as sdk.PermissionRequestHookInput).tool_name);
      const answer = await hook(event, ...rest);
      const output = (answer as sdk.SyncHookJSONOutput).hookSpecificOutput as sdk.PermissionRequestHookSpecificOutput;
      return isReviewed && output?.decision?.behavior !== "deny" ? {} : answer;
    };
  }

  #permit: sdk.CanUseTool = async (name, input, context) => {
    const own = this.tools.options.canUseTool;
    if (!this.tools.has(name)) {
      return own ? own(name, input, context) : deny(`Permission to use ${name} has not been granted.`);
    }
    try {
      const answer = own ? await own(name, structuredClone(input), context) : { behavior: "allow" as const };
      if (answer?.behavior !== "allow") return answer ?? deny(`Permission to use ${name} has not been granted.`);
      const given = isEmpty(answer.updatedInput) ? input : answer.updatedInput;
      const call = await this.tools.callOf(context.toolUseID, name, given, this.#subagents.get(context.agentID));
      const signal = AbortSignal.any([context.signal, ...(this.signal ? [this.signal] : [])]);
      const verdict = await this.reviewer.decide(call, { signal, isRewritten: !sameJson(call.args, input) });
      if (!this.failure) {
        return verdict ? this.#carryOut(verdict, input, context.agentID) : { behavior: "allow", updatedInput: given };
      }
    } catch (error) {
      // An interrupted turn gives up its call, and the session goes on.
      if (!context.signal.aborted) this.fail(error);
    }
    return { behavior: "deny", message: STOPPED, interrupt: true };
  };

  #carryOut(verdict: Verdict, input: object, agentId?: string): sdk.PermissionResult {
    if (verdict.type === "respond") return deny(`A reviewer answered in the tool's place: ${verdict.replyText}`);
    if (!verdict.args) return deny(verdict.replyText);
    if (isEmpty(verdict.args) && !isEmpty(input)) {
      return deny("The tool did not run. A reviewer edited it, and the edit cannot be passed on exactly.");
    }
    this.#running.push({ agentId, verdict });
    return { behavior: "allow", updatedInput: verdict.args };
  }

  #after = async (event: sdk.PostToolUseHookInput | sdk.PostToolUseFailureHookInput): Promise<sdk.HookJSONOutput> => {
    const found = this.#running.filter(
      ({ agentId, verdict: { call } }) =>
        agentId === event.agent_id && call.id === event.tool_use_id && call.name === event.tool_name,
    );
    // Calls can share an id, and Claude Code can respell a path in the arguments.
    const ran = found.filter(({ verdict }) => sameJson(verdict.args, event.tool_input)).at(-1) ?? found.at(-1);
    if (ran) {
      this.#running.splice(this.#running.indexOf(ran), 1);
      await ("error" in event ? ran.verdict.report("failed", event.error) : ran.verdict.report("succeeded"));
    }
    return {};
  };
}

function pending<Value>(): { promise: Promise<Value>; resolve: (value: Value) => void } {
  let resolve!: (value: Value) => void;
  return { promise: new Promise<Value>((given) => (resolve = given)), resolve };
}

/** Claude Code reads an `updatedInput` with no keys as no change. */
function isEmpty(args: object = {}): boolean {
  return Object.keys(args).length === 0;
}

function deny(message: string): sdk.PermissionResult {
  return { behavior: "deny", message };
}

function decision(
  hookEventName: "PreToolUse" | "PreSkillShellCommand",
  permissionDecision: sdk.HookPermissionDecision,
  permissionDecisionReason?: string,
): sdk.HookJSONOutput {
  return { hookSpecificOutput: { hookEventName, permissionDecision, permissionDecisionReason } };
}
