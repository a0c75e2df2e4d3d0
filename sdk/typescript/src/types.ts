// The wire's shapes, under the wire's own names. api/openapi.yaml describes each field, and
// test/openapi.test.js fails if the two differ.
import type { Json, JsonObject } from "./json-types.js";

export type DecisionType = "approve" | "edit" | "reject" | "respond";

/** Later releases may add values. */
type Open<Known extends string> = Known | (string & {});

export interface ActionRequest {
  name: string;
  bare_name?: string;
  args?: JsonObject;
  description?: string;
  tool_call_id?: string;
  kind?: Open<"tool" | "task" | "agent" | "node" | "question">;
  stage?: Open<"before" | "after">;
  result?: Json;
  question?: Json;
  options?: Json[];
  response_schema?: JsonObject;
  routes?: string[];
}

export interface Action extends ActionRequest {
  args: JsonObject;
  /** A tool call has none. */
  kind?: Open<"task" | "agent" | "node" | "question">;
  /** What has yet to run has none. */
  stage?: Open<"after">;
  approve_value?: Json;
  reject_value?: Json;
  edit_merges?: boolean;
}

export interface ReviewConfig {
  action_name: string;
  allowed_decisions: DecisionType[];
  args_schema?: JsonObject;
}

/** Give `interrupt`, or `interrupt_id` with `action_requests` and `review_configs`. */
export interface ApprovalRequest {
  thread_id: string;
  interrupt_id?: string;
  action_requests?: ActionRequest[];
  review_configs?: ReviewConfig[];
  interrupt?: unknown;
  options?: Json[];
  response_schema?: JsonObject;
  approve_value?: Json;
  reject_value?: Json;
  dialect?: string;
  expires_in?: number;
  valid_for?: number;
  requested_for?: string;
  labels?: Record<string, string>;
  metadata?: Json;
  context?: string;
  callback_url?: string;
}

export interface Decision {
  type: DecisionType;
  edited_action?: { name?: string; args: JsonObject };
  edited_result?: Json;
  value?: Json;
  goto?: string;
  message?: string;
}

/** One decision for each action, or for a single action a short reply such as `"yes"`. */
export type Ballot = ({ decisions: (Decision | null)[] } | { reply: Json }) & { version?: number; grant?: GrantTerms };

/** Has the agent's later calls of this kind approved without a person. Show them the approval's `grant_offers` first. */
export interface GrantTerms {
  covers?: Open<"same" | "similar">;
  scope?: Open<"thread" | "agent">;
  seconds?: number;
  uses?: number;
  /** Also approve the requests that it covers and that are already waiting. */
  waiting?: boolean;
}

/** What a reviewer could grant by approving one action. `same` and `similar` each complete "Allow the agent to make ...". */
export interface GrantOffer {
  action: number;
  same: string;
  similar?: string;
  why_not_similar?: string;
  max_seconds: number;
}

/** A grant that a person gave with their decision. */
export interface GivenGrant {
  id: string;
  action: number;
  by: string;
  sentence: string;
}

/** A grant's approval of one action. */
export interface GrantUse {
  action: number;
  grant_id: string;
  given_by: string;
}

export interface OutcomeReport {
  action: number;
  status: "succeeded" | "failed";
  detail?: string;
}

export interface Outcome {
  action: number;
  status: Open<"succeeded" | "failed" | "unknown" | "not_approved" | "nothing_to_run">;
  detail?: string;
  redeemed: boolean;
  flagged: boolean;
}

/** Where one action stands under the policy. */
export interface Review {
  rules: ReviewRule[];
  votes: Vote[];
  decision?: Decision;
  decided_by?: string[];
  edited_by?: string;
  original_args?: JsonObject;
  original_result?: Json;
  can_decide?: boolean;
}

/** What one rule requires of an action. */
export interface ReviewRule {
  name?: string;
  effect: Open<"allow" | "deny" | "review">;
  note?: string;
  reviewers?: string[];
  quorum?: number;
  votes_needed?: number;
  self_review?: boolean;
  on_timeout?: Open<"allow">;
}

export interface Vote {
  by: string;
  type: DecisionType;
  message?: string;
  value?: Json;
  goto?: string;
  version: number;
  at: string;
}

type Status = "pending" | "decided" | "expired" | "cancelled" | "superseded" | "revoked" | "stale";

/** What came of the same call before. */
export interface EarlierAsk {
  action: number;
  approval_id: string;
  created_at: string;
  result: Open<"approved" | "edited" | "rejected" | "responded" | Exclude<Status, "decided">>;
  by?: string[];
  message?: string;
  edited_args?: JsonObject;
  outcome?: Open<"succeeded" | "failed" | "unknown">;
}

type Dialect =
  | "langchain"
  | "langchain-js"
  | "langchain-dual"
  | "langchain-per-call"
  | "question"
  | "breakpoint"
  | "langcrew"
  | "agent-inbox"
  | "pydantic-ai"
  | "openai-agents"
  | "openai-agents-js"
  | "vercel-ai"
  | "promptise";

export interface Approval {
  id: string;
  status: Open<Status>;
  next: "wait" | "resume" | "stop";
  agent: string;
  dialect: Open<Dialect>;
  thread_id: string;
  interrupt_id: string;
  digest?: string;
  version: number;
  action_requests: Action[];
  review_configs: ReviewConfig[];
  /** The record of what was decided, which a revocation leaves in place. Never act on it. */
  decisions: Decision[];
  decided_by: string[];
  policy_version?: number;
  reviews?: Review[];
  grant_offers?: GrantOffer[];
  grants_not_offered?: { action: number; reason: string }[];
  grants?: GivenGrant[];
  grant_uses?: GrantUse[];
  earlier?: EarlierAsk[];
  frozen?: boolean;
  redacted?: boolean;
  resume?: Json;
  execution?: Open<"unclaimed" | "unknown" | "reported">;
  outcomes?: Outcome[];
  valid_for?: number;
  requested_for?: string;
  labels: Record<string, string>;
  metadata?: Json;
  context?: string;
  callback_url?: string;
  cancelled_by?: string;
  cancel_reason?: string;
  revoked_by?: string;
  revoke_reason?: string;
  superseded_by?: string;
  created_at: string;
  expires_at: string;
  closed_at?: string;
  claimed_at?: string;
  revoked_at?: string;
  stale_at?: string;
  erased_at?: string;
}

/** A spent answer, which may be a rejection. */
export interface Claim extends Approval {
  resume: Json;
  receipts?: (string | null)[];
}

export interface ListFilter {
  status?: string | string[];
  thread_id?: string;
  agent?: string;
  tool?: string;
  labels?: Record<string, string>;
  execution?: "unclaimed" | "unknown" | "reported";
  flagged?: true;
  created_after?: string | Date;
  created_before?: string | Date;
  order?: "asc" | "desc";
  /** The size of a page. */
  limit?: number;
}

export interface Thread {
  thread_id: string;
  approvals: Approval[];
  /** The ids of those that are pending. */
  open: string[];
}

/** A call as a tool server is about to run it. */
export interface ReceiptedCall {
  receipt: string;
  name: string;
  args: JsonObject;
}

export interface Redemption {
  approval_id: string;
  action: number;
  name: string;
  agent: string;
  decided_by: string[];
}
