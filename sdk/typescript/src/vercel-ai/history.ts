// A list of messages: the requests that are open in it, and its form in a store.
import { ApprovaldError } from "../errors.js";
import { isPlainObject, mapValues } from "../json.js";

export interface Part {
  type: string;
  approvalId?: string;
  approved?: boolean;
  reason?: string;
  signature?: string;
  /** What the model wrote, if the tool's schema has changed that. */
  inputSchemaInput?: unknown;
  toolCallId?: string;
  toolName?: string;
  input?: unknown;
  providerExecuted?: boolean;
  output?: { type: string; value?: unknown };
}

export interface Message {
  role: string;
  content: string | Part[];
}

export function partsOf(message?: Message): Part[] {
  return Array.isArray(message?.content) ? message.content : [];
}

export function isAnswer({ type }: Part): boolean {
  return type === "tool-approval-response";
}

/** Deep enough that nobody else can change a call while it is reviewed. */
export function copyOf(message: Message): Message {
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
 * The framework runs what a history says is approved, each time that it is sent. So such a word
 * from the caller is dropped unless the call's result follows it, and the call is asked about again.
 */
export function withoutUnusedApprovals(messages: Message[]): Message[] {
  const requests = messages.flatMap(partsOf).filter(({ type }) => type === "tool-approval-request");
  // Of requests that share an id, the framework goes by the last.
  const callIds = new Map(requests.map(({ approvalId, toolCallId }) => [approvalId, toolCallId]));
  const answered = new Set<string | undefined>();
  const kept: Message[] = [];
  for (const message of messages.toReversed()) {
    for (const part of partsOf(message)) if (part.type === "tool-result") answered.add(part.toolCallId);
    const content = partsOf(message).filter(
      ({ type, approved, approvalId }) =>
        type !== "tool-approval-response" || approved === false || answered.has(callIds.get(approvalId)),
    );
    if (message.role !== "tool") kept.push(message);
    else if (content.length > 0) kept.push({ ...message, content });
  }
  return kept.reverse();
}

/** They join any earlier answers of the turn, since the framework acts only on the last message. */
export function withAnswers(messages: Message[], answers: Part[]): Message[] {
  if (answers.length === 0) return messages;
  const last = messages.at(-1);
  const hasAnswers = last?.role === "tool" && partsOf(last).some(isAnswer);
  return hasAnswers
    ? messages.with(-1, { ...last, content: [...partsOf(last), ...answers] })
    : [...messages, { role: "tool", content: answers }];
}

/** Read from the history and not from a result, because the history is what the framework will run. */
export function openRequests(messages: Message[]): { request: Part; call: Part }[] {
  const turnStart = messages.findLastIndex((message) => message.role !== "tool");
  const turn = messages.slice(Math.max(turnStart, 0)).flatMap(partsOf);
  const ofType = (type: string) => turn.filter((part) => part.type === type);
  const isSettled = ({ approvalId, toolCallId }: Part) =>
    ofType("tool-approval-response").some((part) => part.approvalId === approvalId) ||
    ofType("tool-result").some((part) => part.toolCallId === toolCallId);
  const requests = ofType("tool-approval-request");
  return requests
    .filter((request) => !isSettled(request))
    .map((request) => {
      const { approvalId, toolCallId } = request;
      const calls = ofType("tool-call").filter((part) => part.toolCallId === toolCallId);
      const alike = requests.filter((part) => part.toolCallId === toolCallId || part.approvalId === approvalId);
      if (calls.length !== 1 || alike.length !== 1) {
        throw new ApprovaldError(`The request ${approvalId} is not for exactly one tool call.`);
      }
      return { request, call: calls[0]! };
    });
}

// Messages hold files as bytes or URLs, and a schema may have made a date or a bigint.
const TAG = "$approvald";
const REVIVERS: Record<string, (text: string) => unknown> = {
  bytes: (text) => new Uint8Array(Buffer.from(text, "base64")),
  url: (text) => new URL(text),
  date: (text) => new Date(text),
  bigint: BigInt,
};

export function textOf(messages: Message[]): string {
  return JSON.stringify(messages, function (this: Record<string, unknown>, key, value: unknown) {
    const given = this[key] instanceof ArrayBuffer ? new Uint8Array(this[key]) : this[key];
    if (given instanceof Uint8Array) return { [TAG]: "bytes", text: Buffer.from(given).toString("base64") };
    if (given instanceof URL) return { [TAG]: "url", text: value };
    if (given instanceof Date) return { [TAG]: "date", text: value };
    return typeof given === "bigint" ? { [TAG]: "bigint", text: String(given) } : value;
  });
}

export function messagesFrom(text: string): Message[] {
  return JSON.parse(text, (_key, value: unknown) => {
    const kind = isPlainObject(value) && String(value[TAG]);
    return kind && Object.hasOwn(REVIVERS, kind) ? REVIVERS[kind]!(value.text as string) : value;
  }) as Message[];
}
