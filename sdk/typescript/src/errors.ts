import type { Approval } from "./types.js";

/** Every error of this package, apart from a TypeError for a mistake in the calling code. */
export class ApprovaldError extends Error {
  constructor(message: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
  }
}

export interface Problem {
  type?: string;
  title?: string;
  status?: number;
  code?: string;
  detail?: string;
  errors?: { pointer: string; detail: string }[];
  approval_status?: string;
  /** The call was turned away before any work, and changed nothing. */
  not_started?: boolean;
  request_id?: string;
}

/** The service refused the call. Branch on `code`. */
export class ApiError extends ApprovaldError {
  readonly code: string;

  constructor(
    readonly status: number,
    readonly problem: Problem,
    readonly retryAfterMs?: number,
  ) {
    const code = problem.code ?? `http_${status}`;
    super(`${code}: ${problem.detail ?? "the reply does not say why"}`);
    this.code = code;
  }
}

export function hasCode(error: unknown, ...codes: string[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** No usable reply came. The call may or may not have taken effect. */
export class UnavailableError extends ApprovaldError {}

/** `timeoutMs` has passed. */
export class TimeoutError extends ApprovaldError {}

/** Somebody else has the answer, or a newer request took its place. Do not run, and do not ask again. */
export class ClaimLostError extends ApprovaldError {
  constructor(
    readonly approvalId: string,
    readonly code: string,
  ) {
    super(`The answer to ${approvalId} cannot be claimed: ${code}.`);
  }
}

/** A freeze holds the answer back. A webhook receiver should answer with an error, to be called again. */
export class FrozenError extends ApprovaldError {}

/** The approval closed, and does not let the call run. */
export class NotApprovedError extends ApprovaldError {
  // Not enumerable: a logged error must not print the arguments, or a withheld result.
  declare readonly approval: Approval;

  constructor(
    approval: Approval,
    what: string,
    /** The reviewer's own words, if there were any. */
    readonly reason?: string,
  ) {
    super(reason ? `${what} Reason: ${reason}` : what);
    Object.defineProperty(this, "approval", { value: approval });
  }
}

export class RejectedError extends NotApprovedError {}

/** Nobody decided in time, or the decision went stale. */
export class ExpiredError extends NotApprovedError {}

/** The request was cancelled, or its decision revoked. */
export class CancelledError extends NotApprovedError {}

/** The function ran, and its result was not released. */
export class ResultWithheldError extends ApprovaldError {
  constructor(readonly reason: string) {
    super(`The call ran, and its result is withheld. It should not be retried. ${reason}`);
  }
}

/** A value cannot be shown to a reviewer, or handed on from one, without changing it. */
export class UnsafeValueError extends ApprovaldError {}

/** What is paused is no longer what was reviewed. Nothing was claimed. */
export class StalePauseError extends ApprovaldError {}

/** The thread waits for a review, and the new input would discard it. */
export class ThreadPausedError extends ApprovaldError {}

/** An earlier run claimed an answer and was cut off, so going on could run a tool twice. */
export class UnfinishedRunError extends ApprovaldError {}

/** A webhook or a receipt is not genuine, or is not for this call. */
export class VerificationError extends ApprovaldError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
