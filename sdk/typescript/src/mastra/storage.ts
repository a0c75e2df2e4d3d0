// Mastra's own storage: the pause that it holds, and a store for what `resume` has to know.
import type { Agent } from "@mastra/core/agent";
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

interface Iteration {
  status: string;
  /** The whole batch, once the call has been resumed and has paused again. */
  payload: ModelCall | ModelCall[];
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

async function workflowsOf(agent: AnyAgent) {
  const workflows = await agent.getMastraInstance()?.getStorage()?.getStore("workflows");
  if (!workflows) throw new TypeError(`Register ${agent.name} on a Mastra instance, which keeps its paused runs.`);
  return workflows;
}

/**
 * The first call that waits for approval, in the run or in a subagent's. A result would not do: it
 * names only the outermost and the innermost call, and its arguments may be changed for display.
 */
export async function pauseOf(agent: AnyAgent, runId?: string): Promise<Pause | undefined> {
  const workflows = await workflowsOf(agent);
  const found = runId && (await workflows.loadWorkflowSnapshot({ workflowName: "agentic-loop", runId }));
  const snapshot = found as unknown as Snapshot | undefined;
  if (!runId || snapshot?.status !== "suspended") return undefined;
  const iterations = Object.values(snapshot.context).flatMap((step) =>
    Object.entries(step?.suspendPayload?.__workflow_meta?.foreachOutput ?? {}),
  );
  for (const [at, iteration] of iterations) {
    if (iteration?.status !== "suspended") continue;
    const { requireToolApproval, suspendedToolRunId } = iteration.suspendPayload ?? {};
    const inner = (await pauseOf(agent, suspendedToolRunId))?.links ?? [];
    if (suspendedToolRunId ? inner.length === 0 : !requireToolApproval) continue;
    const call = Array.isArray(iteration.payload) ? iteration.payload[Number(at)]! : iteration.payload;
    return { links: [{ runId, call }, ...inner], requestContext: snapshot.requestContext };
  }
  return undefined;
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
