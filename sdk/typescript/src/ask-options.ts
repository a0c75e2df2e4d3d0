import type { Client } from "./client.js";
import type { JsonObject } from "./json.js";
import type { WaitOptions } from "./settle.js";
import type { ApprovalRequest } from "./types.js";

/** What the guard and the adapters take. docs/reference/api.md describes the request's fields. */
export interface AskOptions extends WaitOptions {
  /** The default is `new Client()`. */
  client?: Client;
  /** In seconds. */
  expiresIn?: number;
  /** In seconds. */
  validFor?: number;
  requestedFor?: string;
  labels?: Record<string, string>;
  metadata?: JsonObject;
  context?: string;
  callbackUrl?: string;
}

export function requestFields(options: AskOptions): Omit<ApprovalRequest, "thread_id"> {
  return {
    expires_in: options.expiresIn,
    valid_for: options.validFor,
    requested_for: options.requestedFor,
    labels: options.labels,
    metadata: options.metadata,
    context: options.context,
    callback_url: options.callbackUrl,
  };
}
