// What the adapter adds to a graph's stream.
import type { Answered } from "./continuation.js";
import type { GraphConfig } from "./graph.js";

export function checkStreams(graph: { stream?: unknown }): void {
  if (typeof graph.stream !== "function") throw new TypeError("This graph cannot stream. Use run or resume.");
}

/**
 * The chunks of the adapter's own mode, `approvals`, wrapped as LangGraph wraps those of this config.
 * LangGraph itself has nothing to send in a mode that it does not know.
 */
export function announcements(asked: Answered[], config: GraphConfig): unknown[] {
  const { streamMode, subgraphs, encoding } = config as Record<string, unknown>;
  if (encoding || ![streamMode].flat().includes("approvals")) return [];
  const labels = [...(subgraphs ? [[]] : []), ...(Array.isArray(streamMode) ? ["approvals"] : [])];
  const chunks = asked.map(({ approval }) => approval);
  return labels.length > 0 ? chunks.map((chunk) => [...labels, chunk]) : chunks;
}

/** For a caller that wants no chunks. */
export async function resultOfAll<Result>(chunks: AsyncGenerator<unknown, Result>): Promise<Result> {
  for (;;) {
    const next = await chunks.next();
    if (next.done) return next.value;
  }
}
