// Follows one invocation of a graph. A retry would use an answer a second time, so it is refused.
import { ApprovaldError, messageOf } from "../errors.js";
import type { Result } from "../tool-result.js";
import type { Interrupt } from "./graph.js";
import { messagesIn, repliesIn, sharesIds, turnIn } from "./messages.js";
import { refusal } from "./permits.js";
import type { Permit, Permits } from "./permits.js";

/** What a claim has let go: reviewed calls, the nodes at a breakpoint, or nodes that asked something else. */
export type Released = "calls" | "nodes" | "questions";

export interface TaskStart {
  /** Its namespace, such as `tools:ID|model_request:ID`. */
  task: string;
  step: number;
  input: unknown;
  agent?: string;
  /** It is known not to be the first node of a graph that starts afresh. */
  isResumed: boolean;
}

/** What a checkpoint does not tell about an interrupt. */
export interface Sighting {
  /** The innermost node that raised it. */
  node: string;
  isNested: boolean;
  subagent?: string;
  turn?: string;
  hasSharedIds?: boolean;
  /** By name, the tools' schemas as the model was given them. */
  offered?: Map<string, unknown>;
}

export interface ToolRun {
  task: string;
  callId: string;
  permit?: Permit;
}

export function graphOf(task: string): string {
  return task.slice(0, Math.max(task.lastIndexOf("|"), 0));
}

export function nodeOf(task: string): string {
  return task.split("|").at(-1)!.split(":")[0]!;
}

function encloses(outer: string, task: string): boolean {
  return task.startsWith(`${outer}|`);
}

export class Watch {
  readonly sightings = new Map<string, Sighting>();
  /** By graph. */
  readonly offered = new Map<string, Map<string, unknown>>();
  /** By graph, the step at which it resumed. It is NaN for one that started afresh. */
  readonly #firstSteps = new Map<string, number>();
  readonly #tasks = new Map<string, { turn?: string; hasSharedIds: boolean; agent?: string }>();
  readonly #startedCalls = new Set<string>();
  readonly #running = new Set<ToolRun>();
  /** Tasks that got an answer or ran an approved call, until their graph is past that step. */
  readonly #approved = new Map<string, { step: number; isAnswered: boolean }>();
  /** Tasks that come straight after a question, and so may be the act that it was about. */
  readonly #followers = new Set<string>();
  /** How the tasks that got an answer have ended, if they have. */
  readonly #results = new Map<string, Result | undefined>();
  readonly #steps = new Map<string, number>();
  #lastError: unknown;

  constructor(
    readonly permits: Permits,
    readonly released?: Released,
  ) {}

  /** After a failure: whether the graph can go on from its checkpoint and repeat nothing that was approved. */
  get canCarryOn(): boolean {
    const isClear = this.#approved.size + this.#followers.size === 0 && !this.permits.areAnyLeft;
    return isClear && this.#lastError !== undefined;
  }

  taskStarted({ task, step, input, agent, isResumed }: TaskStart): void {
    const mayHaveActed = this.#approved.has(task) || this.#followers.has(task) || this.#holdsApproved(task);
    if (this.#tasks.has(task) && mayHaveActed) throw this.#noRetry();
    const [graph, turn] = [graphOf(task), turnIn(input)];
    this.#tasks.set(task, { turn: turn?.id, hasSharedIds: sharesIds(turn), agent });
    this.#steps.set(graph, step);
    const hasFoundCall = turn !== undefined && this.permits.enter(graph, task, turn);

    for (const [earlier, approved] of this.#approved) {
      if (graphOf(earlier) === graph && approved.step < step) this.#leave(earlier);
    }
    if (!this.#firstSteps.has(graph)) this.#firstSteps.set(graph, !graph || isResumed || hasFoundCall ? step : NaN);
    const first = this.#firstSteps.get(graph)!;
    if (!this.released) return;
    if (step === first) {
      // The answer is for the innermost graph that was paused, and not for the tasks around it.
      for (const [outer, approved] of this.#approved) {
        if (encloses(outer, task) && approved.isAnswered) this.#approved.delete(outer);
      }
      this.#approved.set(task, { step, isAnswered: true });
      this.#results.set(task, undefined);
    } else if (this.released === "questions" && step === first + 1 && messagesIn(input).at(-1)?.type !== "tool") {
      this.#followers.add(task);
    }
  }

  taskEnded(task: string, output: unknown, isRemote = false): void {
    this.#followers.delete(task);
    if (this.#results.has(task)) this.#results.set(task, { status: "succeeded" });
    for (const inner of this.#approved.keys()) if (encloses(task, inner)) this.#approved.delete(inner);
    for (const reply of repliesIn(output)) this.permits.answer(graphOf(task), reply, isRemote);
  }

  taskPaused(task: string, interrupts: Interrupt[]): void {
    const { agent, ...about } = this.#tasks.get(task) ?? {};
    const outermost = this.#tasks.get(task.split("|")[0]!);
    const subagent = agent === outermost?.agent ? undefined : agent;
    const graph = graphOf(task);
    const offered = this.offered.get(graph);
    const sighting = { ...about, node: nodeOf(task), isNested: graph !== "", subagent, offered };
    // The tasks around it pass the same interrupt on.
    for (const { id } of interrupts) if (id && !this.sightings.has(id)) this.sightings.set(id, sighting);
  }

  taskFailed(task: string | undefined, error: unknown): void {
    if (task && this.#results.has(task)) this.#results.set(task, { status: "failed", detail: messageOf(error) });
    // A refusal is no news, and would bury the error that led to it.
    if (!(error instanceof ApprovaldError)) this.#lastError = error;
  }

  /** What came of a node that a breakpoint let go. It may have been sent several inputs. */
  resultOf(node: string): Result | undefined {
    const results = [...this.#results].filter(([task]) => nodeOf(task) === node).map(([, result]) => result);
    return results.find((result) => result?.status === "failed") ?? (results.every(Boolean) ? results[0] : undefined);
  }

  modelFailed(task: string): void {
    for (const one of this.#followers) if (one === task || encloses(one, task)) this.#followers.delete(one);
  }

  /** Throws if the call must not run. */
  toolStarted(task: string, callId: string, args: unknown): ToolRun {
    const graph = graphOf(task);
    const isInside = [...this.#running].some((run) => run.task === task && run.callId === callId);
    const key = JSON.stringify([task, callId, args]);
    const permit = this.permits.spend(graph, callId, args, isInside);
    const isGuarded = this.#approved.get(task)?.isAnswered || this.#holdsApproved(task);
    if (!permit && !isInside && isGuarded && this.#startedCalls.has(key)) throw this.#noRetry();
    this.#startedCalls.add(key);
    if (permit && !this.#approved.has(task)) {
      this.#approved.set(task, { step: this.#steps.get(graph) ?? 0, isAnswered: false });
    }
    const run = { task, callId, permit };
    this.#running.add(run);
    return run;
  }

  /** There is no result if the tool was abandoned, and may still be running. */
  toolEnded(run: ToolRun, result?: Result): void {
    this.#running.delete(run);
    if (run.permit && result) this.permits.report(run.permit, result);
  }

  /** A task that was sent this one call has thrown, on a server that does not tell when a tool starts. */
  callFailed(task: string, callId: string | undefined, content: string): void {
    const graph = graphOf(task);
    if (this.permits.answer(graph, { tool_call_id: callId, status: "error", content }, true)) {
      this.#approved.set(task, { step: this.#steps.get(graph) ?? 0, isAnswered: false });
    }
  }

  /** LangGraph enters the tool again when it resumes, which is still the same run. */
  toolPaused(run: ToolRun): void {
    this.#running.delete(run);
    if (run.permit) run.permit.isSpent = false;
  }

  #holdsApproved(outer: string): boolean {
    return [...this.#approved.keys()].some((task) => encloses(outer, task));
  }

  #leave(task: string): void {
    for (const one of this.#approved.keys()) if (one === task || encloses(task, one)) this.#approved.delete(one);
  }

  #noRetry(): Error {
    const cause = this.#lastError;
    const why = cause === undefined ? "" : ` It failed with: ${messageOf(cause)}`;
    return refusal(`a retry would repeat a step that was approved once.${why}`, cause);
  }
}
