// OpenAI Agents: answers the interruptions of tools that have `needsApproval`.
import type { RunResult, RunState, RunStreamEvent } from "@openai/agents";
import { reviewCalls, runToEnd } from "../agent-run.js";
import type { ReviewOptions } from "../agent-run.js";
import { eitherSignal } from "../deadline.js";
import { ApprovaldError, StalePauseError } from "../errors.js";
import { sameJson } from "../json.js";
import type { About, Ignored, Progress } from "../progress.js";
import { resumeRun, startRun } from "../stored-run.js";
import type { StoreOptions } from "../stored-run.js";
import { streamOf } from "../streamed.js";
import type { Streamed } from "../streamed.js";
import type { Verdict } from "../tool-calls.js";
import type { Claim } from "../types.js";
import { OpenAiRun, reviewed } from "./agent-run.js";
import type { Input, RunOptions } from "./agent-run.js";
import { byAgent, callsOf, decide } from "./calls.js";
import type { Interruption } from "./calls.js";
import { stateFrom } from "./saved-state.js";
import type { AnyAgent, AnyState } from "./saved-state.js";
import { watch } from "./watch.js";

export type { ReviewOptions, RunOptions };

/** Takes the place of the framework's `run`, and goes on until no interruption is left. */
export async function run<Starter extends AnyAgent, Context = undefined>(
  agent: Starter,
  input: Input<Context, Starter>,
  options: RunOptions<Context> = {},
): Promise<RunResult<Context, Starter>> {
  const own = withOneSignal(options);
  return runToEnd(new OpenAiRun(agent, input, own), own);
}

/** Like `run`, and yields the framework's events across all pauses. */
export function stream<Starter extends AnyAgent, Context = undefined>(
  agent: Starter,
  input: Input<Context, Starter>,
  options: RunOptions<Context> = {},
): Streamed<RunStreamEvent, RunResult<Context, Starter>> {
  return streamOf(options, (hooks) => run(agent, input, { ...options, ...hooks }));
}

/** Runs the agent until it ends or has to wait. A paused run goes into `store`. */
export async function start<Starter extends AnyAgent, Context = undefined>(
  agent: Starter,
  input: Input<Context, Starter>,
  options: RunOptions<Context> & StoreOptions,
): Promise<Progress<RunResult<Context, Starter>>> {
  const own = withOneSignal(options);
  return startRun(`openai-agents:${agent.name}`, new OpenAiRun(agent, input, own), own);
}

/** Continues the run that a webhook is about, up to its next pause or its end. */
export async function resume<Starter extends AnyAgent, Context = undefined>(
  agent: Starter,
  about: About,
  options: Omit<RunOptions<Context> & StoreOptions, "threadId">,
): Promise<Progress<RunResult<Context, Starter>> | Ignored> {
  const own = withOneSignal(options);
  const load = async (text: string) =>
    new OpenAiRun(agent, (await stateFrom(agent, text, own.runOptions?.context)) as RunState<Context, Starter>, own);
  return resumeRun(`openai-agents:${agent.name}`, load, about, own);
}

/**
 * For a loop of your own: has a state's interruptions decided, and records the answers in it. It
 * offers no edit, which needs a new state. Where several agents wait, it returns the last one's claim.
 */
export async function review<Context, Starter extends AnyAgent>(
  given: RunState<Context, Starter>,
  options: ReviewOptions = {},
): Promise<Claim | undefined> {
  const state = given as AnyState;
  const paused = () => state.getInterruptions().map(({ rawItem }) => JSON.stringify(rawItem));
  const asked = paused();
  const isStillPaused = () => sameJson(asked, paused());
  const verdicts: Verdict<Interruption>[] = [];
  let claim: Claim | undefined;
  for (const calls of byAgent(await callsOf(state))) {
    const answered = await reviewCalls(calls, options, () => {
      if (!isStillPaused()) throw new StalePauseError("The calls changed while they were reviewed.");
    });
    verdicts.push(...answered.verdicts);
    claim = answered.claim ?? claim;
  }
  decide(state, verdicts);
  watch(state._context, verdicts);
  reviewed.set(state, verdicts);
  if (verdicts.some(({ args }) => args)) refuseCopies(state, isStillPaused);
  return claim;
}

/** Each copy of the state would run the approved calls once more. */
function refuseCopies(state: AnyState, holdsApproval: () => boolean): void {
  const toJSON = state.toJSON.bind(state);
  state.toJSON = (options) => {
    if (holdsApproval()) throw new ApprovaldError("This state holds an approval. Run it before you store it.");
    return toJSON(options);
  };
}

function withOneSignal<Options extends { signal?: AbortSignal; runOptions?: { signal?: AbortSignal } }>(
  options: Options,
): Options {
  return { ...options, signal: eitherSignal(options.signal, options.runOptions?.signal) };
}
