// One run of an agent, from pause to pause.
import { RunContext, RunResult, RunState, Runner } from "@openai/agents";
import type { AgentInputItem, NonStreamRunOptions, RunStreamEvent } from "@openai/agents";
import type { ReviewOptions } from "../agent-run.js";
import { ApprovaldError } from "../errors.js";
import type { StorableRun } from "../stored-run.js";
import type { Verdict } from "../tool-calls.js";
import { callsOf, decide, firstAgentsCalls, isSameCall, refuseStandingApprovals } from "./calls.js";
import type { Interruption } from "./calls.js";
import { textWithoutApprovals, withEdits } from "./saved-state.js";
import type { AnyAgent, AnyState } from "./saved-state.js";
import { during, reportHosted, watch } from "./watch.js";

export interface RunOptions<Context> extends ReviewOptions {
  runner?: Runner;
  /** The framework's own options, such as `context` and `maxTurns`. */
  runOptions?: NonStreamRunOptions<Context>;
  /** With it the run is streamed, and it gets the framework's events. */
  onEvent?: (event: RunStreamEvent) => void;
}

export type Input<Context, Starter extends AnyAgent> = string | AgentInputItem[] | RunState<Context, Starter>;

/** The verdicts that `review` has recorded in a state, until the state is run. */
export const reviewed = new WeakMap<AnyState, Verdict<Interruption>[]>();

export class OpenAiRun<Context, Starter extends AnyAgent> implements StorableRun<
  RunResult<Context, Starter>,
  Interruption
> {
  #input: Input<Context, AnyAgent>;
  #isCutOff = false;

  constructor(
    readonly agent: Starter,
    input: Input<Context, Starter>,
    readonly options: RunOptions<Context>,
  ) {
    this.#input = input as Input<Context, AnyAgent>;
    const { context } = options.runOptions ?? {};
    if (context instanceof RunContext) refuseStandingApprovals(context);
  }

  get #state(): AnyState | undefined {
    return this.#input instanceof RunState ? this.#input : undefined;
  }

  async calls(): Promise<Interruption[]> {
    const state = this.#state;
    return state && !reviewed.has(state) ? firstAgentsCalls(state, await callsOf(state, this.agent)) : [];
  }

  async advance(given: Verdict<Interruption>[]): Promise<RunResult<Context, Starter>> {
    const verdicts = (this.#state && reviewed.get(this.#state)) ?? given;
    if (this.#state && !reviewed.delete(this.#state)) await this.#record(this.#state, verdicts);
    const stillPaused = () =>
      verdicts.filter(({ call }) => this.#state?.getInterruptions().some((item) => isSameCall(item, call.item)));
    try {
      const result = await during(verdicts, () => this.#run());
      this.#input = result.state as AnyState;
      const [lost] = stillPaused();
      if (lost)
        throw new ApprovaldError(`The answer does not reach ${lost.call.name}. See its subagent's resumeState.`);
      return result;
    } finally {
      reportHosted(verdicts, this.#state?.history ?? []);
      // The history holds the approval of a hosted call, and the provider may have acted on it.
      const isInFlight = ({ args, call, isTaken }: Verdict<Interruption>) =>
        args && !isTaken && call.item.rawItem.type === "hosted_tool_call";
      this.#isCutOff = stillPaused().some((verdict) => verdict.isTaken) || verdicts.some(isInFlight);
    }
  }

  async #record(state: AnyState, verdicts: Verdict<Interruption>[]): Promise<void> {
    const edits = verdicts
      .filter(({ type }) => type === "edit")
      .map(({ call, args }) => ({ item: call.item, text: JSON.stringify(args) }));
    const next = edits.length > 0 ? await withEdits(this.agent, state, edits) : state;
    decide(next, verdicts);
    watch(next._context, verdicts);
    this.#input = next;
  }

  async #run(): Promise<RunResult<Context, Starter>> {
    const { runner = new Runner(), runOptions, signal, onEvent } = this.options;
    const input = this.#input as Input<Context, Starter>;
    if (!onEvent) return runner.run(this.agent, input, { ...runOptions, signal });
    const streamed = await runner.run(this.agent, input, { ...runOptions, signal, stream: true });
    for await (const event of streamed) onEvent(event);
    await streamed.completed;
    signal?.throwIfAborted(); // An aborted stream simply ends.
    return new RunResult(streamed.state);
  }

  save(afterError: boolean): Promise<string | undefined> {
    const state = afterError && this.#isCutOff ? undefined : this.#state;
    return Promise.resolve(state && textWithoutApprovals(state));
  }
}
