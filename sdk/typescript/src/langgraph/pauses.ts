// Reads where a thread is paused. Only the checkpoint counts, since a later process has nothing else.
import { argsDigest } from "../digest.js";
import { ApprovaldError } from "../errors.js";
import { show } from "../framework-values.js";
import { checkpointerOf, compiled } from "./graph.js";
import type { GraphConfig, Interrupt, NodeList, Pregel, Snapshot, Task } from "./graph.js";

interface BasePause {
  id: string;
  /** A hash of what the reviewer is shown. LangGraph reuses ids for other content. */
  fingerprint: string;
  /** The state of the graph or subgraph that is paused. */
  values: unknown;
  /** What waits here has run, and has thrown. */
  hasFailed: boolean;
}

export interface InterruptPause extends BasePause {
  kind: "interrupt";
  interrupt: Interrupt;
  task: Task;
  checkpoint: GraphConfig;
  isNested: boolean;
}

/** A stop between two steps: a static breakpoint, or a run that was cut off. */
export interface Breakpoint extends BasePause {
  kind: "breakpoint";
  node: string;
  stage: "before" | "after";
  next: string[];
  /** The graph is known to have a breakpoint here. */
  isDeclared: boolean;
  /** It is the one pause of a graph in this process, so it can be sent elsewhere. */
  isSteerable: boolean;
  /** A coming node gets its input from a `Send`, and not from the state. */
  hasSends: boolean;
}

export type Pause = InterruptPause | Breakpoint;

export const CONTROL_WRITES = ["__error__", "__error_source_node__", "__interrupt__", "__resume__"];

/** In an order that every process agrees on, with breakpoints first. */
export async function readPauses(graph: Pregel, config: GraphConfig): Promise<Pause[]> {
  const snapshot = await graph.getState(config, { subgraphs: true });
  const pauses = await pausesIn(graph, snapshot, config);
  const key = (pause: Pause) => `${pause.kind} ${pause.id}`;
  return pauses.sort((a, b) => (key(a) < key(b) ? -1 : 1));
}

/** `config` is given only for the outermost graph. */
async function pausesIn(graph: Pregel, snapshot: Snapshot, config?: GraphConfig): Promise<Pause[]> {
  const tasks = await unfinishedTasks(graph, snapshot);
  const pauses: Pause[] = [];
  const unexplained: Task[] = [];
  for (const task of tasks) {
    const inner = isSnapshot(task.state) ? await pausesIn(graph, task.state) : [];
    pauses.push(
      ...(inner.length > 0 ? inner : task.interrupts.map((one) => interruptPause(one, task, snapshot, !config))),
    );
    if (inner.length + task.interrupts.length === 0) unexplained.push(task);
  }
  if (pauses.length === 0) return breakpointsIn(graph, snapshot, tasks, config);
  // A task that was cut off beside a paused one would run again with that one's answer.
  return [...(await breakpointsIn(graph, snapshot, unexplained)), ...pauses];
}

function isSnapshot(state: Task["state"]): state is Snapshot {
  return state !== undefined && "tasks" in state;
}

/** A task that has finished still lists its answered interrupt while a parallel one is paused. */
async function unfinishedTasks(graph: Pregel, snapshot: Snapshot): Promise<Task[]> {
  if (snapshot.tasks.length < 2) return snapshot.tasks;
  const saved = await checkpointerOf(graph)?.getTuple(snapshot.config);
  const outputs = (saved?.pendingWrites ?? []).filter(([, channel]) => !CONTROL_WRITES.includes(channel));
  const unfinished = snapshot.tasks.filter((task) => task.result == null && !outputs.some(([id]) => id === task.id));
  return unfinished.length > 0 ? unfinished : snapshot.tasks.map((task) => ({ ...task, interrupts: [] }));
}

function interruptPause(found: Interrupt, task: Task, { values, config }: Snapshot, isNested: boolean): InterruptPause {
  const { id, value = null, response_schema } = found;
  if (!id) throw new ApprovaldError(`The interrupt in ${task.name} has no id, so no answer can be tied to it.`);
  const interrupt = { id, value, response_schema: response_schema ?? undefined };
  return {
    kind: "interrupt",
    id,
    fingerprint: argsDigest(show(interrupt)),
    values,
    hasFailed: Boolean(task.error),
    interrupt,
    task,
    checkpoint: config,
    isNested,
  };
}

async function breakpointsIn(
  graph: Pregel,
  snapshot: Snapshot,
  tasks: Task[],
  config?: GraphConfig,
): Promise<Breakpoint[]> {
  const checkpointId = snapshot.config.configurable?.checkpoint_id;
  if (typeof checkpointId !== "string") return [];
  const next = namesOf(tasks);
  const before = config ? among(next, config.interruptBefore ?? compiled(graph).interruptBefore) : [];
  const after = config ? await justStoppedAfter(graph, snapshot, config) : [];
  const isDeclared = before.length + after.length > 0;
  const stops = [
    ...after.map((node) => ({ node, stage: "after" as const })),
    ...(isDeclared ? before : next).map((node) => ({ node, stage: "before" as const })),
  ];
  // Each node gets its own approval, so that a rule or a freeze on its name always applies.
  return stops.map(({ node, stage }) => ({
    kind: "breakpoint",
    id: stops.length === 1 ? checkpointId : `${checkpointId}:${stage}:${node}`,
    fingerprint: argsDigest(show({ node, stage, next, values: snapshot.values })),
    values: snapshot.values,
    hasFailed: hasFailed(tasks.filter((task) => stage === "after" || task.name === node)),
    node,
    stage,
    next,
    isDeclared,
    isSteerable: isDeclared && stops.length === 1 && compiled(graph).channels !== undefined,
    hasSends: tasks.some((task) => task.path?.[0] === "__pregel_push"),
  }));
}

async function justStoppedAfter(graph: Pregel, snapshot: Snapshot, config: GraphConfig): Promise<string[]> {
  const declared = config.interruptAfter ?? compiled(graph).interruptAfter;
  if (!declared?.length || snapshot.metadata?.source !== "loop" || !snapshot.parentConfig) return [];
  const previous = await graph.getState(snapshot.parentConfig);
  return among(namesOf(previous.tasks), declared).filter((node) => node !== "__start__");
}

function hasFailed(tasks: Task[]): boolean {
  return tasks.length > 0 && tasks.every((task) => task.error);
}

function namesOf(tasks: Task[]): string[] {
  return [...new Set(tasks.map((task) => task.name))].sort();
}

export function among(nodes: string[], declared: NodeList = []): string[] {
  return nodes.filter((node) => declared === "*" || declared.includes(node));
}

/** Whether the task has saved answers. Once it has thrown or returned, it uses those in place of any new one. */
export async function keepsAnswers(graph: Pregel, { checkpoint, task }: InterruptPause): Promise<boolean> {
  const writes = (await checkpointerOf(graph)?.getTuple(checkpoint))?.pendingWrites ?? [];
  return writes.some(([taskId, channel]) => taskId === task.id && channel === "__resume__");
}

/** Whether a graph runs inside the task, with checkpoints of its own, as a subagent does. */
export async function hasInnerGraph(graph: Pregel, threadId: string, pause: InterruptPause): Promise<boolean> {
  const checkpointer = checkpointerOf(graph);
  if (pause.isNested || !checkpointer) return true; // A server does not tell.
  for await (const { config } of checkpointer.list({ configurable: { thread_id: threadId } })) {
    const namespace = String(config.configurable?.checkpoint_ns);
    if (namespace.startsWith(`${pause.task.name}:${pause.task.id}`) || namespace === pause.task.name) return true;
  }
  return false;
}
