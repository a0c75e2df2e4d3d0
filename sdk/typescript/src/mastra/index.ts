// Mastra: answers the tool calls that need approval, an agent's own and its subagents'.
import type { MessageListInput } from "@mastra/core/agent/message-list";
import type { ChunkType, FullOutput } from "@mastra/core/stream";
import { runToEnd } from "../agent-run.js";
import { eitherSignal } from "../deadline.js";
import { isPlainObject } from "../json.js";
import type { About, Ignored, Progress } from "../progress.js";
import { resumeRun, startRun } from "../stored-run.js";
import type { StoreOptions } from "../stored-run.js";
import { streamOf } from "../streamed.js";
import type { Streamed } from "../streamed.js";
import { MastraRun } from "./agent-run.js";
import type { Position, RunOptions } from "./agent-run.js";
import { storeOf } from "./storage.js";
import type { AnyAgent } from "./storage.js";

export type { RunOptions };

/** Messages, or a run that Mastra has suspended for an approval. */
export type Input = MessageListInput | { runId: string };

type Output = FullOutput<unknown>;

/** Takes the place of `agent.generate`, and goes on until no call waits for approval. */
export async function run(agent: AnyAgent, input: Input, options: RunOptions = {}): Promise<Output> {
  const own = withOneSignal(options);
  return runToEnd(new MastraRun(agent, positionOf(input), own), own);
}

/** Takes the place of `agent.stream`. It yields Mastra's chunks across all pauses. */
export function stream(agent: AnyAgent, input: Input, options: RunOptions = {}): Streamed<ChunkType, Output> {
  return streamOf(options, (hooks) => run(agent, input, { ...options, ...hooks }));
}

/** Runs the agent until it ends or has to wait. A paused run stays in Mastra's storage. */
export async function start(agent: AnyAgent, input: Input, options: RunOptions = {}): Promise<Progress<Output>> {
  const own = { ...withOneSignal(options), store: storeOf(agent) };
  return startRun(`mastra:${agent.id}`, new MastraRun(agent, positionOf(input), own), own);
}

/** Continues the run that a webhook is about, up to its next pause or its end. */
export async function resume(
  agent: AnyAgent,
  about: About,
  options: Omit<RunOptions, "threadId"> & Pick<StoreOptions, "askAgain"> = {},
): Promise<Progress<Output> | Ignored> {
  const own = { ...withOneSignal(options), store: storeOf(agent) };
  return resumeRun(`mastra:${agent.id}`, (text) => new MastraRun(agent, JSON.parse(text) as Position, own), about, own);
}

function positionOf(input: Input): Position {
  const isRun = isPlainObject(input) && "runId" in input && !("role" in input);
  return isRun ? { runId: input.runId } : { messages: input };
}

function withOneSignal(options: RunOptions): RunOptions {
  return { ...options, signal: eitherSignal(options.signal, options.runOptions?.abortSignal) };
}
