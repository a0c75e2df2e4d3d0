// Runs a graph to its end in this process, waiting at each pause.
import { announcements, checkStreams, resultOfAll } from "./chunks.js";
import type { Graph, GraphConfig, GraphOptions, StreamingGraph } from "./graph.js";
import { open } from "./opening.js";
import { ThreadRun } from "./thread.js";

/** Takes the place of `graph.invoke(input, config)`, and returns the final result. */
export async function run<Result>(
  graph: Graph<Result>,
  input: unknown,
  config: GraphConfig,
  options: GraphOptions = {},
): Promise<Result> {
  return (await resultOfAll(toTheEnd(new ThreadRun(graph, config, options), input, false))) as Result;
}

/** Takes the place of `graph.stream(input, config)`. It yields LangGraph's own chunks, across all pauses. */
export async function* stream<Chunk = unknown>(
  graph: StreamingGraph<Chunk>,
  input: unknown,
  config: GraphConfig,
  options: GraphOptions = {},
): AsyncGenerator<Chunk, void> {
  checkStreams(graph);
  yield* toTheEnd(new ThreadRun(graph, config, options), input, true) as AsyncGenerator<Chunk>;
}

async function* toTheEnd(thread: ThreadRun, input: unknown, isStreaming: boolean): AsyncGenerator<unknown, unknown> {
  for (let step = await open(thread, input); ;) {
    const result = step && (yield* thread.execution.take(step, isStreaming));
    const pauses = await thread.pausesAfter(step);
    if (pauses.length === 0) return result;
    const asked = await thread.ask(pauses);
    yield* announcements(asked, thread.config);
    step = await thread.waitAndClaim(asked);
  }
}
