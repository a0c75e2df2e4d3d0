// Runs a graph as far as it can go without waiting, so that the process may exit in between.
import { Client } from "../client.js";
import { ClaimLostError, FrozenError, UnfinishedRunError } from "../errors.js";
import { withoutUndefined } from "../json.js";
import { approvalOf, inheritedOptions, stoppedAt } from "../progress.js";
import type { About, Ignored, Progress } from "../progress.js";
import type { Approval } from "../types.js";
import { readNote } from "./carry-on.js";
import { announcements, checkStreams, resultOfAll } from "./chunks.js";
import type { Step } from "./execution.js";
import type { Graph, GraphConfig, GraphOptions, StreamingGraph } from "./graph.js";
import { open } from "./opening.js";
import type { Pause } from "./pauses.js";
import { isFor, runRecordOf } from "./request.js";
import { ThreadRun } from "./thread.js";

export interface ResumeOptions extends GraphOptions {
  /** The rest of the graph's config. The thread is the approval's. */
  config?: GraphConfig;
}

/** Runs the graph until it ends or has to wait, and asks for every pause. */
export async function start<Result>(
  graph: Graph<Result>,
  input: unknown,
  config: GraphConfig,
  options: GraphOptions = {},
): Promise<Progress<Result>> {
  const thread = new ThreadRun(graph, config, options);
  return resultOfAll(advance<Result>(thread, await open(thread, input), { keepExisting: false, isStreaming: false }));
}

/** Continues the thread that a webhook is about, up to its next pause or its end. */
export function resume<Result>(
  graph: Graph<Result>,
  about: About,
  options: ResumeOptions = {},
): Promise<Progress<Result> | Ignored> {
  return resultOfAll(wake(graph, about, options, false));
}

/** Like `resume`, but it yields the graph's chunks, and then returns the progress. Its result is the state. */
export async function* streamResume<Chunk = unknown>(
  graph: StreamingGraph<Chunk>,
  about: About,
  options: ResumeOptions = {},
): AsyncGenerator<Chunk, Progress<unknown> | Ignored> {
  checkStreams(graph);
  return yield* wake(graph, about, options, true) as AsyncGenerator<Chunk, Progress<unknown> | Ignored>;
}

async function* wake<Result>(
  graph: Graph<Result>,
  about: About,
  options: ResumeOptions,
  isStreaming: boolean,
): AsyncGenerator<unknown, Progress<Result> | Ignored> {
  const client = options.client ?? new Client();
  const approval = await approvalOf(client, about, options.signal);
  const record = runRecordOf(approval);
  if (!approval || !record) return { status: "ignored", reason: "It is not about a graph of this agent." };
  if (approval.superseded_by) return { status: "ignored", reason: "A newer approval has taken its place." };

  const config = {
    // Without these, breakpoints that were set for the first call alone would be skipped.
    ...withoutUndefined({ interruptBefore: record.interrupt_before, interruptAfter: record.interrupt_after }),
    ...options.config,
    configurable: { ...options.config?.configurable, thread_id: approval.thread_id },
  };
  const own = { ...inheritedOptions(approval), ...withoutUndefined(options), client, askAgain: false };
  const thread = new ThreadRun(graph, config, own);
  thread.inputDigest = record.input;
  const pauses = await thread.pauses();
  const hasWork = approval.claimed_at
    ? await isStranded(thread, approval, pauses)
    : pauses.some((pause) => isFor(approval, pause));
  if (!hasWork) return { status: "ignored", reason: "The thread is no longer paused at what was reviewed." };

  const first = approval.claimed_at ? await thread.carryOn(pauses) : undefined;
  if (approval.claimed_at && !first) await prepareToAsk(thread, approval, pauses);
  const progress = yield* advance<Result>(thread, first, { keepExisting: true, isStreaming });
  if (progress.status === "waiting" && progress.approvals.every((one) => one.status !== "pending")) {
    throw new FrozenError(`A freeze holds back the thread ${thread.threadId}.`);
  }
  return progress;
}

/** Whether the run that claimed the answer has left the thread at a pause for which no other event will come. */
async function isStranded(thread: ThreadRun, spent: Approval, pauses: Pause[]): Promise<boolean> {
  if ((await thread.approvalsOf(pauses)).every((approval) => approval && !approval.claimed_at)) return false;
  return runRecordOf((await thread.history()).at(-1))?.input === runRecordOf(spent)?.input;
}

/** What failed may be the approved step itself, so it takes a new approval. What has not failed may be running. */
async function prepareToAsk(thread: ThreadRun, spent: Approval, pauses: Pause[]): Promise<void> {
  const hasFailed = pauses.some((pause) => pause.hasFailed);
  if (hasFailed && (await readNote(thread.graph, thread.config, pauses)) === "none") {
    // A rival that has taken the note may have left its checkpoint behind by now.
    const idsOf = (some: Pause[]) => some.map(({ id }) => id).join();
    if (idsOf(await thread.pauses()) !== idsOf(pauses)) throw new ClaimLostError(spent.id, "already_claimed");
    thread.options.askAgain = true;
  } else if (pauses.some((pause) => isFor(spent, pause))) {
    throw new ClaimLostError(spent.id, "already_claimed");
  } else if (hasFailed || pauses.some((pause) => pause.kind === "breakpoint" && !pause.isDeclared)) {
    throw new UnfinishedRunError(
      `The run that claimed ${spent.id} is still going, or was cut off. If it was, call start with null as the input.`,
    );
  }
}

async function* advance<Result>(
  thread: ThreadRun,
  first: Step | undefined,
  { keepExisting, isStreaming }: { keepExisting: boolean; isStreaming: boolean },
): AsyncGenerator<unknown, Progress<Result>> {
  const { threadId, graph, config } = thread;
  for (let step = first; ;) {
    const result = step && (yield* thread.execution.take(step, isStreaming));
    const pauses = await thread.pausesAfter(step);
    if (pauses.length === 0) {
      const final = isStreaming ? (await graph.getState(config)).values : result;
      return { status: "finished", threadId, result: final as Result };
    }

    let asked = await thread.ask(pauses, keepExisting);
    if (step) yield* announcements(asked, config);
    step = await thread.claimIfReady(asked);
    if (step) continue;
    asked = await thread.reread(asked);
    const approvals = asked.map(({ approval }) => approval);
    const stopped = approvals.find((approval) => approval.next === "stop");
    if (stopped) return stoppedAt(stopped);
    if (approvals.some((approval) => approval.next === "wait")) return { status: "waiting", threadId, approvals };
  }
}
