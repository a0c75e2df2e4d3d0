// Some tools return their failure, and do not throw it.
import type { OutcomeReport } from "./types.js";

export type Result = Omit<OutcomeReport, "action">;

interface Returned {
  isError?: unknown;
  status?: unknown;
  tool_call_id?: unknown;
  content?: unknown;
}

/** It knows an MCP result, and LangChain's tool message, alone or paired with an artifact. */
export function resultOf(output: unknown): Result {
  const [first] = Array.isArray(output) && output.length === 2 ? (output as unknown[]) : [output];
  const { status, tool_call_id, content } = (first ?? {}) as Returned;
  if (status === "error" && tool_call_id) return failureWith(content);
  const mcp = (output ?? {}) as Returned;
  return mcp.isError === true && Array.isArray(mcp.content) ? failureWith(mcp.content) : { status: "succeeded" };
}

/** The content is text, or a list of blocks. */
export function failureWith(content: unknown): Result {
  const texts = [content].flat().map((block) => (block as { text?: unknown } | undefined)?.text ?? block);
  return { status: "failed", detail: texts.filter((text) => typeof text === "string").join("\n") || undefined };
}
