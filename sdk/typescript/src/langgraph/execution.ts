// Runs the graph from one pause to the next, under a watch, and reports what the approved calls did.
import type { Client } from "../client.js";
import { reportOrWarn } from "../settle.js";
import type { Result } from "../tool-result.js";
import type { Approval, Claim } from "../types.js";
import { withWatch } from "./callbacks.js";
import { leaveNote } from "./carry-on.js";
import type { Answered } from "./continuation.js";
import type { GraphConfig, Pregel } from "./graph.js";
import { readPauses } from "./pauses.js";
import type { Breakpoint, Pause } from "./pauses.js";
import { Permits, digestOf, permitsOf } from "./permits.js";
import { runRecordOf } from "./request.js";
import { ServerGraph } from "./server.js";
import { isFromMiddleware, isPerCall } from "./tool-review.js";
import { Watch } from "./watch.js";
import type { Released, Sighting } from "./watch.js";

/** The input that continues the graph, and any error to throw once the claimed answers are used. */
export interface Step {
  input: unknown;
  held?: Answered<Claim>[];
  answers?: Record<string, unknown>;
  /** It goes on after a failure, with no claim of its own. */
  isCarryingOn?: boolean;
  lateError?: unknown;
}

/** Whether the middleware raised it, in this graph or in a subagent's. */
function isReview({ pause, approval }: Answered): boolean {
  return isFromMiddleware(pause) || runRecordOf(approval)?.middleware === true;
}

export class Execution {
  readonly sightings = new Map<string, Sighting>();
  readonly #claims = new Map<string, Claim>();
  readonly #askedBefore = new Set<string>();
  readonly #reports: Promise<void>[] = [];
  readonly #permits = new Permits([], (permit, result) => this.#report(permit.approvalId, permit.action, result));

  constructor(
    readonly graph: Pregel,
    readonly config: GraphConfig,
    readonly client: Client,
  ) {}

  hasClaimed(approval: Approval): boolean {
    return this.#claims.has(approval.id);
  }

  /** The calls of a batch that another process claimed may be still to run, or be come to a second time. */
  recall(history: Approval[]): void {
    for (const approval of history.filter((one) => one.claimed_at)) {
      const { turn, middleware } = runRecordOf(approval) ?? {};
      this.#askedBefore.add(callKey(approval));
      const isKnown = this.hasClaimed(approval) || this.#permits.all.some((one) => one.approvalId === approval.id);
      if (turn && middleware && !isKnown) this.#permits.all.push(...permitsOf(approval, { turn, isBinding: true }));
    }
  }

  /** Yields the graph's chunks if it streams, and otherwise returns its result. */
  async *take(step: Step, isStreaming: boolean): AsyncGenerator<unknown, unknown> {
    const { graph, config } = this;
    for (const answered of step.held ?? []) this.#admit(answered);
    const watch = new Watch(this.#permits, releasedBy(step.held));
    try {
      if (graph instanceof ServerGraph) return await graph.invoke(step.input, config, watch);
      if (!isStreaming) return await graph.invoke(step.input, withWatch(config, watch));
      yield* await graph.stream(step.input, withWatch(config, watch));
      return undefined;
    } catch (error) {
      // The graph's own error says more than one from the note, without which the next run only asks.
      if ((step.held || step.isCarryingOn) && watch.canCarryOn) await this.#leaveNote().catch(() => {});
      throw error;
    } finally {
      for (const [id, sighting] of watch.sightings) this.sightings.set(id, sighting);
      for (const { pause, approval } of step.held ?? []) {
        const result = isBefore(pause) && watch.resultOf(pause.node);
        if (result) this.#report(approval.id, 0, result);
      }
      await Promise.all(this.#reports.splice(0));
    }
  }

  #admit(answered: Answered<Claim>): void {
    const { pause, approval: claim } = answered;
    this.#claims.set(claim.id, claim);
    if (pause.kind !== "interrupt") return;
    // A task that asks about a call again replays its earlier answers first, so there only the exact arguments will do.
    const isReparsed = isPerCall(pause) && !this.#askedBefore.has(callKey(claim));
    const place = { taskId: pause.task.id, isBinding: isReview(answered), isReparsed };
    this.#permits.all.push(...permitsOf(claim, place));
  }

  /** Only the holder of a claim may report on it. */
  #report(approvalId: string, action: number, result: Result): void {
    const claim = this.#claims.get(approvalId);
    if (claim) this.#reports.push(reportOrWarn(this.client, claim, [{ action, ...result }]));
  }

  async #leaveNote(): Promise<void> {
    const config = { ...this.config, signal: undefined };
    await leaveNote(this.graph, config, await readPauses(this.graph, config));
  }
}

function callKey({ action_requests: [action] }: Approval): string {
  return `${action?.tool_call_id} ${digestOf(action?.args)}`;
}

function isBefore(pause: Pause): pause is Breakpoint {
  return pause.kind === "breakpoint" && pause.stage === "before";
}

function releasedBy(held: Answered[] = []): Released | undefined {
  if (held.some((one) => one.pause.kind === "interrupt" && !isReview(one))) return "questions";
  if (held.some(({ pause }) => isBefore(pause))) return "nodes";
  return held.some(isReview) ? "calls" : undefined;
}
