// Feeds a watch from the stream of a run on a server. From here it can see, but cannot stop anything.
import { ApprovaldError, messageOf } from "../errors.js";
import { resultOf } from "../tool-result.js";
import { argsIn } from "./callbacks.js";
import type { Interrupt } from "./graph.js";
import { turnIn } from "./messages.js";
import { MIDDLEWARE_NODE } from "./tool-review.js";
import type { ToolRun, Watch } from "./watch.js";

interface TaskEvent {
  id: string;
  name: string;
  input?: unknown;
  metadata?: { lc_agent_name?: string };
  result?: unknown;
  interrupts?: Interrupt[];
  error?: unknown;
}

interface ToolEvent {
  event: string;
  toolCallId?: string;
  name: string;
  input: string;
  output?: unknown;
  error?: unknown;
}

export class ServerEvents {
  /** Set if an approved call has run again. */
  breach?: ApprovaldError;
  readonly #watch: Watch;
  /** By graph. All tasks of a step are announced before any of them ends. */
  readonly #steps = new Map<string, { step: number; isOver: boolean }>();
  /** By graph and call id. */
  readonly #tasks = new Map<string, string>();
  /** By task, the id of the one call that a Python server has sent it. */
  readonly #sent = new Map<string, string | undefined>();
  readonly #runs = new Map<string, ToolRun[]>();
  readonly #refused = new Set<string>();

  constructor(watch: Watch) {
    this.#watch = watch;
  }

  /** An event is named like `tasks|tools:ID`. */
  take(name: string, data: unknown): void {
    const [mode, ...path] = name.split("|");
    if (mode === "tasks") this.#task(path, data as TaskEvent);
    if (mode === "tools") this.#tool(path.join("|"), data as ToolEvent);
    if (mode === "error") this.#watch.taskFailed(undefined, data);
  }

  #task(path: string[], event: TaskEvent): void {
    const [graph, task] = [path.join("|"), [...path, `${event.name}:${event.id}`].join("|")];
    const last = this.#steps.get(graph) ?? { step: 0, isOver: false };
    if ("result" in event) {
      this.#steps.set(graph, { ...last, isOver: true });
      if (event.interrupts?.length) this.#paused(task, event.interrupts);
      else if (event.error) this.#failed(task, event.error);
      else this.#ended(graph, task, event);
      return;
    }
    const step = last.step + Number(last.isOver);
    this.#steps.set(graph, { step, isOver: false });
    const { input, name, metadata } = event;
    const calls = turnIn(input)?.calls ?? [];
    for (const { id } of calls) this.#tasks.set(`${graph} ${id}`, task);
    if (Array.isArray(input) && calls.length === 1) this.#sent.set(task, calls[0]!.id);
    try {
      this.#watch.taskStarted({ task, step, input, agent: metadata?.lc_agent_name, isResumed: false });
    } catch {
      this.breach = new ApprovaldError(
        `The server began ${name} again on one approval. Unless its graph is exported with protect(), it ran twice.`,
      );
    }
  }

  #failed(task: string, error: { error?: string; message?: string }): void {
    this.#watch.taskFailed(task, error.message ?? error);
    // A tool that was cancelled may yet finish in its thread.
    if (this.#sent.has(task) && error.error !== "CancelledError") {
      this.#watch.callFailed(task, this.#sent.get(task), messageOf(error.error ?? error));
    }
  }

  #ended(graph: string, task: string, { name, result }: TaskEvent): void {
    const turn = name === MIDDLEWARE_NODE ? turnIn(result) : undefined;
    if (turn?.calls.some(({ id }) => !this.#tasks.has(`${graph} ${id}`))) {
      this.#watch.permits.findAgain(graph, task, turn);
    }
    this.#watch.taskEnded(task, result, true);
  }

  #paused(task: string, interrupts: Interrupt[]): void {
    this.#watch.taskPaused(task, interrupts);
    for (const run of [...this.#runs.values()].flat()) if (run.task === task) this.#watch.toolPaused(run);
  }

  #tool(graph: string, { event, toolCallId, name, input, output, error }: ToolEvent): void {
    const key = `${graph} ${toolCallId}`;
    const [task, runs] = [this.#tasks.get(key), this.#runs.get(key) ?? []];
    if (!task || !toolCallId) return;
    if (event === "on_tool_start") {
      try {
        this.#runs.set(key, [...runs, this.#watch.toolStarted(task, toolCallId, argsIn(input))]);
      } catch {
        // A protected graph refuses a repeat too, and then no end follows.
        if (this.#runs.has(key)) this.#refused.add(key);
      }
    } else if (event === "on_tool_end" || event === "on_tool_error") {
      const run = runs.pop();
      const detail = messageOf((error as Error | undefined)?.message ?? error);
      if (run) this.#watch.toolEnded(run, event === "on_tool_end" ? resultOf(output) : { status: "failed", detail });
      else if (this.#refused.has(key)) {
        this.breach = new ApprovaldError(
          `The server ran ${name} twice on one approval. Export its graph with protect().`,
        );
      }
    }
  }
}
