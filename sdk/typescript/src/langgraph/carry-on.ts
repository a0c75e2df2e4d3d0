// A note on the thread, from a run that failed after its approved step, that the next one may go on unasked.
// Only the run that saw the failure knows that. A checkpoint looks the same while a tool is running.
import { v5 as uuid } from "uuid";
import { checkpointerOf } from "./graph.js";
import type { GraphConfig, Pregel } from "./graph.js";
import type { Pause } from "./pauses.js";
import { ServerGraph } from "./server.js";

/** `left` lets one run go on. `taken` means that one has. */
export type Note = "none" | "left" | "taken";

/** Writes to a checkpoint cannot be changed, so each turn of the note is one more, and an odd count is `left`. */
interface Tally {
  count: number;
  add: () => Promise<void>;
}

async function tallyOf(graph: Pregel, config: GraphConfig, pauses: Pause[]): Promise<Tally> {
  const place = uuid(`approvald:carry-on:${pauses.map(({ id }) => id).join()}`, uuid.URL);
  if (graph instanceof ServerGraph) {
    const kept = (await graph.metadata(config)).approvald as { place: string; count: number } | undefined;
    const count = kept?.place === place ? kept.count : 0;
    return { count, add: () => graph.annotate(config, { approvald: { place, count: count + 1 } }) };
  }
  const checkpointer = checkpointerOf(graph);
  const saved = await checkpointer?.getTuple({ configurable: { checkpoint_ns: "", ...config.configurable } });
  // LangGraph passes over the writes of a task that it does not know.
  const idOf = (count: number) => uuid(String(count), place);
  let count = 0;
  while (saved?.pendingWrites?.some(([id]) => id === idOf(count))) count++;
  const add = async () => saved && checkpointer?.putWrites(saved.config, [["__no_writes__", null]], idOf(count));
  return { count, add };
}

export async function readNote(graph: Pregel, config: GraphConfig, pauses: Pause[]): Promise<Note> {
  if (!pauses.some((pause) => pause.hasFailed)) return "none";
  const { count } = await tallyOf(graph, config, pauses);
  return count === 0 ? "none" : count % 2 ? "left" : "taken";
}

export async function leaveNote(graph: Pregel, config: GraphConfig, pauses: Pause[]): Promise<void> {
  // A task that did not fail may stand at a breakpoint of its own, which going on would pass.
  if (pauses.some((pause) => pause.kind === "breakpoint" && !pause.hasFailed)) return;
  const { count, add } = await tallyOf(graph, config, pauses);
  if (count % 2 === 0) await add();
}

/** Returns whether there was one to take. */
export async function takeNote(graph: Pregel, config: GraphConfig, pauses: Pause[]): Promise<boolean> {
  if (!pauses.some((pause) => pause.hasFailed)) return false;
  const { count, add } = await tallyOf(graph, config, pauses);
  if (count % 2) await add();
  return count % 2 === 1;
}
