// What every `start` and `resume` has in common.
import type { AskOptions } from "./ask-options.js";
import type { Client } from "./client.js";
import { NotApprovedError, hasCode } from "./errors.js";
import { isJsonObject } from "./json.js";
import type { JsonObject } from "./json.js";
import { SUBAGENT_LABEL } from "./tool-calls.js";
import type { Approval } from "./types.js";
import { whyStopped } from "./verdict.js";
import type { WebhookEvent } from "./webhook.js";

export type Progress<Result> =
  | { status: "finished"; threadId: string; result: Result }
  | { status: "waiting"; threadId: string; approvals: Approval[] }
  /** A pause closed with no answer to continue with, as a rejected breakpoint does. */
  | { status: "stopped"; threadId: string; error: NotApprovedError };

/** The event was a duplicate, was out of date, or was not about this agent. Nothing was changed. */
export interface Ignored {
  status: "ignored";
  reason: string;
}

/** A webhook's event, an approval, or its id. */
export type About = WebhookEvent | Approval | string;

/** An event only says where to look. What it carries may be long out of date. */
export async function approvalOf(client: Client, about: About, signal?: AbortSignal): Promise<Approval | undefined> {
  const id = typeof about === "string" ? about : "data" in about ? about.data.id : about.id;
  try {
    return id ? await client.get(id, { signal }) : undefined;
  } catch (error) {
    if (hasCode(error, "not_found")) return undefined;
    throw error;
  }
}

/** What an adapter has noted in `metadata.approvald`, for the process that resumes. */
export function recordOf(approval?: Approval): JsonObject | undefined {
  const record = isJsonObject(approval?.metadata) ? approval.metadata.approvald : undefined;
  return isJsonObject(record) ? record : undefined;
}

/** Later pauses of a run are asked like the first. Losing `requestedFor` would let that person decide. */
export function inheritedOptions(approval: Approval): AskOptions {
  return {
    expiresIn: recordOf(approval)?.expires_in as number | undefined,
    validFor: approval.valid_for,
    requestedFor: approval.requested_for,
    labels: Object.fromEntries(Object.entries(approval.labels).filter(([key]) => key !== SUBAGENT_LABEL)),
    metadata: approval.metadata as JsonObject,
    context: approval.context,
    callbackUrl: approval.callback_url,
  };
}

/** For an approval whose `next` is `stop`. It throws if somebody else has the answer. */
export function stoppedAt(approval: Approval): Progress<never> {
  const error = whyStopped(approval);
  if (error instanceof NotApprovedError) return { status: "stopped", threadId: approval.thread_id, error };
  throw error;
}
