// Has a batch of tool calls reviewed as one approval, and hands out each approved call once.
import { createHash } from "node:crypto";
import { requestFields } from "./ask-options.js";
import type { AskOptions } from "./ask-options.js";
import type { Client } from "./client.js";
import { ApprovaldError, NotApprovedError, messageOf } from "./errors.js";
import { forFramework, show } from "./framework-values.js";
import { isJsonObject, sameJson, stringifyJson } from "./json.js";
import type { Json, JsonObject } from "./json.js";
import { reportOrWarn } from "./settle.js";
import { resultOf } from "./tool-result.js";
import type { Approval, ApprovalRequest, Claim, DecisionType, OutcomeReport } from "./types.js";
import { approvedArgs, standingDecision } from "./verdict.js";

export const SUBAGENT_LABEL = "approvald.subagent";

// The service refuses any other id. A call is answered by its position, so it needs none.
const FITTING_ID = /^\P{Cc}+$/u;
const MAX_ID_BYTES = 16 * 1024;

/** A tool call that waits. */
export interface ToolCall {
  id: string;
  name: string;
  /** The name without its namespace, so that rules against that still apply. */
  bareName?: string;
  args: JsonObject;
  description?: string;
  /** The tool's JSON Schema. */
  schema?: JsonObject;
  /** The default is all four. It must hold `reject`. */
  decisions?: DecisionType[];
  subagent?: string;
  /** Why the call cannot be reviewed. It is then rejected, and nobody is asked. */
  fault?: string;
  /** Throws if the framework would refuse these arguments. The call is then rejected. */
  checkEdit?(args: JsonObject): unknown;
}

/** The `args` of a call, or its `fault`. `read` may throw, as on text that is not JSON. */
export function readArgs(read: () => unknown): Pick<ToolCall, "args" | "fault"> {
  try {
    const args = show(read());
    return isJsonObject(args) ? { args } : { args: {}, fault: "Its arguments are not a JSON object." };
  } catch (error) {
    return { args: {}, fault: `Its arguments cannot be read: ${messageOf(error)}` };
  }
}

interface Held {
  client: Client;
  claim: Claim;
  action: number;
}

/** What was decided about one call. An expiry or a cancellation is a rejection. */
export class Verdict<Call extends ToolCall = ToolCall> {
  /** What the call may run with, if it was approved or edited. */
  readonly args?: JsonObject;
  /** Otherwise, what the model gets in place of a result: the refusal or the response. */
  readonly reply?: Json;
  readonly #held?: Held;
  #isTaken = false;
  #report?: Promise<void>;

  constructor(
    readonly call: Call,
    readonly type: DecisionType,
    given: { reply: Json } | { args: JsonObject; held: Held },
  ) {
    if ("reply" in given) this.reply = given.reply;
    else [this.args, this.#held] = [given.args, given.held];
  }

  get replyText(): string {
    return typeof this.reply === "string" ? this.reply : stringifyJson(this.reply);
  }

  get isTaken(): boolean {
    return this.#isTaken;
  }

  /** Whether the tool may now run with these arguments. It is true once at most. */
  take(args: unknown): boolean {
    const given = readArgs(() => args);
    if (this.#isTaken || !this.args || given.fault || !sameJson(given.args, this.args)) return false;
    return (this.#isTaken = true);
  }

  /** Says that the tool was called, and how that went. Only the first word counts, and it never throws. */
  async report(status: OutcomeReport["status"], detail?: string): Promise<void> {
    if (!this.#held) return;
    const { client, claim, action } = this.#held;
    await (this.#report ??= reportOrWarn(client, claim, [{ action, status, detail }]));
  }

  /** For a tool that has returned, which may be how it tells of its failure. */
  reportReturn(output: unknown): Promise<void> {
    const { status, detail } = resultOf(output);
    return this.report(status, detail);
  }

  /** Waits for a report that is on its way. */
  async reported(): Promise<void> {
    await this.#report;
  }
}

/** Spends the verdict that lets exactly this call run. Without one, it must not run. */
export function take<Call extends ToolCall>(
  verdicts: Verdict<Call>[],
  { id, name, args }: { id: string; name: string; args: unknown },
): Verdict<Call> | undefined {
  return verdicts.find((verdict) => verdict.call.id === id && verdict.call.name === name && verdict.take(args));
}

/** The calls must be one agent's. There is none if no call can be reviewed. */
export function requestFor(
  calls: ToolCall[],
  options: AskOptions & { threadId: string },
): (ApprovalRequest & { interrupt_id: string }) | undefined {
  const shown = calls.filter((call) => !call.fault);
  if (shown.length === 0) return undefined;
  const { subagent } = shown[0]!;
  const ids = shown.map((call) => call.id).join("\n");
  return {
    ...requestFields(options),
    labels: subagent ? { ...options.labels, [SUBAGENT_LABEL]: subagent } : options.labels,
    thread_id: options.threadId,
    // The service's own default for a list of calls, so that a restarted process finds the same approval.
    interrupt_id: createHash("sha256").update(ids).digest("hex").slice(0, 32),
    action_requests: shown.map(({ id, name, bareName, args, description }) => ({
      name,
      bare_name: bareName,
      args,
      description,
      tool_call_id: FITTING_ID.test(id) && Buffer.byteLength(id) <= MAX_ID_BYTES ? id : undefined,
    })),
    review_configs: shown.map(({ name, decisions = ["approve", "edit", "reject", "respond"], schema }) => ({
      action_name: name,
      allowed_decisions: decisions,
      args_schema: schema,
    })),
  };
}

/** Whether the approval shows exactly these calls. */
export function isAbout(approval: Approval, calls: ToolCall[]): boolean {
  const content = ({ name, args }: { name: string; args: JsonObject }) => [name, args];
  return sameJson(approval.action_requests.map(content), calls.filter((call) => !call.fault).map(content));
}

/** One verdict for each call, in order. `claim` answers `requestFor(calls)`, if there was one. */
export async function verdictsOf<Call extends ToolCall>(
  calls: Call[],
  client: Client,
  claim?: Claim,
): Promise<Verdict<Call>[]> {
  if (claim && !isAbout(claim, calls)) throw new ApprovaldError(`${claim.id} does not answer these calls.`);
  let action = 0;
  return Promise.all(
    calls.map(async (call) =>
      claim && !call.fault ? verdictOf(call, { client, claim, action: action++ }) : rejection(call, call.fault),
    ),
  );
}

async function verdictOf<Call extends ToolCall>(call: Call, held: Held): Promise<Verdict<Call>> {
  try {
    const { type, value, message = "" } = standingDecision(held.claim, held.action);
    if (type === "respond") return new Verdict(call, type, { reply: value === undefined ? message : value });
    const approved = approvedArgs(held.claim, held.action);
    if (type === "approve") return new Verdict(call, type, { args: call.args, held });
    const args = forFramework(approved) as JsonObject;
    await call.checkEdit?.(structuredClone(args));
    return new Verdict(call, type, { args, held });
  } catch (error) {
    if (!(error instanceof NotApprovedError)) {
      return rejection(call, `A reviewer's edit cannot be used. ${messageOf(error)}`);
    }
    return rejection(call, error.reason ? error.message : `${error.message} Do not retry it.`);
  }
}

function rejection<Call extends ToolCall>(call: Call, why = ""): Verdict<Call> {
  return new Verdict(call, "reject", { reply: `The tool did not run. ${why}` });
}
