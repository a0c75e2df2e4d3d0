// Ties reviewed actions to the tool calls that they are about, and lets each approved one start once.
import { argsDigest } from "../digest.js";
import { ApprovaldError } from "../errors.js";
import { show } from "../framework-values.js";
import { resultOf } from "../tool-result.js";
import type { Result } from "../tool-result.js";
import type { Approval } from "../types.js";
import type { Message, Turn } from "./messages.js";
import { asObject } from "./tool-review.js";

/** What was decided about one call. It is plain JSON, so that it can be sent to a server. */
export interface Permit {
  approvalId: string;
  action: number;
  name: string;
  /** Digests of the arguments that were shown, and of those that may run, if any may. */
  shown: string;
  approved?: string;
  /** The call starts only after the decision, so one with other arguments is refused. */
  isBinding: boolean;
  /** LangChain parses an edit, as by trimming a string, before the tool gets it, so the digest may differ. */
  isReparsed?: boolean;
  /** Where to look for the call: within this task, or else in this turn. */
  taskId?: string;
  turn?: string;
  callId?: string;
  /** The namespace of the graph in which the call was found. */
  graph?: string;
  isSpent?: boolean;
}

/** LangGraph's default retry policy gives up at a message that begins with "Cancel". */
export function refusal(why: string, cause?: unknown): ApprovaldError {
  return new ApprovaldError(`Cancelled: ${why}`, { cause });
}

export function digestOf(args: unknown): string {
  return argsDigest(show(asObject(args)));
}

export function permitsOf(approval: Approval, place: Partial<Permit> & { isBinding: boolean }): Permit[] {
  return approval.action_requests.flatMap(({ name, args, kind = "tool", tool_call_id }, action) => {
    const decision = approval.status === "decided" ? approval.decisions[action] : undefined;
    const approved = decision?.type === "approve" ? args : decision?.edited_action?.args;
    if (kind !== "tool" || (!approved && !place.isBinding)) return [];
    return {
      ...place,
      approvalId: approval.id,
      action,
      name,
      shown: digestOf(args),
      approved: approved && digestOf(approved),
      isReparsed: place.isReparsed && decision?.type === "edit",
      callId: tool_call_id,
      isSpent: ["succeeded", "failed"].includes(approval.outcomes?.[action]?.status ?? ""),
    };
  });
}

export class Permits {
  constructor(
    public all: Permit[] = [],
    readonly report: (permit: Permit, result: Result) => void = () => {},
  ) {}

  /** Whether a fresh answer has yet to find its call, in this task or in one around it. */
  areAwaitedIn(task: string): boolean {
    return this.all.some(({ graph, taskId }) => graph === undefined && taskId && task.includes(taskId));
  }

  /** A protected graph has given calls of this turn new ids, which a client learns only from the reviewed turn. */
  findAgain(graph: string, task: string, turn: Turn): void {
    for (const permit of this.all.filter((one) => one.graph === graph && one.turn === turn.id)) {
      Object.assign(permit, { graph: undefined, taskId: undefined, callId: undefined });
    }
    this.enter(graph, task, turn);
  }

  /** A task begins with this turn as its input. Returns whether a fresh answer has found its call there. */
  enter(graph: string, task: string, turn: Turn): boolean {
    if (turn.id) this.all = this.all.filter((permit) => permit.graph !== graph || permit.turn === turn.id);
    const taken = this.all.filter((permit) => permit.graph === graph && turn.id).map((permit) => permit.callId);
    const free = turn.calls.filter(({ id }) => id && !taken.includes(id));
    let isAnswered = false;
    for (const permit of this.all) {
      const isHere = permit.taskId ? task.includes(permit.taskId) : turn.id && permit.turn === turn.id;
      if (permit.graph !== undefined || !isHere) continue;
      const find = (digest?: string) =>
        free.findIndex(
          ({ id, name, args }) => name === permit.name && id === (permit.callId ?? id) && digestOf(args) === digest,
        );
      // The middleware writes an edit into the turn, and a server may send the turn only after that.
      const digests = permit.taskId ? [permit.shown, permit.approved] : [permit.approved ?? permit.shown];
      const at = digests.map(find).find((index) => index >= 0) ?? -1;
      if (at < 0) continue;
      Object.assign(permit, { graph, turn: turn.id, callId: free.splice(at, 1)[0]!.id });
      isAnswered ||= Boolean(permit.taskId) && permit.isBinding;
    }
    return isAnswered;
  }

  /**
   * Spends the call's permit, and throws if it was reviewed and has none. A tool hands its call's id
   * on to the tools that it calls itself, so `isInside` says that one with this id is running.
   */
  spend(graph: string, callId: string, args: unknown, isInside: boolean): Permit | undefined {
    const found = this.#about(graph, callId);
    if (found.length === 0) return undefined;
    const digest = digestOf(args);
    const left = found.filter(({ approved, isSpent }) => approved && !isSpent);
    const permit =
      left.find(({ approved }) => approved === digest) ??
      (found.length === 1 ? left.find(({ isBinding, isReparsed }) => !isBinding || isReparsed) : undefined);
    if (permit) return Object.assign(permit, { isSpent: true });
    if (isInside && !found.some(({ shown, approved }) => digest === shown || digest === approved)) return undefined;
    const [{ name, isSpent }] = found as [Permit];
    throw refusal(
      isSpent ? `${name} has already run once under its approval.` : `${name} was not approved with these arguments.`,
    );
  }

  /**
   * A reply to a call that was not seen to start. With `mayHaveRun`, an error counts as the tool's own.
   * Returns whether it has spent a permit.
   */
  answer(graph: string, reply: Message, mayHaveRun: boolean): boolean {
    const [permit, ...others] = this.#about(graph, reply.tool_call_id);
    if (!permit?.approved || permit.isSpent || others.length > 0) return false;
    permit.isSpent = true;
    if (reply.status === "success" || (reply.status === "error" && (mayHaveRun || !permit.isBinding))) {
      this.report(permit, resultOf(reply));
    }
    return true;
  }

  /** Whether an approved call is still to start, or to go on after a pause of its own. */
  get areAnyLeft(): boolean {
    // A fresh answer whose call was never found may have run unseen.
    const isInPlay = ({ graph, taskId, isBinding }: Permit) => graph !== undefined || (isBinding && taskId);
    return this.all.some((permit) => isInPlay(permit) && permit.approved && !permit.isSpent);
  }

  #about(graph: string, callId?: string): Permit[] {
    return this.all.filter((permit) => permit.graph === graph && permit.callId === callId);
  }
}
