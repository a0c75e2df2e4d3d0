// From a created approval to its claim, and on to its report.
import { within } from "./deadline.js";
import type { CallOptions } from "./deadline.js";
import { hasCode, messageOf } from "./errors.js";
import type { RetryOptions } from "./transport.js";
import type { Approval, ApprovalRequest, Claim, OutcomeReport } from "./types.js";
import { whyStopped } from "./verdict.js";

export interface WaitOptions extends CallOptions {
  /** Whether a timeout or an abort cancels the request, so that nobody approves what will not run. */
  withdraw?: boolean;
}

/** The part of `Client` that is needed here. `Client.ask` is built on this file. */
interface Calls {
  create(request: ApprovalRequest, options: RetryOptions): Promise<Approval>;
  wait(approval: Approval, options: CallOptions): Promise<Approval>;
  claim(approval: Approval, options: RetryOptions): Promise<Claim>;
  cancel(approval: Approval, reason: string, options: RetryOptions): Promise<Approval>;
  report(claim: Claim, outcomes: OutcomeReport[], options: RetryOptions): Promise<Approval>;
}

const WITHDRAW_TIMEOUT_MS = 5000;
const REPORT_TIMEOUT_MS = 15_000;
// At four bytes each, this many characters fit the limit of 16 KiB.
const DETAIL_LENGTH = 4000;

interface Hooks {
  onAsked?: (approval: Approval) => void;
  /** It may throw, to leave the answer unspent. */
  beforeClaim?: () => void;
}

export async function askAndClaim(
  client: Calls,
  request: ApprovalRequest,
  options: WaitOptions,
  hooks?: Hooks,
): Promise<Claim> {
  return waitAndClaim(client, (signal) => client.create(request, { signal }), options, hooks);
}

/** `find` gives the approval, within the same deadline. */
export async function waitAndClaim(
  client: Calls,
  find: (signal: AbortSignal) => Promise<Approval>,
  options: WaitOptions,
  { onAsked, beforeClaim }: Hooks = {},
): Promise<Claim> {
  return within(options, async (signal) => {
    let approval = await find(signal);
    onAsked?.(approval);
    try {
      for (;;) {
        if (approval.next === "wait") approval = await client.wait(approval, { signal });
        if (approval.next !== "resume") throw whyStopped(approval);
        beforeClaim?.();
        const claim = await claimUnlessWithheld(client, approval, signal);
        if (claim) return claim;
        approval = await client.wait(approval, { signal });
      }
    } catch (error) {
      if (signal.aborted && (options.withdraw ?? true))
        await withdraw(client, [approval], "The agent stopped waiting.");
      throw error;
    }
  });
}

/** Returns nothing if a freeze or a revocation came between the read and the claim. Read it again then. */
export async function claimUnlessWithheld(
  client: Calls,
  approval: Approval,
  signal?: AbortSignal,
): Promise<Claim | undefined> {
  try {
    // Giving up would lose an answer that an attempt with no reply has already spent.
    return await client.claim(approval, { signal, retryForMs: Infinity });
  } catch (error) {
    if (hasCode(error, "frozen", "not_resumable", "erased")) return undefined;
    throw error;
  }
}

/** It never throws: one that was decided meanwhile stays unclaimed, and one that cannot be reached expires. */
export async function withdraw(client: Calls, approvals: Approval[], reason: string): Promise<void> {
  await Promise.allSettled(approvals.map((one) => client.cancel(one, reason, { timeoutMs: WITHDRAW_TIMEOUT_MS })));
}

/** It never throws, since the caller would take that for a failure of the tool and try again. */
export async function reportOrWarn(client: Calls, claim: Claim, outcomes: OutcomeReport[]): Promise<void> {
  if (outcomes.length === 0) return;
  const shortened = outcomes.map((outcome) => ({ ...outcome, detail: outcome.detail?.slice(0, DETAIL_LENGTH) }));
  try {
    await client.report(claim, shortened, { timeoutMs: REPORT_TIMEOUT_MS });
  } catch (error) {
    process.emitWarning(`The outcome of ${claim.id} stays unknown: ${messageOf(error)}`, "ApprovaldWarning");
  }
}
