// Decides whether a call begins a new turn, or picks up where an earlier process stopped.
import { argsDigest } from "../digest.js";
import { ThreadPausedError, UnfinishedRunError } from "../errors.js";
import { show } from "../framework-values.js";
import { withdraw } from "../settle.js";
import type { Approval } from "../types.js";
import type { Step } from "./execution.js";
import type { Pause } from "./pauses.js";
import { runRecordOf } from "./request.js";
import type { ThreadRun } from "./thread.js";

/** Returns the first step, or nothing if the thread's present pause is to be picked up. */
export async function open(run: ThreadRun, input: unknown): Promise<Step | undefined> {
  const inputDigest = input == null ? undefined : digestOf(input);
  run.inputDigest = inputDigest;
  const pauses = await run.pauses();
  if (pauses.length === 0) return { input: input ?? null };

  const approvals = await run.approvalsOf(pauses);
  const history = await run.history();
  const earlierDigest = runRecordOf(approvals.find(Boolean) ?? history.at(-1))?.input;
  if (input != null && (inputDigest === undefined || inputDigest !== earlierDigest)) {
    await makeWayForInput(run, input, pauses, approvals);
    return { input };
  }
  run.inputDigest = earlierDigest;
  const next = await run.carryOn(pauses);
  if (next) return next;

  // A process that died inside an approved tool leaves a thread that looks like one at a breakpoint.
  const isCutOff = pauses.some((pause, at) => pause.kind === "breakpoint" && !pause.isDeclared && !approvals[at]);
  const unsettled = history.findLast(mayHaveRunUnrecorded);
  if (isCutOff && unsettled && !run.options.askAgain) {
    throw new UnfinishedRunError(
      `A run was cut off after it claimed ${unsettled.id}, so going on could run a tool twice. To have that reviewed, pass askAgain.`,
    );
  }
  return undefined;
}

function digestOf(input: unknown): string | undefined {
  try {
    return argsDigest(show(input));
  } catch {
    return undefined; // The graph may well take it. It only cannot be recognised again.
  }
}

function mayHaveRunUnrecorded(approval: Approval): boolean {
  const isAnsweredQuestion = approval.action_requests.some((action) => action.kind === "question");
  return Boolean(approval.claimed_at) && (approval.execution === "unknown" || isAnsweredQuestion);
}

async function makeWayForInput(
  run: ThreadRun,
  input: unknown,
  pauses: Pause[],
  approvals: (Approval | undefined)[],
): Promise<void> {
  if ((input as { lg_name?: string }).lg_name === "Command") {
    throw new ThreadPausedError("A Command would continue the paused thread with no approval. Pass null as the input.");
  }
  const isUnderReview = (pause: Pause, at: number) => {
    const approval = approvals[at];
    return approval
      ? approval.next !== "stop"
      : pause.kind === "interrupt" || (pause.isDeclared && pause.next.length > 0);
  };
  if (pauses.some(isUnderReview) && !run.options.abandonPause) {
    throw new ThreadPausedError(
      `The thread ${run.threadId} is paused. Pass null as the input to pick that up, or abandonPause to discard it.`,
    );
  }
  const pending = approvals.filter((approval): approval is Approval => approval?.status === "pending");
  await withdraw(run.client, pending, "The agent was given a new input.");
}
