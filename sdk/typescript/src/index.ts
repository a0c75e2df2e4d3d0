export type { AskOptions } from "./ask-options.js";
export { Client } from "./client.js";
export type { CallOptions } from "./deadline.js";
export { argsDigest } from "./digest.js";
export {
  ApiError,
  ApprovaldError,
  CancelledError,
  ClaimLostError,
  ExpiredError,
  FrozenError,
  NotApprovedError,
  RejectedError,
  ResultWithheldError,
  StalePauseError,
  ThreadPausedError,
  TimeoutError,
  UnavailableError,
  UnfinishedRunError,
  UnsafeValueError,
  VerificationError,
  type Problem,
} from "./errors.js";
export { guardTools } from "./guard-tools.js";
export { currentReceipt, guard, type Gate, type GuardOptions } from "./guard.js";
export { ExactNumber, canonicalJson, parseJson, stringifyJson, type Json, type JsonObject } from "./json.js";
export type { Ignored, Progress } from "./progress.js";
export { verifyReceipt, type ReceiptClaims, type ReceiptOptions } from "./receipt.js";
export type { WaitOptions } from "./settle.js";
export type { Store } from "./stored-run.js";
export type { ClientOptions, RetryOptions } from "./transport.js";
export type * from "./types.js";
export { approvedArgs } from "./verdict.js";
export { verifyWebhook, type WebhookEvent } from "./webhook.js";
