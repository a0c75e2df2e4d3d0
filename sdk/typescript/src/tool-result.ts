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
  if (status === "error" && tool_call_id) return { status: "failed", detail: detailOf(content) };
  const mcp = (output ?? {}) as Returned;
  if (mcp.isError === true && Array.isArray(mcp.content)) return { status: "failed", detail: detailOf(mcp.content) };
  return { status: "succeeded" };
}

/** The content is text, or a list of blocks. */
export function detailOf(content: unknown): string | undefined {
  const texts = [content].flat().map((block) => (block as { text?: unknown } | undefined)?.text ?? block);
  return texts.filter((text) => typeof text === "string").join("\n") || undefined;
}
