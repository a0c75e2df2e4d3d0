// One run of an agent, from pause to pause. Mastra pauses at one call at a time.
import type { MessageListInput } from "@mastra/core/agent/message-list";
import { RequestContext } from "@mastra/core/request-context";
import type { ChunkType, FullOutput, MastraModelOutput } from "@mastra/core/stream";
import type { ReviewOptions } from "../agent-run.js";
import { ApprovaldError } from "../errors.js";
import type { StorableRun } from "../stored-run.js";
import type { Verdict } from "../tool-calls.js";
import { callOf } from "./calls.js";
import type { AgentOptions, PausedCall } from "./calls.js";
import { DECLINE, during, refuseDurable, report } from "./delivery.js";
import type { Delivery } from "./delivery.js";
import { copiesOf, endingOf, pauseOf, replaceArgs, restore } from "./storage.js";
import type { AnyAgent, Copy } from "./storage.js";

export interface RunOptions extends ReviewOptions {
  /** Mastra's own options, such as `memory`, `maxSteps` and `structuredOutput`. */
  runOptions?: AgentOptions & { structuredOutput?: object };
  /** With it the run is streamed, and it gets Mastra's chunks. */
  onEvent?: (chunk: ChunkType) => void;
}

/** Either messages to begin with, or a run that Mastra has suspended. */
export interface Position {
  messages?: MessageListInput;
  runId?: string;
  /** Mastra restores these for a suspended run. A run that begins again after an error needs them too. */
  memory?: Pick<NonNullable<AgentOptions["memory"]>, "thread" | "resource">;
  requestContext?: Record<string, unknown>;
  /** Whether it has had `requireToolApproval`, which must hold even if that is not passed again. */
  isGated?: boolean;
  /** The pause as Mastra stored it, to ask again from if its step breaks off. */
  copies?: Copy[];
}

// Where Mastra notes `requireToolApproval`, for a run that began without the adapter.
const GATE_KEYS = ["__mastra_requireToolApproval", "__mastra_requireToolApprovalFallback"];

export class MastraRun implements StorableRun<FullOutput<unknown>, PausedCall> {
  /** What the model was last about to be asked with, in the present step. */
  #lastPrompt?: MessageListInput;

  constructor(
    readonly agent: AnyAgent,
    private position: Position,
    readonly options: RunOptions,
  ) {
    refuseDurable(agent);
    const { thread, resource } = options.runOptions?.memory ?? {};
    if (thread) this.position = { memory: { thread, resource }, ...position };
  }

  async calls(): Promise<PausedCall[]> {
    const pause = await pauseOf(this.agent, this.position.runId);
    if (!pause) return [];
    this.position.requestContext = pause.requestContext;
    this.position.isGated ||=
      Boolean(this.options.runOptions?.requireToolApproval) || GATE_KEYS.some((key) => pause.requestContext?.[key]);
    return [await callOf(this.agent, pause, this.#agentOptions())];
  }

  async advance([verdict]: Verdict<PausedCall>[]): Promise<FullOutput<unknown>> {
    const { messages, runId, ...lasting } = this.position;
    if (!verdict && !messages) throw new ApprovaldError(`The run ${runId} does not wait for an approval.`);
    this.#lastPrompt = undefined;
    if (verdict?.type === "edit") await replaceArgs(this.agent, verdict.call.links.at(-1)!, verdict.args);
    const delivery: Delivery = { verdict };
    const output = await during(delivery, () => this.#run(verdict));
    if (verdict && !delivery.hasArrived) {
      throw new ApprovaldError(`The answer did not reach the agent that called ${verdict.call.name}, so it declined.`);
    }
    if (verdict?.args && !delivery.seenIn) {
      const ending = await endingOf(this.agent, verdict.call.links.at(-1)!);
      if (ending) report(verdict, ending);
    }
    // Only the storage tells whether it is paused. A result does not, if a parallel call still waits.
    this.position = { ...lasting, runId: verdict ? runId : output.runId };
    return output;
  }

  async #run(verdict?: Verdict<PausedCall>): Promise<FullOutput<unknown>> {
    const { agent } = this;
    const { onEvent, signal } = this.options;
    const options = await this.#stepOptions();
    const messages = this.position.messages!;
    const target = { ...options, runId: verdict?.call.links[0]?.runId };
    let output: FullOutput<unknown>;
    if (onEvent) {
      const streamed = (await (verdict
        ? agent.resumeStream(DECLINE, target)
        : agent.stream(messages, options))) as MastraModelOutput<unknown>;
      for await (const chunk of streamed.fullStream) onEvent(chunk as ChunkType);
      output = await streamed.getFullOutput();
    } else {
      output = await (verdict ? agent.resumeGenerate(DECLINE, target) : agent.generate(messages, options));
    }
    // Neither an abort nor a stream's error is thrown.
    signal?.throwIfAborted();
    if (output.error) throw output.error;
    return output;
  }

  #agentOptions(): AgentOptions {
    const { memory, requestContext: kept } = this.position;
    const { runOptions, signal } = this.options;
    const requestContext = runOptions?.requestContext ?? new RequestContext();
    for (const [key, value] of Object.entries(kept ?? {})) {
      if (!requestContext.has(key)) requestContext.set(key, value);
    }
    return { ...(memory && { memory }), ...runOptions, requestContext, abortSignal: signal };
  }

  async #stepOptions(): Promise<AgentOptions> {
    const options = this.#agentOptions();
    const defaults = await this.agent.getDefaultOptions({ requestContext: options.requestContext });
    const { prepareStep = defaults.prepareStep, requireToolApproval = defaults.requireToolApproval } = options;
    return {
      ...options,
      ...(this.position.isGated && requireToolApproval === undefined && { requireToolApproval: true }),
      // When the model fails, Mastra deletes the run, and with it what the approved call gave.
      prepareStep: (step) => {
        this.#lastPrompt = structuredClone(step.messageList.get.all.db());
        return prepareStep?.(step);
      },
    };
  }

  async save(afterError: boolean): Promise<string | undefined> {
    const position = { ...this.position, copies: undefined };
    if (!afterError) {
      const pause = await pauseOf(this.agent, position.runId);
      return JSON.stringify({ ...position, copies: await copiesOf(this.agent, pause?.links ?? []) });
    }
    const messages = this.#lastPrompt ?? position.messages;
    return messages && JSON.stringify({ ...position, runId: undefined, messages });
  }

  async rewind(): Promise<void> {
    await restore(this.agent, this.position.copies ?? []);
  }
}
