// Feeds a watch from LangChain's callbacks. What one of these throws stops the task or the tool before it starts.
import { getConfig, isGraphBubbleUp, isGraphInterrupt } from "@langchain/langgraph";
import { messageOf } from "../errors.js";
import { isPlainObject } from "../json.js";
import type { JsonObject } from "../json.js";
import { resultOf } from "../tool-result.js";
import type { GraphConfig } from "./graph.js";
import { renameUsedIds } from "./messages.js";
import { refusal } from "./permits.js";
import { MIDDLEWARE_NODE } from "./tool-review.js";
import { graphOf, nodeOf } from "./watch.js";
import type { ToolRun, Watch } from "./watch.js";

type Id = string;
export type Metadata =
  | { langgraph_checkpoint_ns?: string; langgraph_step?: number; lc_agent_name?: string; run_attempt?: number }
  | undefined;

interface Manager {
  copy(): Manager;
  addHandler(handler: object, inherit: boolean): void;
}

export function withWatch(config: GraphConfig, watch: Watch): GraphConfig {
  // Callbacks of its own would hide those of a runnable that this call is made from.
  const given = ((config as { callbacks?: unknown }).callbacks ?? getConfig()?.callbacks ?? []) as object[] | Manager;
  const handler = new WatchHandler(watch, config.signal);
  if (Array.isArray(given)) return { ...config, callbacks: [...given, handler] };
  const callbacks = given.copy();
  callbacks.addHandler(handler, true);
  return { ...config, callbacks };
}

export class WatchHandler {
  readonly name = "approvald";
  readonly raiseError = true;
  readonly awaitHandlers = true;
  readonly #tasks = new Map<Id, string>();
  readonly #models = new Map<Id, string>();
  readonly #tools = new Map<Id, ToolRun>();
  readonly #watch: Watch;
  readonly #signal?: AbortSignal;

  constructor(watch: Watch, signal?: AbortSignal) {
    this.#watch = watch;
    this.#signal = signal;
  }

  handleChainStart(_: unknown, input: unknown, id: Id, parent: Id, tags: string[] = [], metadata?: Metadata): void {
    const { langgraph_checkpoint_ns: task, langgraph_step: step = 0, lc_agent_name: agent } = metadata ?? {};
    if (!task) return;
    if (isTaskStart(tags)) {
      // Once it has its answer, the middleware writes this very message back. No update reaches a subagent's state.
      if (nodeOf(task) === MIDDLEWARE_NODE && this.#watch.permits.areAwaitedIn(task)) renameUsedIds(input);
      this.#watch.taskStarted({ task, step, input, agent, isResumed: nodeOf(task) !== "__start__" });
      this.#tasks.set(id, task);
    } else if (isPlainObject(input) && input.type === "tool_call" && this.#tasks.has(parent)) {
      // A runnable that was made a tool with `asTool`.
      this.#tools.set(id, this.#watch.toolStarted(task, String(input.id), input.args));
    }
  }

  handleChainEnd(output: unknown, id: Id): void {
    const task = this.#tasks.get(id);
    if (task) this.#watch.taskEnded(task, output);
    else this.handleToolEnd(output, id);
  }

  handleChainError(error: Error, id: Id): void {
    const task = this.#tasks.get(id);
    if (!task) this.handleToolError(error, id);
    else if (isGraphInterrupt(error)) this.#watch.taskPaused(task, error.interrupts);
    else if (!isGraphBubbleUp(error)) this.#watch.taskFailed(this.#isAbort(error) ? undefined : task, error);
  }

  handleChatModelStart(...[, , id, , extra, , metadata]: [0, 0, Id, Id, JsonObject?, 0?, Metadata?]): void {
    const task = metadata?.langgraph_checkpoint_ns;
    if (!task) return;
    this.#models.set(id, task);
    const offered = [extra?.invocation_params, extra?.options].flatMap((given) =>
      schemasIn((given as JsonObject | undefined)?.tools),
    );
    if (offered.length > 0) this.#watch.offered.set(graphOf(task), new Map(offered));
  }

  handleLLMError(_: Error, id: Id): void {
    const task = this.#models.get(id);
    if (task) this.#watch.modelFailed(task);
  }

  handleToolStart(...[, input, id, , , metadata, , callId]: [0, string, Id, Id, 0, Metadata, 0, string?]): void {
    if (this.#watch.released && this.#tasks.size === 0) {
      throw refusal("this LangGraph does not announce its tasks, so an approved call cannot be held to one run.");
    }
    const task = metadata?.langgraph_checkpoint_ns;
    if (task && callId) this.#tools.set(id, this.#watch.toolStarted(task, callId, argsIn(input)));
  }

  handleToolEnd(output: unknown, id: Id): void {
    const run = this.#tools.get(id);
    if (run) this.#watch.toolEnded(run, resultOf(output));
  }

  handleToolError(error: Error | undefined, id: Id): void {
    const run = this.#tools.get(id);
    if (!run) return;
    if (isGraphInterrupt(error)) this.#watch.toolPaused(run);
    // A tool hands control to a parent graph by throwing.
    else if (isGraphBubbleUp(error)) this.#watch.toolEnded(run, { status: "succeeded" });
    else if (this.#isAbort(error)) this.#watch.toolEnded(run);
    else this.#watch.toolEnded(run, { status: "failed", detail: messageOf(error) });
  }

  /** On an abort LangChain stops waiting for a function, which may yet succeed. */
  #isAbort(error?: Error): boolean {
    return Boolean(this.#signal?.aborted) || error?.name === "AbortError";
  }
}

/** What runs inside a task has its metadata too, but not this tag. */
export function isTaskStart(tags: string[]): boolean {
  return tags.some((tag) => tag.startsWith("graph:step:"));
}

/** Callbacks get the arguments as JSON text, unless they were text to begin with. */
export function argsIn(input: string): unknown {
  try {
    return JSON.parse(input);
  } catch {
    return input;
  }
}

/** Each provider nests a tool's name and schema in its own way. */
function schemasIn(tools: unknown): [string, unknown][] {
  if (Array.isArray(tools)) return tools.flatMap(schemasIn);
  if (typeof tools !== "object" || tools === null) return [];
  const { name, parameters, input_schema, schema, ...rest } = tools as Record<string, unknown>;
  const found = parameters ?? input_schema ?? schema;
  if (typeof name === "string" && found) return [[name, found]];
  return isPlainObject(tools) ? Object.values(rest).flatMap(schemasIn) : [];
}
