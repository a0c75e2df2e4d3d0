// A session that ends its process at each call that needs approval, and is resumed later.
import type { Options, SDKDeferredToolUse, SDKResultMessage } from "@anthropic-ai/claude-agent-sdk";
import { ApprovaldError, StalePauseError } from "../errors.js";
import type { StorableRun } from "../stored-run.js";
import type { ToolCall, Verdict } from "../tool-calls.js";
import type { Reviewer } from "./gate.js";
import { gatedQuery } from "./gated-query.js";
import { GatedTools } from "./tools.js";
import type { Agent } from "./tools.js";

/** Claude Code keeps the transcript. What is saved here is its id, and the deferred call. */
interface State {
  prompt?: string;
  id?: string;
  held?: SDKDeferredToolUse;
}

type Given = Agent & { signal?: AbortSignal };

export class Session implements StorableRun<SDKResultMessage> {
  readonly #tools: GatedTools;

  constructor(
    private readonly given: Given,
    private state: State,
  ) {
    this.#tools = new GatedTools(given);
    if (given.options?.persistSession === false) throw new TypeError("A session that is not kept cannot be resumed.");
    if (state.held && !this.#tools.has(state.held.name)) {
      throw new StalePauseError(`The run is paused at ${state.held.name}, which \`interruptOn\` does not name.`);
    }
  }

  static load(given: Given, saved: string): Session {
    return new Session(given, JSON.parse(saved) as State);
  }

  save(): Promise<string> {
    return Promise.resolve(JSON.stringify(this.state));
  }

  async calls(): Promise<ToolCall[]> {
    const { held } = this.state;
    return held ? [await this.#tools.callOf(held.id, held.name, held.input)] : [];
  }

  async advance([verdict]: Verdict[]): Promise<SDKResultMessage> {
    const { id } = this.state;
    // After an error no call is left to wake the session, so it needs a message.
    const prompt = verdict ? undefined : (this.state.prompt ?? "Continue.");
    const tools = new GatedTools({ ...this.given, options: resuming(id, this.given.options) });
    let result: SDKResultMessage | undefined;
    for await (const message of gatedQuery(prompt, tools, this.given.signal, this.#reviewer(verdict))) {
      if (message.type === "result") result = message;
    }
    this.state = { id };
    if (!result) throw new StalePauseError(`The session ${id} is not paused at the call that was reviewed.`);
    if (result.subtype !== "success" || result.is_error) {
      throw new ApprovaldError(`Claude Code ended with ${result.subtype}: ${"result" in result ? result.result : ""}`);
    }
    const held = result.deferred_tool_use;
    this.state = { id: result.session_id, held: held && tools.has(held.name) ? held : undefined };
    return result;
  }

  /** `unused` answers the deferred call, which a resumed session makes before any other. */
  #reviewer(unused?: Verdict): Reviewer {
    const matching = (verdict: Verdict | undefined, id: string, name: string) =>
      verdict?.call.id === id && verdict.call.name === name ? verdict : undefined;
    let answering: Verdict | undefined;
    return {
      hold: async (event) => {
        // A verdict that the app's own rules keep from being used must not answer a later call.
        [answering, unused] = [matching(unused, event.tool_use_id, event.tool_name), undefined];
        this.state.held = undefined;
        if (answering || !(await this.#tools.needsReview(event.tool_name, event.tool_input))) return "ask";
        // Deferring would end a subagent, and lose its call.
        return event.agent_id ? "deny" : "defer";
      },
      decide: async ({ id, name, args }, { isRewritten }) => {
        const verdict = matching(answering, id, name);
        answering = undefined;
        if (verdict?.args && isRewritten) {
          throw new StalePauseError(`canUseTool rewrote ${name} after its review. Use a hook.`);
        }
        if (!verdict && (await this.#tools.needsReview(name, args))) {
          throw new StalePauseError(`${name} was rewritten to need a review, too late to pause for it.`);
        }
        return verdict;
      },
    };
  }
}

function resuming(id?: string, options: Options = {}): Options {
  if (!id) return options;
  // Claude Code finds a deferred call's in-process server only if its command line names that.
  const servers = Object.entries(options.mcpServers ?? {})
    .filter(([, config]) => config.type === "sdk")
    .map(([name, config]) => [name, { ...config, name, instance: undefined }] as const);
  const flag = `mcp-config=${JSON.stringify({ mcpServers: Object.fromEntries(servers) })}`;
  const extraArgs = servers.length > 0 ? { ...options.extraArgs, [flag]: null } : options.extraArgs;
  const unset = { sessionId: undefined, resumeSessionAt: undefined, resumeDropsTurn: undefined };
  return { ...options, ...unset, extraArgs, resume: id, continue: false, forkSession: false };
}
