import { AsyncLocalStorage } from "node:async_hooks";
import { createHash, randomUUID } from "node:crypto";
import { isGeneratorFunction, isGeneratorObject } from "node:util/types";
import { requestFields } from "./ask-options.js";
import type { AskOptions } from "./ask-options.js";
import { shapeOf, typedLike } from "./call-shape.js";
import type { CallShape, ShapeOptions } from "./call-shape.js";
import { Client } from "./client.js";
import { ApprovaldError, ResultWithheldError, messageOf } from "./errors.js";
import { copyJson } from "./json.js";
import type { Json, JsonObject } from "./json.js";
import { reportOrWarn } from "./settle.js";
import { resultOf } from "./tool-result.js";
import { canCheckEditsOf, checkParsedEdit, jsonSchemaOf } from "./tool-schema.js";
import type { ActionRequest, Claim, DecisionType, ReviewConfig } from "./types.js";
import { approvedArgs, standingDecision } from "./verdict.js";

/** How one function is gated. */
export interface Gate extends ShapeOptions {
  /** The default is approve, edit and reject. With `respond`, the reviewer's answer is returned in place of a run. */
  allowedDecisions?: DecisionType[];
  /** Only `false` lets a call run unreviewed. A predicate that throws sends it to review. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each tool has its own arguments
  when?: (args: any) => boolean | Promise<boolean>;
  description?: string;
  /** A JSON Schema that an edit must satisfy. The default is made from `schema`. */
  argsSchema?: JsonObject;
  /** The first parameter's schema, such as Zod's. An edit must pass it unchanged. A framework's tool brings its own. */
  schema?: object;
  /** Also has the result reviewed. The reviewer may accept, replace or withhold it. */
  reviewResult?: boolean;
}

export interface GuardOptions extends Gate, AskOptions {
  /** The default is the function's name. */
  name?: string;
  kind?: "tool" | "task" | "agent";
  /** The default is a new one for each call. */
  threadId?: string;
  /** With `threadId`, it lets a restarted process pick up the same approval. The default is a new one for each call. */
  interruptId?: (args: JsonObject) => string;
}

const DECISIONS: DecisionType[] = ["approve", "edit", "reject", "respond"];
const running = new AsyncLocalStorage<Claim | undefined>();

/** Inside a guarded function, its receipt, to send along to a tool server. */
export function currentReceipt(): string | undefined {
  return running.getStore()?.receipts?.[0] ?? undefined;
}

/** Wraps a function so that it runs only once approved, with the approved arguments, under a claim. */
export function guard<This, Parameters extends unknown[], Result>(
  fn: (this: This, ...parameters: Parameters) => Result,
  options: GuardOptions = {},
): (this: This, ...parameters: Parameters) => Promise<Awaited<Result>> {
  const { name = fn.name, allowedDecisions = ["approve", "edit", "reject"] } = options;
  if (!name) throw new TypeError("The function has no name. Pass `name`.");
  // Its body would run after the outcome was reported, and its results would pass unreviewed.
  if (isGeneratorFunction(fn)) throw new TypeError(`${name} is a generator, and cannot be guarded.`);
  if (allowedDecisions.length === 0 || !allowedDecisions.every((decision) => DECISIONS.includes(decision))) {
    throw new TypeError(`allowedDecisions of ${name} must be one or more of ${DECISIONS.join(", ")}.`);
  }
  const client = options.client ?? new Client();

  async function guarded(this: This, ...given: Parameters): Promise<unknown> {
    const shape = shapeOf(given, options);
    const call = (parameters: unknown[], claim?: Claim) =>
      running.run(claim, () => fn.apply(this, parameters as Parameters));
    const { isGated, note } = await consult(options.when, shape.args);
    if (!isGated) return call(shape.toParameters(shape.args));

    const thread_id = options.threadId ?? randomUUID();
    const interruptId = shortId(options.interruptId?.(copyJson(shape.args) as JsonObject) ?? randomUUID());
    const description = [options.description, note].filter(Boolean).join("\n\n") || undefined;
    const ask: Ask = (interrupt_id, action, config) =>
      client.ask(
        {
          ...requestFields(options),
          thread_id,
          interrupt_id,
          action_requests: [{ name, kind: options.kind, description, ...action }],
          review_configs: [{ action_name: name, ...config }],
        },
        options,
      );

    const { schema, ...config } = await rulesFor(shape, allowedDecisions, options);
    const claim = await ask(interruptId, { args: shape.args }, config);
    const decision = standingDecision(claim);
    if (decision.type === "respond") return decision.value === undefined ? decision.message : decision.value;
    const args = approvedArgs(claim);
    const parameters = shape.toParameters(copyJson(typedLike(args, shape.args)) as JsonObject);
    if (decision.type === "edit") await checkParsedEdit(schema, parameters[0]);
    const result = await runAndReport(client, claim, () => call(parameters, claim));
    return options.reviewResult ? reviewResult(ask, claim, args, result) : result;
  }
  return Object.defineProperty(guarded, "name", { value: name }) as never;
}

type Ask = (
  id: string,
  action: Omit<ActionRequest, "name">,
  config: Omit<ReviewConfig, "action_name">,
) => Promise<Claim>;

/** What a reviewer may do with this call, and the schema that checks an edit before it runs. */
async function rulesFor(shape: CallShape, allowed: DecisionType[], { schema, argsSchema }: Gate) {
  const rules = { allowed_decisions: allowed, args_schema: argsSchema, schema: undefined };
  if (!schema) return rules;
  const [first] = shape.toParameters(shape.args);
  // A transform has made these arguments, so the schema does not describe them.
  if (allowed.includes("edit") && !(await canCheckEditsOf(schema, first))) {
    return argsSchema ? rules : { ...rules, allowed_decisions: allowed.filter((decision) => decision !== "edit") };
  }
  if (first === shape.args) rules.args_schema ??= await jsonSchemaOf(schema, "output");
  return { ...rules, schema };
}

/** A model's id for a call can be longer than the 512 bytes of an interrupt's id. */
function shortId(id: string): string {
  return Buffer.byteLength(id) <= 512 ? id : `sha256:${createHash("sha256").update(id).digest("hex")}`;
}

export async function consult(when: Gate["when"], args: JsonObject): Promise<{ isGated: boolean; note?: string }> {
  try {
    return { isGated: (await when?.(copyJson(args))) !== false };
  } catch (error) {
    return { isGated: true, note: `The agent's check of whether this needs a review failed: ${messageOf(error)}` };
  }
}

async function runAndReport(client: Client, claim: Claim, run: () => unknown): Promise<unknown> {
  let result: unknown;
  try {
    result = await run();
  } catch (error) {
    await reportOrWarn(client, claim, [{ action: 0, status: "failed", detail: messageOf(error) }]);
    throw error;
  }
  // LangChain hides a streaming tool behind a plain function. Its body has yet to run.
  if (isGeneratorObject(result) && Symbol.asyncIterator in result) {
    return reportedAtItsEnd(client, claim, result as unknown as AsyncGenerator);
  }
  await reportOrWarn(client, claim, [{ action: 0, ...resultOf(result) }]);
  return result;
}

async function* reportedAtItsEnd(client: Client, claim: Claim, chunks: AsyncGenerator): AsyncGenerator {
  // A generator's body runs in the context of whoever asks for a chunk, where there is no receipt.
  const steps: AsyncIterator<unknown> = {
    next: (value) => running.run(claim, () => chunks.next(value)),
    return: (value) => running.run(claim, () => chunks.return(value)),
    throw: (error) => running.run(claim, () => chunks.throw(error)),
  };
  let end: () => unknown;
  try {
    const result: unknown = yield* { [Symbol.asyncIterator]: () => steps };
    end = () => result;
  } catch (error) {
    end = () => Promise.reject(error as Error);
  }
  return await runAndReport(client, claim, end);
}

async function reviewResult(ask: Ask, ran: Claim, args: JsonObject, result: unknown): Promise<Json | undefined> {
  try {
    const shown = copyJson(result ?? null);
    const claim = await ask(
      `${ran.id}:after`,
      { args, stage: "after", result: shown },
      { allowed_decisions: ["approve", "edit", "reject"] },
    );
    const decision = standingDecision(claim);
    if (decision.type === "approve") return result === undefined ? undefined : shown;
    if (decision.edited_result === undefined) throw new ApprovaldError("The answer holds no result.");
    return typedLike(decision.edited_result, shown);
  } catch (error) {
    // With no `cause`, so that nothing on this error can carry the result to the model.
    throw new ResultWithheldError(messageOf(error));
  }
}
