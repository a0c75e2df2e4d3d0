// Vercel AI 6 and 7: answers the approval requests of tools that need one.
/* eslint-disable @typescript-eslint/no-explicit-any -- each version has its own ModelMessage */
import { runToEnd } from "../agent-run.js";
import type { ReviewOptions } from "../agent-run.js";
import { ApprovaldError } from "../errors.js";
import type { About, Ignored, Progress } from "../progress.js";
import { resumeRun, startRun } from "../stored-run.js";
import type { StorableRun, StoreOptions } from "../stored-run.js";
import { VercelRun } from "./agent-run.js";
import type { Ended } from "./agent-run.js";
import { messagesFrom } from "./history.js";

export type { Ended };

export interface RunOptions extends ReviewOptions {
  /** The very tools that `generate` passes on. They give the schemas for edits, and are watched as they run. */
  tools?: Record<string, object>;
}

export interface StartOptions extends StoreOptions {
  tools: Record<string, object>;
  /** Tells this agent's stored runs from another's, where they share a store and a webhook. */
  name?: string;
}

type Generate<Result, ModelMessage> = (messages: NoInfer<ModelMessage>[]) => Result | PromiseLike<Result>;

/**
 * Calls `generate` with the history until no approval request is left, as in
 * `run((messages) => generateText({ model, tools, messages }), "Refund order A-1001.", { tools })`.
 */
export async function run<Result, ModelMessage extends { role: string } = any>(
  generate: Generate<Result, ModelMessage>,
  history: string | readonly ModelMessage[],
  options: RunOptions = {},
): Promise<Ended<Result, ModelMessage>> {
  return runToEnd(runOf(generate, history, options), options);
}

/** Like `run`, until it ends or has to wait. A paused history goes into `store`. */
export async function start<Result, ModelMessage extends { role: string } = any>(
  generate: Generate<Result, ModelMessage>,
  history: string | readonly ModelMessage[],
  options: StartOptions,
): Promise<Progress<Ended<Result, ModelMessage>>> {
  return startRun(ownerOf(options), runOf(strictly(generate), history, options), options);
}

/** Continues the run that a webhook is about, up to its next pause or its end. */
export async function resume<Result, ModelMessage extends { role: string } = any>(
  generate: Generate<Result, ModelMessage>,
  about: About,
  options: Omit<StartOptions, "threadId">,
): Promise<Progress<Ended<Result, ModelMessage>> | Ignored> {
  const load = (text: string) => runOf(strictly(generate), messagesFrom(text) as unknown as ModelMessage[], options);
  return resumeRun(ownerOf(options), load, about, options);
}

function runOf<Result, ModelMessage>(
  generate: Generate<Result, ModelMessage>,
  history: string | readonly ModelMessage[],
  { tools }: RunOptions,
): StorableRun<Ended<Result, ModelMessage>> {
  return new VercelRun(generate as never, history as never, tools) as never;
}

interface MaybeStream {
  finishReason: string | PromiseLike<string>;
  fullStream?: AsyncIterable<{ type: string; error?: unknown }>;
}

/** A stream whose later step fails still resolves. That must not pass for the run's end. */
function strictly<Result, ModelMessage>(generate: Generate<Result, ModelMessage>): Generate<Result, ModelMessage> {
  return async (messages) => {
    const result = await generate(messages);
    const stream = result as MaybeStream;
    if (["error", "other"].includes(await stream.finishReason)) {
      for await (const { type, error } of stream.fullStream ?? []) {
        if (type === "error") throw error;
        if (type === "abort") throw new ApprovaldError("The stream was aborted.");
      }
    }
    return result;
  };
}

function ownerOf({ tools, name = "" }: StartOptions): string {
  if (!tools) throw new TypeError("Pass `tools`. Without them, a model's error would lose what an approved call did.");
  return `vercel-ai:${name}`;
}
