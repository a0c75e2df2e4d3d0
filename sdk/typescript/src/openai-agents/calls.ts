// A state's interruptions as calls to review, and their verdicts as the state's own decisions.
import type { RunContext, RunToolApprovalItem } from "@openai/agents";
import { ApprovaldError, UnsafeValueError } from "../errors.js";
import { forFramework } from "../framework-values.js";
import { parseJson, sameJson } from "../json.js";
import { readArgs } from "../tool-calls.js";
import type { ToolCall, Verdict } from "../tool-calls.js";
import { jsonSchemaOf, parseEdit } from "../tool-schema.js";
import type { DecisionType } from "../types.js";
import { savedOf, toolOf } from "./saved-state.js";
import type { AnyAgent, AnyState, SavedTool } from "./saved-state.js";

type RawItem = RunToolApprovalItem["rawItem"];

export interface Interruption extends ToolCall {
  item: RunToolApprovalItem;
  /** Whether the tool takes its input as text, and not as JSON. */
  isFreeText: boolean;
}

/**
 * Those that the application has rejected itself are left out. Those that it has approved are not.
 * An edit is offered only with `starter`, the run's first agent, which a new state is built from.
 */
export async function callsOf(state: AnyState, starter?: AnyAgent): Promise<Interruption[]> {
  refuseStandingApprovals(state._context);
  const items = state.getInterruptions().filter((item) => decisionOn(state, item) !== false);
  if (items.length === 0) return [];
  const twin = items.find((item) => items.some((other) => other !== item && isSameCall(item, other)));
  if (twin) {
    throw new ApprovaldError(`Two runs of ${twin.agent.name} wait under one call id, so one answer would decide both.`);
  }
  const saved = savedOf(state);
  return Promise.all(
    items.map(async (item) => {
      const tool = toolOf(saved, item);
      const isFreeText = tool !== undefined && (!tool.parameters || tool.parameters.type === "string");
      // The framework has bound a decided call to its present arguments.
      const isEditable = starter && tool && !isFreeText && decisionOn(state, item) === undefined;
      return {
        item,
        id: idOf(item.rawItem),
        name: item.name ?? item.rawItem.type,
        bareName: bareNameOf(item),
        isFreeText,
        ...argsOf(item.rawItem, isFreeText),
        schema: isEditable ? await jsonSchemaOf(tool.parameters) : undefined,
        // The framework holds arguments to Zod's schema, and never to a plain one.
        checkEdit: (edit: unknown) => parseEdit(tool?.parameters, edit),
        decisions: decisionsFor(tool, Boolean(isEditable)),
        subagent: item.agent === (starter ?? state.currentAgent) ? undefined : item.agent.name,
      };
    }),
  );
}

/** Each agent's calls are an approval of their own, so that a rule for a subagent's label allows no other's. */
export function byAgent(calls: Interruption[]): Interruption[][] {
  const agents = new Set(calls.map(({ item }) => item.agent));
  return [...agents].map((agent) => calls.filter(({ item }) => item.agent === agent));
}

/** The others wait for a later pause. One that the application has approved would not wait, but run. */
export function firstAgentsCalls(state: AnyState, calls: Interruption[]): Interruption[] {
  const [first = [], ...others] = byAgent(calls);
  if (others.flat().some(({ item }) => mayBeApproved(state, item))) {
    throw new ApprovaldError("Several agents wait in this state. Pass it without approvals of your own.");
  }
  return first;
}

function mayBeApproved(state: AnyState, item: RunToolApprovalItem): boolean {
  if (item.rawItem.type === "function_call") return decisionOn(state, item) === true;
  // The other kinds are kept under keys of their own, so any approval of the call's id counts.
  const records = Object.values(state._context.toJSON().approvals);
  return records.some(({ approved }) => Array.isArray(approved) && approved.includes(idOf(item.rawItem)));
}

export function refuseStandingApprovals(context: RunContext<unknown>): void {
  const [name] = Object.entries(context.toJSON().approvals).find(([, { approved }]) => approved === true) ?? [];
  if (name !== undefined) {
    throw new ApprovaldError(`alwaysApprove would let ${name} run with no review. Approve it with a policy rule.`);
  }
}

function decisionOn(state: AnyState, item: RunToolApprovalItem): boolean | undefined {
  // The key holds the namespace, and the agent tells a subagent's call from its parent's.
  const { functionToolStateKey: toolName = item.name ?? "" } = item as { functionToolStateKey?: string };
  const call = { toolName, callId: idOf(item.rawItem), agent: item.agent };
  return item.rawItem.type === "function_call" ? state._context.isToolApproved(call) : undefined;
}

function decisionsFor(tool: SavedTool | undefined, isEditable: boolean): DecisionType[] {
  const decisions: DecisionType[] = isEditable ? ["approve", "edit", "reject"] : ["approve", "reject"];
  // A response goes in as a rejection's message. Only a function with free output gives that as its result.
  return tool && !tool.outputSchema ? [...decisions, "respond"] : decisions;
}

function bareNameOf({ name, rawItem }: RunToolApprovalItem): string | undefined {
  return rawItem.type === "function_call" && name?.includes(".") ? name.split(".").at(-1) : undefined;
}

export function idOf(raw: RawItem): string {
  return ("callId" in raw ? raw.callId : ((raw.providerData?.id as string | undefined) ?? raw.id)) ?? "";
}

export function isSameCall(a: RunToolApprovalItem, b: RunToolApprovalItem): boolean {
  return a.agent === b.agent && idOf(a.rawItem) === idOf(b.rawItem);
}

export function argsOf(raw: RawItem, isFreeText: boolean): Pick<ToolCall, "args" | "fault"> {
  return readArgs(() => contentOf(raw, isFreeText));
}

/** Each kind of call keeps what will run in a place of its own. */
function contentOf(raw: RawItem, isFreeText: boolean): unknown {
  switch (raw.type) {
    case "function_call": {
      if (isFreeText) return { input: raw.arguments };
      const args = parseJson(raw.arguments);
      forFramework(args); // It throws if the tool would get something else from `JSON.parse`.
      return args;
    }
    case "shell_call":
      return raw.action;
    case "apply_patch_call":
      return raw.operation;
    case "computer_call":
      return raw.actions?.length ? { actions: raw.actions } : raw.action;
    case "hosted_tool_call": {
      const hosted: Record<string, unknown> = raw.providerData ?? {};
      const args = raw.arguments ?? hosted.arguments;
      // Two MCP servers may have a tool of the same name.
      return {
        server_label: hosted.server_label,
        arguments: typeof args === "string" && args ? parseJson(args) : args,
      };
    }
    default:
      throw new UnsafeValueError("The call is of a kind that cannot be shown to a reviewer.");
  }
}

/** Approves each call only as the state holds it now, which after an edit is not as it was asked. */
export function decide(state: AnyState, verdicts: Verdict<Interruption>[]): void {
  const items = state.getInterruptions();
  for (const verdict of verdicts) {
    const { call, args } = verdict;
    const item = items.find((one) => isSameCall(one, call.item));
    if (!item || (args && !sameJson(argsOf(item.rawItem, call.isFreeText).args, args))) {
      throw new ApprovaldError(`The paused call of ${call.name} is not the one that was approved.`);
    }
    if (args) state.approve(item);
    else state.reject(item, { message: verdict.replyText });
  }
}
