// The part of LangGraph that this package uses. Compiled graphs, LangChain agents and deep agents all have it.
import type { AskOptions } from "../ask-options.js";
import type { Json, JsonObject } from "../json.js";
import type { Approval } from "../types.js";

export type NodeList = "*" | string[];

/** LangGraph's own config, with a `thread_id`. */
export type GraphConfig = KnownConfig | (KnownConfig & Record<string, unknown>);

interface KnownConfig {
  configurable?: Record<string, unknown>;
  signal?: AbortSignal;
  interruptBefore?: NodeList;
  interruptAfter?: NodeList;
  recursionLimit?: number;
  context?: unknown;
}

export interface Interrupt {
  id?: string;
  value?: unknown;
  response_schema?: unknown;
}

export interface Task {
  id: string;
  name: string;
  path?: unknown[];
  interrupts: Interrupt[];
  result?: unknown;
  error?: unknown;
  state?: Snapshot | GraphConfig;
}

export interface Snapshot {
  values: unknown;
  tasks: Task[];
  config: GraphConfig;
  parentConfig?: GraphConfig;
  metadata?: { source?: string };
}

interface SavedCheckpoint {
  config: GraphConfig;
  pendingWrites?: [string, string, unknown][];
}

export interface Checkpointer {
  getTuple(config: GraphConfig): Promise<SavedCheckpoint | undefined>;
  putWrites(config: GraphConfig, writes: [string, unknown][], taskId: string): Promise<void>;
  list(config: GraphConfig): AsyncIterable<{ config: GraphConfig }>;
}

/** What callers pass. It is loose, because each framework narrows these methods in its own way. */
export interface Graph<Result = unknown> {
  invoke(input: never, config: never): Promise<Result>;
  getState(config: never): unknown;
}

export interface StreamingGraph<Chunk> extends Graph {
  stream(input: never, config: never): Promise<AsyncIterable<Chunk>>;
}

export interface Pregel {
  invoke(input: unknown, config: GraphConfig): Promise<unknown>;
  stream(input: unknown, config: GraphConfig): Promise<AsyncIterable<unknown>>;
  getState(config: GraphConfig, options?: { subgraphs: boolean }): Promise<Snapshot>;
  updateState(config: GraphConfig, values: unknown, asNode: string): Promise<unknown>;
  /** An agent holds its compiled graph here. */
  graph?: Pregel;
  checkpointer?: Checkpointer | boolean;
  channels?: Record<string, { lc_graph_name: string }>;
  nodes?: Record<string, { subgraphs?: Pregel[]; bound?: { tools?: ({ name?: string; schema?: unknown } | null)[] } }>;
  interruptBefore?: NodeList;
  interruptAfter?: NodeList;
}

export function compiled(graph: Pregel): Pregel {
  return graph.graph ?? graph;
}

export function checkpointerOf(graph: Pregel): Checkpointer | undefined {
  const { checkpointer } = compiled(graph);
  return typeof checkpointer === "object" ? checkpointer : undefined;
}

/** How a raw `interrupt(value)` may be answered. */
export interface QuestionOptions {
  options?: Json[];
  responseSchema?: JsonObject;
  /** What the node gets when the reviewer approves. Giving it offers that decision. */
  approveValue?: Json;
  rejectValue?: Json;
}

export interface GraphOptions extends AskOptions {
  /** For all raw interrupts, or chosen by the interrupt's value. */
  question?: QuestionOptions | ((value: unknown) => QuestionOptions | undefined);
  /** By the node of a breakpoint: where a reviewer may send the graph instead. `__end__` ends it. */
  routes?: Record<string, string[]>;
  /** Lets a new input discard a pause that is still under review. */
  abandonPause?: boolean;
  /** After an `UnfinishedRunError`, asks for a new approval, although the tool may already have run. */
  askAgain?: boolean;
  /** Gets each approval once it has been asked for, before any wait. */
  onApproval?: (approval: Approval) => void;
}
