// After a restart a server sends the run again, answer and all, and no watch remembers what it did.
import { isTaskStart } from "./callbacks.js";
import type { Metadata } from "./callbacks.js";
import { repliesIn, turnIn } from "./messages.js";
import { refusal } from "./permits.js";
import type { Permit } from "./permits.js";
import { graphOf, nodeOf } from "./watch.js";
import type { Released } from "./watch.js";

const MODEL_NODE = "model_request";

/** Lets such a run go on only from a checkpoint that is plainly past the reviewed calls. */
export class RestartHandler {
  readonly name = "approvald-restarts";
  readonly raiseError = true;
  readonly awaitHandlers = true;
  /** By graph. */
  readonly #firstSteps = new Map<string, number | undefined>();
  readonly #permits: Permit[];
  /** It lasts, since an agent may take a subagent's error for a tool's reply. */
  #isRefused: boolean;

  constructor(permits: Permit[], released: Released) {
    this.#permits = structuredClone(permits); // The watch changes its own.
    this.#isRefused = released !== "calls";
  }

  handleChainStart(...[, input, , , tags = [], metadata]: [0, unknown, 0, 0, string[]?, Metadata?]): void {
    const { run_attempt = 1, langgraph_checkpoint_ns: task, langgraph_step: step } = metadata ?? {};
    if (run_attempt <= 1) return;
    if (task && isTaskStart(tags)) {
      const graph = graphOf(task);
      if (!this.#firstSteps.has(graph)) this.#firstSteps.set(graph, step);
      this.#isRefused ||= step === this.#firstSteps.get(graph) && !this.#mayBeginWith(task, input);
    }
    if (this.#isRefused) throw refusal("the server began this run again, and its answer has been used.");
  }

  #mayBeginWith(task: string, input: unknown): boolean {
    if ([MODEL_NODE, "__start__"].includes(nodeOf(task))) return true;
    // Any other node may stand at a breakpoint, unless it is the tool that holds the subagent, or is within that.
    if (!this.#permits.some(({ taskId }) => taskId && task.includes(taskId))) return false;
    const replied = repliesIn(input).map((reply) => reply.tool_call_id);
    const open = turnIn(input)?.calls.filter(({ id }) => !replied.includes(id));
    return open?.every(({ name }) => this.#permits.every((permit) => permit.name !== name)) ?? false;
  }
}
