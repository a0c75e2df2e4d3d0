// Reads LangChain's messages, as instances or as a server's JSON.
import { randomUUID } from "node:crypto";

export interface ToolCall {
  id?: string;
  name: string;
  args: unknown;
}

export interface Message {
  id?: string;
  type?: string;
  content?: unknown;
  status?: string;
  tool_call_id?: string;
  tool_calls?: ToolCall[];
}

/** One reply of the model. A call's id is only good within its turn. */
export interface Turn {
  /** It is missing where a node is sent one call alone. */
  id?: string;
  calls: ToolCall[];
}

export function messagesIn(values: unknown): Message[] {
  const messages = (values as { messages?: unknown } | undefined)?.messages;
  return Array.isArray(messages) ? (messages as Message[]).filter(Boolean) : [];
}

/** The latest turn in a state, or in a node's input. */
export function turnIn(values: unknown): Turn | undefined {
  const sent = (values as { lg_tool_call?: ToolCall } | undefined)?.lg_tool_call;
  if (sent) return { calls: [sent] };
  // Python sends a list of calls.
  if (Array.isArray(values) && (values[0] as Message)?.type === "tool_call") return { calls: values as ToolCall[] };
  const messages = messagesIn(values);
  const at = messages.findLastIndex((message) => message.type === "ai");
  return messages[at] && { id: messages[at].id ?? String(at), calls: messages[at].tool_calls ?? [] };
}

export function sharesIds(turn?: Turn): boolean {
  return turn !== undefined && new Set(turn.calls.map(({ id }) => id)).size < turn.calls.length;
}

/** The tool messages after the latest turn. */
export function repliesIn(values: unknown): Message[] {
  const messages = messagesIn(values);
  return messages.slice(messages.findLastIndex(({ type }) => type === "ai") + 1).filter((one) => one.tool_call_id);
}

/** LangChain skips a call whose id has a reply anywhere in the thread. This renames such calls of the latest turn. */
export function renameUsedIds(values: unknown): void {
  const messages = messagesIn(values);
  const turn = messages.findLast(({ type }) => type === "ai");
  // A reply that follows the turn is to one of its own calls.
  if (!turn?.tool_calls || turn !== messages.at(-1)) return;
  const used = new Set(messages.map((message) => message.tool_call_id));
  turn.tool_calls = turn.tool_calls.map((call) => {
    const id = used.has(call.id) ? `call_${randomUUID().slice(0, 13)}` : call.id;
    used.add(id);
    return { ...call, id };
  });
}
