// Reads and rewrites a run's state in its serialized form, the only one that shows subagents' runs.
import { RunContext, RunState } from "@openai/agents";
import type { Agent, RunToolApprovalItem } from "@openai/agents";
import { isPlainObject, mapValues } from "../json.js";
import type { JsonObject } from "../json.js";

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the framework's own bound
export type AnyAgent = Agent<any, any>;
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as above
export type AnyState = RunState<any, AnyAgent>;

interface FunctionCall {
  type: "function_call";
  callId: string;
  name: string;
  namespace?: string;
  arguments: string;
}

export interface SavedTool {
  parameters?: JsonObject;
  outputSchema?: JsonObject;
}

interface Decisions {
  approved: boolean | string[];
  rejected: boolean | string[];
}

/** The parts that are used here. */
export interface Saved {
  currentAgent: { name: string; identity?: string };
  context: {
    context: unknown;
    functionApprovals?: { agentIdentity: string; approvals: Record<string, Decisions> }[];
    approvalInvocations?: { agentIdentity: string; invocations: Record<string, string> }[];
  };
  lastProcessedResponse?: { functions: { toolCall: FunctionCall; tool: SavedTool }[] };
  /** Paused subagents' states as text, under keys that end in the id of the call that began each. */
  pendingAgentToolRuns: Record<string, string>;
}

/** It leaves out the application's context, which need not be JSON. */
export function savedOf(state: AnyState): Saved {
  const context: unknown = state._context.context;
  state._context.context = {};
  try {
    return JSON.parse(state.toString()) as Saved;
  } finally {
    state._context.context = context;
  }
}

function withSubagents(saved: Saved): Saved[] {
  const inner = Object.values(saved.pendingAgentToolRuns).map((text) => JSON.parse(text) as Saved);
  return [saved, ...inner.flatMap(withSubagents)];
}

function changeEach(saved: Saved, change: (one: Saved) => Saved): Saved {
  const changeText = (text: string) => JSON.stringify(changeEach(JSON.parse(text) as Saved, change));
  return { ...change(saved), pendingAgentToolRuns: mapValues(saved.pendingAgentToolRuns, changeText) };
}

function isCallOf({ rawItem }: RunToolApprovalItem, value: object): boolean {
  const keys = ["type", "callId", "name", "namespace", "arguments"] as const;
  return keys.every((key) => (value as FunctionCall)[key] === (rawItem as FunctionCall)[key]);
}

export function toolOf(saved: Saved, item: RunToolApprovalItem): SavedTool | undefined {
  return withSubagents(saved)
    .filter((one) => one.currentAgent.name === item.agent.name)
    .flatMap((one) => one.lastProcessedResponse?.functions ?? [])
    .find(({ toolCall }) => isCallOf(item, toolCall))?.tool;
}

/**
 * The state as it would be had the model sent these arguments. So the framework validates an edit,
 * shows it to guardrails, and binds the approval to it.
 */
export async function withEdits(
  agent: AnyAgent,
  state: AnyState,
  edits: { item: RunToolApprovalItem; text: string }[],
): Promise<AnyState> {
  function rewrite(value: unknown, owner: unknown): unknown {
    if (Array.isArray(value)) return value.map((element) => rewrite(element, owner));
    if (!isPlainObject(value)) return value;
    const edit = edits.find(({ item }) => item.agent.name === owner && isCallOf(item, value));
    if (edit) return { ...value, arguments: edit.text };
    // A parent's state repeats the calls of its subagents, each beside its agent's name.
    const inner = value.rawItem && isPlainObject(value.agent) ? value.agent.name : owner;
    return mapValues(value, (member) => rewrite(member, inner));
  }
  const saved = changeEach(savedOf(state), (one) => rewrite(one, one.currentAgent.name) as Saved);
  return RunState.fromStringWithContext(agent, JSON.stringify(saved), state._context);
}

/** Only the call that began a paused subagent stays approved, since that has to be entered again. */
export function textWithoutApprovals(state: AnyState): string {
  const saved = JSON.parse(state.toString()) as Saved;
  const states = withSubagents(saved);
  const isUnderWay = (identity: string, callId: string) =>
    states.some(
      ({ currentAgent, pendingAgentToolRuns }) =>
        (currentAgent.identity ?? currentAgent.name) === identity &&
        Object.keys(pendingAgentToolRuns).some((key) => key.endsWith(`:${callId}`)),
    );
  // The application may have rejected a call that waits, which the approval then does not show.
  const paused = state.getInterruptions().map(({ rawItem }) => ("callId" in rawItem ? rawItem.callId : undefined));
  const isRejected = (identity: string, callId: string) =>
    paused.includes(callId) &&
    (saved.context.functionApprovals ?? [])
      .filter(({ agentIdentity }) => agentIdentity === identity)
      .flatMap(({ approvals }) => Object.values(approvals))
      .some(({ rejected }) => Array.isArray(rejected) && rejected.includes(callId));
  const cleared = ({ functionApprovals = [], approvalInvocations = [], ...rest }: Saved["context"]) => ({
    ...rest,
    approvals: {},
    hostedMcpApprovals: undefined,
    functionApprovals: functionApprovals.map(({ agentIdentity, approvals }) => ({
      agentIdentity,
      approvals: mapValues(approvals, ({ approved, rejected, ...messages }) => ({
        ...messages,
        approved: Array.isArray(approved) ? approved.filter((id) => isUnderWay(agentIdentity, id)) : [],
        rejected: Array.isArray(rejected) ? rejected.filter((id) => isRejected(agentIdentity, id)) : rejected,
      })),
    })),
    approvalInvocations: approvalInvocations.map(({ agentIdentity, invocations }) => ({
      agentIdentity,
      invocations: Object.fromEntries(
        Object.entries(invocations).filter(([id]) => isUnderWay(agentIdentity, id) || isRejected(agentIdentity, id)),
      ),
      approvals: {},
    })),
  });
  return JSON.stringify(changeEach(saved, (one) => ({ ...one, context: cleared(one.context) })));
}

/** A `context` replaces the one that was stored. */
export async function stateFrom(agent: AnyAgent, text: string, context: unknown): Promise<AnyState> {
  if (context instanceof RunContext) return RunState.fromStringWithContext(agent, text, context);
  const state = await RunState.fromString(agent, text);
  if (context !== undefined) state._context.context = context;
  return state;
}
