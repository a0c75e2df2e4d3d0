// One run of an agent, from pause to pause. All of its state is its history.
import { UnsafeValueError, messageOf } from "../errors.js";
import { forFramework } from "../framework-values.js";
import { isPlainObject, sameJson } from "../json.js";
import type { StorableRun } from "../stored-run.js";
import { readArgs } from "../tool-calls.js";
import type { Verdict } from "../tool-calls.js";
import { canCheckEditsOf, checkParsedEdit, jsonSchemaOf } from "../tool-schema.js";
import type { DecisionType } from "../types.js";
import { copyOf, messagesFrom, openRequests, partsOf, textOf, withAnswers, withoutUnusedApprovals } from "./history.js";
import type { Message, Part } from "./history.js";
import { contentOf, during, enclosingTool, usableOnce } from "./watch.js";
import type { Ending, Request, Step, Tool } from "./watch.js";

/** With `streamText`, each of these is a promise. */
interface Generated {
  responseMessages?: Message[] | PromiseLike<Message[]>;
  response: { messages: Message[] } | PromiseLike<{ messages: Message[] }>;
}

export interface Ended<Result, ModelMessage> {
  /** That of the last call of `generate`. */
  result: Result;
  /** The whole history, to keep for the next turn. */
  messages: ModelMessage[];
}

export class VercelRun<Result> implements StorableRun<Ended<Result, Message>, Request> {
  #messages: Message[];
  #step?: Step;
  readonly #subagent = enclosingTool();

  constructor(
    readonly generate: (messages: Message[]) => Result | PromiseLike<Result>,
    history: string | readonly Message[],
    readonly tools: Record<string, Tool> = {},
  ) {
    const given = typeof history === "string" ? [{ role: "user", content: history }] : history;
    this.#messages = withoutUnusedApprovals(given.map(copyOf));
  }

  async calls(): Promise<Request[]> {
    return Promise.all(openRequests(this.#messages).map(({ request, call }) => this.#requestOf(request, call)));
  }

  async #requestOf(request: Part, part: Part): Promise<Request> {
    const { toolCallId: id = "", toolName: name = "", input, providerExecuted } = part;
    const tool = !providerExecuted && Object.hasOwn(this.tools, name) ? this.tools[name] : undefined;
    const schema = tool?.inputSchema;
    // The history holds the input as the schema has made it, and a signature covers that.
    const canEdit = schema && !request.signature && isPlainObject(input) && (await canCheckEditsOf(schema, input));
    const decisions: DecisionType[] = canEdit ? ["approve", "edit", "reject"] : ["approve", "reject"];
    return {
      id,
      name,
      ...readArgs(() => contentOf(input)),
      description: request.reason,
      schema: canEdit ? await jsonSchemaOf(schema, "output") : undefined,
      decisions: providerExecuted ? decisions : [...decisions, "respond"],
      subagent: this.#subagent,
      checkEdit: (args) => checkParsedEdit(schema, args),
      request,
      part,
      tool,
    };
  }

  async advance(verdicts: Verdict<Request>[]): Promise<Ended<Result, Message>> {
    for (const { call, args } of verdicts.filter(({ type }) => type === "edit")) {
      // In the history, so that the framework checks the edit too, and the model knows what ran.
      call.part.input = structuredClone(args);
      delete call.request.inputSchemaInput;
    }
    const sent = withAnswers(this.#messages, verdicts.map(answerOf));
    this.#step = { tools: this.tools, verdicts, endings: new Map() };
    const result = await during(this.#step, () => this.generate(usableOnce(sent.map(copyOf), verdicts)));
    // Reading one of a stream's promises without awaiting it would turn an error into an unhandled rejection.
    const generated = result as Generated;
    const added = await (generated.responseMessages ?? (await generated.response).messages);
    for (const verdict of verdicts) reportFrom(added, verdict);
    this.#messages = [...sent, ...added.map(copyOf)];
    return { result, messages: this.#messages };
  }

  async save(afterError: boolean): Promise<string> {
    if (afterError) return this.#withStep();
    const text = textOf(this.#messages);
    const inputs = (messages: Message[]) =>
      openRequests(messages).map(({ call }) => readArgs(() => contentOf(call.input)));
    if (!sameJson(inputs(messagesFrom(text)), inputs(this.#messages))) {
      throw new UnsafeValueError("A tool's schema has made an input that would not be the same after being stored.");
    }
    return text;
  }

  /** The history with what the approved calls gave, which the framework has thrown away. The rest stay open. */
  async #withStep(): Promise<string> {
    const { verdicts, endings } = this.#step!;
    const results = await Promise.all([...endings].map(([{ call }, ending]) => resultOf(call, ending)));
    const content = [...verdicts.filter((verdict) => !verdict.args || endings.has(verdict)).map(answerOf), ...results];
    return textOf(withAnswers(this.#messages, content));
  }
}

function answerOf(verdict: Verdict<Request>): Part {
  const { call, type, args, reply } = verdict;
  if (type === "respond") return toolResult(call, modelOutput(typeof reply === "string" ? reply : looseJson(verdict)));
  const { approvalId } = call.request;
  const { providerExecuted } = call.part;
  return {
    type: "tool-approval-response",
    approvalId,
    ...(args ? { approved: true } : { approved: false, reason: verdict.replyText }),
    ...(providerExecuted && { providerExecuted }),
  };
}

/** A response that JavaScript would round reaches the model as its text. */
function looseJson(verdict: Verdict<Request>): unknown {
  try {
    return forFramework(verdict.reply!);
  } catch {
    return verdict.replyText;
  }
}

function toolResult({ id, name }: Request, output: unknown): Part {
  return { type: "tool-result", toolCallId: id, toolName: name, output: output as Part["output"] };
}

function modelOutput(value: unknown): Part["output"] {
  return typeof value === "string"
    ? { type: "text", value }
    : { type: "json", value: JSON.parse(JSON.stringify(value) ?? "null") };
}

async function resultOf(call: Request, ending: Ending): Promise<Part> {
  if ("error" in ending) return toolResult(call, { type: "error-text", value: messageOf(ending.error) });
  const own = await call.tool?.toModelOutput?.({ toolCallId: call.id, input: call.part.input, output: ending.output });
  return toolResult(call, own ?? modelOutput(ending.output));
}

/** For a tool that is not watched. Its result comes before a later step can use its call id again. */
function reportFrom(added: Message[], verdict: Verdict<Request>): void {
  const parts = (verdict.call.part.providerExecuted ? added : added.slice(0, 1)).flatMap(partsOf);
  const output = parts.find(({ type, toolCallId }) => type === "tool-result" && toolCallId === verdict.call.id)?.output;
  // An MCP tool's result becomes `content`, be it an error or not.
  if (!output || ["execution-denied", "content"].includes(output.type)) return;
  if (!output.type.startsWith("error-")) void verdict.reportReturn(output.value);
  else void verdict.report("failed", typeof output.value === "string" ? output.value : undefined);
}
