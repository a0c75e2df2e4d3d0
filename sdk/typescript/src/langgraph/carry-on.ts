// A note on the thread, from a run that failed after its approved step, that the next one may go on unasked.
// Only the run that saw the failure knows that. A checkpoint looks the same while a tool is running.
import { randomUUID } from "node:crypto";
import { v5 as uuid } from "@langchain/core/utils/uuid";
import { checkpointerOf } from "./graph.js";
import type { GraphConfig, Pregel } from "./graph.js";
import type { Pause } from "./pauses.js";
import { ServerGraph } from "./server.js";

/** `left` lets one run go on. `taken` means that one has. */
export type Note = "none" | "left" | "taken";

/** Writes to a checkpoint cannot be changed, so each turn of the note is one more, and an odd count is `left`. */
interface Tally {
  count: number;
  /** Of several runs that add to the same count, it is true for one. */
  add: () => Promise<boolean>;
}

function tallyOf(graph: Pregel, config: GraphConfig, pauses: Pause[]): Promise<Tally> {
  const place = uuid(`approvald:carry-on:${pauses.map(({ id }) => id).join()}`, uuid.URL);
  return graph instanceof ServerGraph ? tallyOnServer(graph, config, place) : tallyInCheckpoint(graph, config, place);
}

async function tallyOnServer(graph: ServerGraph, config: GraphConfig, place: string): Promise<Tally> {
  async function read(): Promise<number> {
    const kept = (await graph.metadata(config)).approvald as { place: string; count: number } | undefined;
    return kept?.place === place ? kept.count : 0;
  }
  const count = await read();
  async function addIfUnchanged(): Promise<boolean> {
    if ((await read()) !== count) return false;
    await graph.annotate(config, { approvald: { place, count: count + 1 } });
    return true;
  }
  return { count, add: () => graph.underLock(config, uuid(String(count), place), addIfUnchanged) };
}

async function tallyInCheckpoint(graph: Pregel, config: GraphConfig, place: string): Promise<Tally> {
  const checkpointer = checkpointerOf(graph);
  const saved = await checkpointer?.getTuple({ configurable: { checkpoint_ns: "", ...config.configurable } });
  // LangGraph passes over the writes of a task that it does not know.
  const idOf = (count: number) => uuid(String(count), place);
  let count = 0;
  while (saved?.pendingWrites?.some(([id]) => id === idOf(count))) count++;
  async function add(): Promise<boolean> {
    if (!checkpointer || !saved) return false;
    // A checkpointer keeps a task's first write, and drops a rival's.
    const own = randomUUID();
    await checkpointer.putWrites(saved.config, [["__no_writes__", own]], idOf(count));
    return Boolean((await checkpointer.getTuple(saved.config))?.pendingWrites?.some(([, , value]) => value === own));
  }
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

/** Returns whether there was one, and this run has got it. */
export async function takeNote(graph: Pregel, config: GraphConfig, pauses: Pause[]): Promise<boolean> {
  if (!pauses.some((pause) => pause.hasFailed)) return false;
  const { count, add } = await tallyOf(graph, config, pauses);
  return count % 2 === 1 && add();
}
