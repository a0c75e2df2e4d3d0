// Vercel AI 6 and 7: answers the approval requests of tools that need one.
import { randomUUID } from "node:crypto";
import { requestFields } from "./ask-options.js";
import type { AskOptions } from "./ask-options.js";
import { Client } from "./client.js";
import { ApprovaldError } from "./errors.js";
import { show } from "./framework-values.js";
import { isPlainObject, mapValues } from "./json.js";
import { reportOrWarn } from "./settle.js";
import type { Claim, OutcomeReport } from "./types.js";

interface Part {
  type: string;
  approvalId?: string;
  approved?: boolean;
  toolCallId?: string;
  toolName?: string;
  input?: unknown;
  providerExecuted?: boolean;
  output?: { type: string; value?: unknown };
}

interface Message {
  role: string;
  content: string | Part[];
}

/** With `streamText`, each of these is a promise. */
interface Generated {
  responseMessages?: Message[] | PromiseLike<Message[]>;
  response: { messages: Message[] } | PromiseLike<{ messages: Message[] }>;
}

export interface RunOptions extends AskOptions {
  /** The default is a new one for each call. */
  threadId?: string;
}

/**
 * Calls `generate` with the history until no approval request is left, as in
 * `run((messages) => generateText({ model, tools, messages }), "Refund order A-1001.")`.
 * It returns the last result, and the whole history to keep for the next turn.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each version has its own ModelMessage
export async function run<Result, ModelMessage extends { role: string } = any>(
  generate: (messages: NoInfer<ModelMessage>[]) => Result | PromiseLike<Result>,
  history: string | readonly ModelMessage[],
  options: RunOptions = {},
): Promise<{ result: Result; messages: ModelMessage[] }> {
  const { client = new Client(), threadId = randomUUID() } = options;
  const given = typeof history === "string" ? [{ role: "user", content: history }] : (history as unknown as Message[]);
  const messages = withoutUnusedApprovals(given.map(copyOf));
  let requests = openRequests(messages);
  for (;;) {
    let claim: Claim | undefined;
    if (requests.length > 0) {
      const request = {
        ...requestFields(options),
        thread_id: threadId,
        interrupt: show(requests),
        dialect: "vercel-ai",
      };
      claim = await client.ask(request, options);
      messages.push(claim.resume as unknown as Message);
    }
    const result = await generate([...messages] as unknown as ModelMessage[]);
    const { responseMessages, response } = result as Generated;
    const added = await (responseMessages ?? (await response).messages);
    messages.push(...added.map(copyOf));
    if (claim) await reportOrWarn(client, claim, outcomesOf(claim, added));
    requests = openRequests(messages);
    if (requests.length === 0) return { result, messages: messages as unknown as ModelMessage[] };
  }
}

function partsOf(message?: Message): Part[] {
  return Array.isArray(message?.content) ? message.content : [];
}

/** Deep enough that nobody else can change a call while it is reviewed. */
function copyOf(message: Message): Message {
  if (!Array.isArray(message.content)) return { ...message };
  const copyPart = (part: Part) =>
    part.type === "tool-call" ? { ...part, input: copyInput(part.input) } : { ...part };
  return { ...message, content: message.content.map(copyPart) };
}

// Not structuredClone, which would strip the class from what a schema's transform has made.
function copyInput(input: unknown): unknown {
  if (Array.isArray(input)) return input.map(copyInput);
  if (input instanceof Date) return new Date(input);
  return isPlainObject(input) ? mapValues(input, copyInput) : input;
}

/**
 * The framework runs whatever the last message says is approved, each time that it is sent. So such
 * a word from the caller is dropped, and the call is asked about again.
 */
function withoutUnusedApprovals(messages: Message[]): Message[] {
  const last = messages.at(-1);
  if (last?.role !== "tool") return messages;
  const content = partsOf(last).filter((part) => part.type !== "tool-approval-response" || part.approved === false);
  const earlier = messages.slice(0, -1);
  return content.length > 0 ? [...earlier, { ...last, content }] : withoutUnusedApprovals(earlier);
}

/** Read from the history and not from a result, because the history is what the framework will run. */
function openRequests(messages: Message[]): object[] {
  const turnStart = messages.findLastIndex((message) => message.role !== "tool");
  const turn = messages.slice(Math.max(turnStart, 0)).flatMap(partsOf);
  const isSettled = (request: Part) =>
    turn.some((part) => part.type === "tool-approval-response" && part.approvalId === request.approvalId) ||
    turn.some((part) => part.type === "tool-result" && part.toolCallId === request.toolCallId);
  const requests = turn.filter((part) => part.type === "tool-approval-request" && !isSettled(part));
  return requests.map(({ type, approvalId, toolCallId }) => {
    const [call, ...others] = turn.filter((part) => part.type === "tool-call" && part.toolCallId === toolCallId);
    if (!call || others.length > 0)
      throw new ApprovaldError(`The request ${approvalId} is not for exactly one tool call.`);
    const { toolName, input, providerExecuted } = call;
    return { type, approvalId, toolCall: { toolCallId, toolName, input, providerExecuted } };
  });
}

/** The results of approved calls come first, before a later step can use a call id again. */
function outcomesOf(claim: Claim, added: Message[]): OutcomeReport[] {
  const results = partsOf(added[0]).filter((part) => part.type === "tool-result");
  return claim.action_requests.flatMap(({ tool_call_id = "" }, action): OutcomeReport[] => {
    const output = results.find((part) => part.toolCallId === tool_call_id)?.output;
    if (!output || output.type === "execution-denied") return [];
    if (!output.type.startsWith("error-")) return [{ action, status: "succeeded" }];
    return [{ action, status: "failed", detail: typeof output.value === "string" ? output.value : undefined }];
  });
}
