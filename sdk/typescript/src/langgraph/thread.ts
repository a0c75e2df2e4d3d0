// One process's work on one thread: ask for its pauses, claim their answers, and report.
import { Client } from "../client.js";
import { within } from "../deadline.js";
import { StalePauseError, UnfinishedRunError } from "../errors.js";
import { claimUnlessWithheld, withdraw } from "../settle.js";
import type { Approval, Claim } from "../types.js";
import { whyStopped } from "../verdict.js";
import { takeNote } from "./carry-on.js";
import { inputFor, planContinuation } from "./continuation.js";
import type { Answered } from "./continuation.js";
import { Execution } from "./execution.js";
import type { Step } from "./execution.js";
import type { Graph, GraphConfig, GraphOptions, Pregel } from "./graph.js";
import { hasInnerGraph, keepsAnswers, readPauses } from "./pauses.js";
import type { Pause } from "./pauses.js";
import { checkRoutes, isFor, requestFor } from "./request.js";
import type { Asker } from "./request.js";
import { markSilentTasks } from "./silent-tasks.js";
import { checkEdit, isBatch } from "./tool-review.js";

const LATER_CLAIM_TIMEOUT_MS = 60_000;

export class ThreadRun implements Asker {
  readonly graph: Pregel;
  readonly threadId: string;
  readonly config: GraphConfig;
  readonly client: Client;
  readonly signal?: AbortSignal;
  readonly execution: Execution;
  inputDigest?: string;

  constructor(
    graph: Graph,
    config: GraphConfig,
    readonly options: GraphOptions,
  ) {
    const { thread_id, checkpoint_id } = config.configurable ?? {};
    if (typeof thread_id !== "string" || !thread_id) throw new TypeError("Set configurable.thread_id to a string.");
    if (checkpoint_id)
      throw new TypeError("Leave out checkpoint_id: a replay would run approved tools again, unasked.");
    const signals = [config.signal, options.signal].filter((signal) => signal !== undefined);
    this.signal = signals.length > 1 ? AbortSignal.any(signals) : signals[0];
    this.graph = graph as unknown as Pregel;
    this.threadId = thread_id;
    this.config = { ...config, ...(this.signal && { signal: this.signal }) };
    this.client = options.client ?? new Client();
    this.execution = new Execution(this.graph, this.config, this.client);
    checkRoutes(this);
  }

  async pauses(): Promise<Pause[]> {
    const pauses = await readPauses(this.graph, this.config);
    // Going on from a breakpoint after the last node leaves the checkpoint as it was.
    const isAtEnd = pauses.every((pause) => pause.kind === "breakpoint" && pause.next.length === 0);
    return isAtEnd && (await this.approvalsOf(pauses)).every((approval) => approval?.claimed_at) ? [] : pauses;
  }

  async approvalsOf(pauses: Pause[]): Promise<(Approval | undefined)[]> {
    return Promise.all(pauses.map((pause) => this.client.current(this.threadId, pause.id, { signal: this.signal })));
  }

  /** The thread's approvals, oldest first. */
  async history(): Promise<Approval[]> {
    const [history, filter] = [[] as Approval[], { thread_id: this.threadId, limit: 200 }];
    for await (const approval of this.client.list(filter, { signal: this.signal })) history.push(approval);
    return history;
  }

  /** The step that goes on after a failure, if the run that failed has left word that this is safe. */
  async carryOn(pauses: Pause[]): Promise<Step | undefined> {
    return (await takeNote(this.graph, this.config, pauses)) ? { input: null, isCarryingOn: true } : undefined;
  }

  /** Asks for all at once. With `keepExisting`, an approval for the same content is not posted again. */
  async ask(pauses: Pause[], keepExisting = false): Promise<Answered[]> {
    const existing = await this.approvalsOf(pauses);
    for (const [at, pause] of pauses.entries()) await this.#refuseIfCutOff(pause, existing[at]);
    const open = existing.map((one, at) => (one && !one.claimed_at && isFor(one, pauses[at]!) ? one : undefined));
    const requests = await Promise.all(
      pauses.map((pause, at) => requestFor(pause, this, this.execution.sightings.get(pause.id), open[at])),
    );
    return Promise.all(
      pauses.map(async (pause, at) => {
        if (keepExisting && open[at]) return { pause, approval: open[at] };
        const approval = await this.client.create(requests[at]!, { signal: this.signal });
        this.options.onApproval?.(approval);
        return { pause, approval };
      }),
    );
  }

  async #refuseIfCutOff(pause: Pause, approval?: Approval): Promise<void> {
    if (!approval?.claimed_at || this.execution.hasClaimed(approval)) return;
    const what = `Another run claimed ${approval.id}, and the thread has not got past that pause.`;
    // An inner graph's checkpoint or a saved answer would run the tool, whatever the new answer is.
    if (
      pause.kind === "interrupt" &&
      ((await keepsAnswers(this.graph, pause)) || (await hasInnerGraph(this.graph, this.threadId, pause)))
    ) {
      throw new UnfinishedRunError(`${what} Its tool may have run. Start the thread again with a new input.`);
    }
    if (!this.options.askAgain)
      throw new UnfinishedRunError(`${what} Its tool may have run. If it should run now, pass askAgain.`);
  }

  /** Waits until every answer is there, and only then claims any. */
  async waitAndClaim(asked: Answered[]): Promise<Step> {
    return within({ signal: this.signal, timeoutMs: this.options.timeoutMs }, async (signal) => {
      try {
        for (;;) {
          await Promise.all(
            asked.map(async ({ approval }) => {
              const closed = await this.client.wait(approval, { signal });
              if (closed.next !== "resume") throw whyStopped(closed);
            }),
          );
          const step = await this.claimIfReady(await this.reread(asked, signal), signal);
          if (step) return step;
        }
      } catch (error) {
        // By default the pause outlives this call, and the next one picks it up.
        const approvals = asked.map(({ approval }) => approval);
        if (signal.aborted && this.options.withdraw)
          await withdraw(this.client, approvals, "The agent stopped waiting.");
        throw error;
      }
    });
  }

  /** An early answer may have been frozen or revoked while a later one was awaited. */
  async reread(asked: Answered[], signal = this.signal): Promise<Answered[]> {
    const options = { signal, retryForMs: Infinity };
    return Promise.all(
      asked.map(async ({ pause, approval }) => ({ pause, approval: await this.client.get(approval, options) })),
    );
  }

  /** Returns nothing, and has spent nothing, if an answer is not there to be claimed. */
  async claimIfReady(asked: Answered[], signal = this.signal): Promise<Step | undefined> {
    if (!asked.every(({ approval }) => approval.next === "resume")) return undefined;
    const paused = await readPauses(this.graph, this.config);
    if (paused.length !== asked.length || !paused.every((pause, at) => isFor(asked[at]!.approval, pause))) {
      throw new StalePauseError(`The thread ${this.threadId} has changed since it was reviewed. Nothing was resumed.`);
    }
    planContinuation(this.graph, asked);
    for (const { pause, approval } of asked) await checkEdit(this.graph, pause, approval);
    // A batch opens its turn, so no earlier approval bears on it.
    if (!asked.every(({ pause }) => isBatch(pause))) this.execution.recall(await this.history());
    const { held, lateError } = await this.#claimInOrder(asked, signal);
    // Any input continues past a breakpoint, so none may be left unanswered.
    if (held.length === 0 || asked[held.length]?.pause.kind === "breakpoint") {
      if (lateError) throw lateError as Error;
      return undefined;
    }
    const plan = planContinuation(this.graph, held);
    return { input: await inputFor(this.graph, this.config, plan), held, answers: plan.resume, lateError };
  }

  /**
   * Rivals claim in the same order, so the loser fails on the first and holds nothing. If a later
   * claim fails, the answers already spent are still used, and the rest stay paused.
   */
  async #claimInOrder(
    asked: Answered[],
    signal?: AbortSignal,
  ): Promise<{ held: Answered<Claim>[]; lateError?: unknown }> {
    const held: Answered<Claim>[] = [];
    for (const { pause, approval } of asked) {
      const limits = held.length === 0 ? { signal } : { signal: this.signal, timeoutMs: LATER_CLAIM_TIMEOUT_MS };
      try {
        const claim = await within(limits, (limited) => claimUnlessWithheld(this.client, approval, limited));
        if (!claim) break;
        held.push({ pause, approval: claim });
      } catch (lateError) {
        this.signal?.throwIfAborted();
        return { held, lateError };
      }
    }
    return { held };
  }

  /** Where the thread is once the graph has returned from a step. With no step, it must still be paused. */
  async pausesAfter(step?: Step): Promise<Pause[]> {
    const taskIds = step?.held?.flatMap(({ pause }) => (pause.kind === "interrupt" ? pause.task.id : []));
    if (step?.answers) await markSilentTasks(this.graph, this.config, step.answers, taskIds);
    if (step?.lateError) throw step.lateError as Error;
    const pauses = await this.pauses();
    if (!step && pauses.length === 0)
      throw new StalePauseError(`Another process has just continued the thread ${this.threadId}.`);
    return pauses;
  }
}
