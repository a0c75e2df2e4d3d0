// Runs an agent to its end in this process, waiting at each pause.
import { randomUUID } from "node:crypto";
import type { AskOptions } from "./ask-options.js";
import { Client } from "./client.js";
import { askAndClaim, waitAndClaim } from "./settle.js";
import { isAbout, requestFor, verdictsOf } from "./tool-calls.js";
import type { ToolCall, Verdict } from "./tool-calls.js";
import type { Approval, Claim } from "./types.js";

/** What an adapter makes of one run of its framework's agent. */
export interface AgentRun<Result, Call extends ToolCall = ToolCall> {
  /** The calls that it is paused at. There are none before it begins, or after its end. */
  calls(): Promise<Call[]>;
  /** Carries out one verdict for each of those calls, and goes on to the next pause or the end. */
  advance(verdicts: Verdict<Call>[]): Promise<Result>;
}

export interface ReviewOptions extends AskOptions {
  /** The default is a new one for each run. */
  threadId?: string;
  /** Gets each approval once it has been asked for, before any wait. */
  onApproval?: (approval: Approval) => void;
}

export async function runToEnd<Result, Call extends ToolCall>(
  run: AgentRun<Result, Call>,
  options: ReviewOptions,
): Promise<Result> {
  const { client = new Client(), threadId = randomUUID() } = options;
  for (let calls = await run.calls(); ;) {
    const { verdicts } = await reviewCalls(calls, { ...options, client, threadId });
    const result = await advance(run, verdicts);
    calls = await run.calls();
    if (calls.length === 0) return result;
  }
}

/** It ends only once the outcomes have been sent, since the process may exit then. */
export async function advance<Result, Call extends ToolCall>(
  run: AgentRun<Result, Call>,
  verdicts: Verdict<Call>[],
): Promise<Result> {
  try {
    return await run.advance(verdicts);
  } finally {
    await Promise.all(verdicts.map((verdict) => verdict.reported()));
  }
}

/** Asks, waits and claims. `beforeClaim` may throw, to leave the answer unspent. */
export async function reviewCalls<Call extends ToolCall>(
  calls: Call[],
  options: ReviewOptions,
  beforeClaim?: () => void,
): Promise<{ verdicts: Verdict<Call>[]; claim?: Claim }> {
  const { client = new Client(), threadId = randomUUID(), signal, timeoutMs } = options;
  const request = requestFor(calls, { ...options, threadId });
  if (!request) return { verdicts: await verdictsOf(calls, client) };

  const hooks = { onAsked: options.onApproval, beforeClaim };
  const open = await client.current(threadId, request.interrupt_id, { signal, timeoutMs });
  // The same calls, posted in a framework's dialect, have another digest. Posting again would discard their answer.
  const isPosted = open && open.dialect !== "langchain" && open.next !== "stop" && isAbout(open, calls);
  const claim = await (isPosted
    ? waitAndClaim(client, () => Promise.resolve(open), options, hooks)
    : askAndClaim(client, request, options, hooks));
  return { verdicts: await verdictsOf(calls, client, claim), claim };
}
