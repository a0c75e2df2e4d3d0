// Mastra's own storage: the pause that it holds, and a store for what `resume` has to know.
import { isDeepStrictEqual } from "node:util";
import type { Agent } from "@mastra/core/agent";
import type { WorkflowRunState } from "@mastra/core/workflows";
import { ApprovaldError } from "../errors.js";
import { isPlainObject } from "../json.js";
import type { Store } from "../stored-run.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the framework's own bounds
export type AnyAgent = Agent<any, any, any, any, any>;

export interface ModelCall {
  toolCallId: string;
  toolName: string;
  args: unknown;
}

/** One agent's run, and the call of it that is suspended. */
export interface Link {
  runId: string;
  call: ModelCall;
}

export interface Pause {
  /** From the outermost run, through each delegation, to the call that needs approval. */
  links: Link[];
  requestContext?: Record<string, unknown>;
}

export interface Ending {
  result?: unknown;
  error?: unknown;
}

interface Iteration {
  status: string;
  /** The whole batch, once the call has been resumed and has paused again. */
  payload: ModelCall | ModelCall[];
  output?: Ending & { toolCallId?: string };
  suspendPayload?: { requireToolApproval?: unknown; suspendedToolRunId?: string };
}

interface Snapshot {
  status: string;
  requestContext?: Record<string, unknown>;
  context: Record<
    string,
    { suspendPayload?: { __workflow_meta?: { foreachOutput?: Record<number, Iteration | null> } } }
  >;
}

const OWN_WORKFLOW = "approvald";
const LOOP_WORKFLOW = "agentic-loop";
const STEP_WORKFLOW = "executionWorkflow";

async function workflowsOf(agent: AnyAgent) {
  const workflows = await agent.getMastraInstance()?.getStorage()?.getStore("workflows");
  if (!workflows) throw new TypeError(`Register ${agent.name} on a Mastra instance, which keeps its paused runs.`);
  return workflows;
}

/** The calls of the step that the run is suspended in, each under its position. */
async function batchOf(agent: AnyAgent, runId: string) {
  const workflows = await workflowsOf(agent);
  const snapshot = (await workflows.loadWorkflowSnapshot({ workflowName: LOOP_WORKFLOW, runId })) as Snapshot | null;
  const iterations = Object.values(snapshot?.status === "suspended" ? snapshot.context : {}).flatMap((step) =>
    Object.entries(step?.suspendPayload?.__workflow_meta?.foreachOutput ?? {}),
  );
  return { iterations, requestContext: snapshot?.requestContext };
}

/** How a call ended, while a later one of its step waits. */
export async function endingOf(agent: AnyAgent, { runId, call }: Link): Promise<Ending | undefined> {
  const { iterations } = await batchOf(agent, runId);
  const ended = iterations.map(([, iteration]) => (iteration?.status === "success" ? iteration.output : undefined));
  return ended.findLast((output) => output?.toolCallId === call.toolCallId);
}

/**
 * The first call that waits for approval, in the run or in a subagent's. A result would not do: it
 * names only the outermost and the innermost call, and its arguments may be changed for display.
 */
export async function pauseOf(agent: AnyAgent, runId?: string): Promise<Pause | undefined> {
  await workflowsOf(agent); // So that an agent with no storage is refused before it begins.
  if (!runId) return undefined;
  const { iterations, requestContext } = await batchOf(agent, runId);
  for (const [at, iteration] of iterations) {
    if (iteration?.status !== "suspended") continue;
    const { requireToolApproval, suspendedToolRunId } = iteration.suspendPayload ?? {};
    const inner = (await pauseOf(agent, suspendedToolRunId))?.links ?? [];
    if (suspendedToolRunId ? inner.length === 0 : !requireToolApproval) continue;
    const call = Array.isArray(iteration.payload) ? iteration.payload[Number(at)]! : iteration.payload;
    return { links: [{ runId, call }, ...inner], requestContext };
  }
  return undefined;
}

export interface Copy {
  workflowName: string;
  runId: string;
  resourceId?: string;
  snapshot: WorkflowRunState;
}

/** All that Mastra holds of a pause. It overwrites or deletes that as soon as the run goes on. */
export async function copiesOf(agent: AnyAgent, links: Link[]): Promise<Copy[]> {
  const workflows = await workflowsOf(agent);
  const copies: Copy[] = [];
  for (const { runId } of links) {
    for (const workflowName of [STEP_WORKFLOW, LOOP_WORKFLOW]) {
      const snapshot = await workflows.loadWorkflowSnapshot({ workflowName, runId });
      const { resourceId } = (await workflows.getWorkflowRunById({ workflowName, runId })) ?? {};
      if (!snapshot) throw new ApprovaldError(`Mastra's storage has no ${workflowName} for the paused run ${runId}.`);
      copies.push({ workflowName, runId, resourceId, snapshot });
    }
  }
  return copies;
}

export async function restore(agent: AnyAgent, copies: Copy[]): Promise<void> {
  const workflows = await workflowsOf(agent);
  for (const copy of copies) await workflows.persistWorkflowSnapshot(copy);
}

/** Changes the paused call itself. A hook would not do: tools that a processor supplies have none. */
export async function replaceArgs(agent: AnyAgent, link: Link, args: unknown): Promise<void> {
  const { toolCallId, toolName, args: old } = link.call;
  function rewrite(value: unknown, key?: string): unknown {
    if (Array.isArray(value)) return value.map((element) => rewrite(element));
    // The history is left alone, since an earlier call may look the same.
    if (!isPlainObject(value) || key === "__streamState" || key === "args") return value;
    const isCall = value.toolCallId === toolCallId && value.toolName === toolName && isDeepStrictEqual(value.args, old);
    if (isCall) return { ...value, args };
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, rewrite(member, name)]));
  }
  await restore(agent, rewrite(await copiesOf(agent, [link])) as Copy[]);
}

/** Each entry is the snapshot of a workflow that nobody runs. */
export function storeOf(agent: AnyAgent): Store {
  const nameOf = (key: string) => ({ workflowName: OWN_WORKFLOW, runId: key });
  return {
    get: async (key) => (await (await workflowsOf(agent)).loadWorkflowSnapshot(nameOf(key)))?.value.entry,
    async set(key, entry) {
      const paths = { activePaths: [], activeStepsPath: {}, suspendedPaths: {}, waitingPaths: {}, resumeLabels: {} };
      const snapshot = { runId: key, value: { entry }, context: {}, serializedStepGraph: [], timestamp: Date.now() };
      const workflows = await workflowsOf(agent);
      await workflows.persistWorkflowSnapshot({
        ...nameOf(key),
        snapshot: { status: "suspended", ...snapshot, ...paths },
      });
    },
    delete: async (key) => (await workflowsOf(agent)).deleteWorkflowRunById(nameOf(key)),
  };
}
