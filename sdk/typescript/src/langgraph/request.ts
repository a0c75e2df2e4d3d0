// The request for a pause, and what it records for the process that resumes it.
import { requestFields } from "../ask-options.js";
import { show } from "../framework-values.js";
import { isPlainObject, withoutUndefined } from "../json.js";
import type { JsonObject } from "../json.js";
import { recordOf } from "../progress.js";
import { SUBAGENT_LABEL } from "../tool-calls.js";
import type { Approval, ApprovalRequest } from "../types.js";
import { compiled } from "./graph.js";
import type { GraphConfig, GraphOptions, NodeList, Pregel } from "./graph.js";
import { sharesIds, turnIn } from "./messages.js";
import { among } from "./pauses.js";
import type { Breakpoint, InterruptPause, Pause } from "./pauses.js";
import { dropPythonEdits, isFromMiddleware, ownSchemas, shownReview } from "./tool-review.js";
import type { Sighting } from "./watch.js";

// A label and not metadata, because labels are in the digest: other content never finds this approval.
const PAUSE_LABEL = "approvald.pause";

/** Kept in `metadata.approvald`. */
export interface RunRecord {
  /** A hash of the input that began the run. */
  input?: string;
  expires_in?: number;
  interrupt_before?: NodeList;
  interrupt_after?: NodeList;
  /** LangChain's middleware raised the interrupt, about the model's message with the id `turn`. */
  middleware?: boolean;
  turn?: string;
}

export function isFor(approval: Approval, pause: Pause): boolean {
  return approval.interrupt_id === pause.id && approval.labels[PAUSE_LABEL] === pause.fingerprint;
}

export function runRecordOf(approval?: Approval): RunRecord | undefined {
  return approval?.labels[PAUSE_LABEL] === undefined ? undefined : recordOf(approval);
}

export interface Asker {
  graph: Pregel;
  threadId: string;
  config: GraphConfig;
  options: GraphOptions;
  inputDigest?: string;
}

/** `earlier` is an open approval of the same pause. The process that made it may have seen more than this one. */
export async function requestFor(
  pause: Pause,
  asker: Asker,
  seen?: Sighting,
  earlier?: Approval,
): Promise<ApprovalRequest> {
  const { config, options, graph } = asker;
  const record: RunRecord = {
    input: asker.inputDigest,
    expires_in: options.expiresIn,
    interrupt_before: config.interruptBefore,
    interrupt_after: config.interruptAfter,
    middleware: runRecordOf(earlier)?.middleware ?? (isFromMiddleware(pause, seen?.node) || undefined),
    turn: runRecordOf(earlier)?.turn ?? seen?.turn,
  };
  const subagent = earlier ? earlier.labels[SUBAGENT_LABEL] : seen?.subagent;
  const common = {
    ...requestFields(options),
    thread_id: asker.threadId,
    labels: { ...options.labels, [PAUSE_LABEL]: pause.fingerprint, ...(subagent && { [SUBAGENT_LABEL]: subagent }) },
    metadata: { ...options.metadata, approvald: withoutUndefined(record) as JsonObject },
  };
  if (pause.kind === "breakpoint") return { ...common, ...breakpointFields(pause, asker) };
  if (!isToolReview(pause.interrupt.value)) return { ...common, ...questionFields(pause, options) };

  const own = await ownSchemas(graph, pause);
  const schemaOf = (name: string) => {
    // Another schema would make it another request, and undo a decision that has been made.
    if (earlier) return earlier.review_configs.find((one) => one.action_name === name)?.args_schema;
    return own.get(name) ?? seen?.offered?.get(name);
  };
  const interrupt = await shownReview(pause, schemaOf);
  const hasSharedIds = seen?.hasSharedIds ?? sharesIds(turnIn(pause.values));
  const wasEditable = earlier?.review_configs.some((one) => one.allowed_decisions.includes("edit"));
  const canEdit = wasEditable ?? !hasSharedIds;
  if (!canEdit) dropPythonEdits(interrupt);
  return { ...common, interrupt };
}

function questionFields({ interrupt }: InterruptPause, { question }: GraphOptions): Partial<ApprovalRequest> {
  const answers = typeof question === "function" ? question(interrupt.value) : question;
  return {
    interrupt: show(interrupt),
    dialect: "question",
    options: answers?.options,
    response_schema: answers?.responseSchema,
    approve_value: answers?.approveValue,
    reject_value: answers?.rejectValue,
  };
}

/** LangChain's batch, its per-call mode, or Agent Inbox's list. */
function isToolReview(value: unknown): boolean {
  const keys = [
    "actionRequests",
    "action_requests",
    "reviewConfigs",
    "review_configs",
    "actionRequest",
    "action_request",
  ];
  return [value]
    .flat()
    .some((one) => isPlainObject(one) && (one.type === "tool_approval" || keys.some((key) => key in one)));
}

function breakpointFields(pause: Breakpoint, asker: Asker): Partial<ApprovalRequest> {
  const hasKeys = isPlainObject(pause.values);
  // A node that was sent its own input would not see an edit of the state.
  const mayEdit = pause.isSteerable && hasKeys && !pause.hasSends;
  const args = show(hasKeys ? pause.values : { state: pause.values ?? null }) as JsonObject;
  const place = `The graph is paused ${pause.stage} ${pause.node}. Next: ${pause.next.join(", ") || "the end"}.`;
  const isUntried = pause.isDeclared && !pause.hasFailed;
  const description = isUntried ? place : `${place} If this node has begun before, it may have acted already.`;
  return {
    interrupt_id: pause.id,
    action_requests: [
      { name: pause.node, kind: "node", stage: pause.stage, args, description, routes: routesAt(pause, asker) },
    ],
    review_configs: [
      { action_name: pause.node, allowed_decisions: mayEdit ? ["approve", "edit", "reject"] : ["approve", "reject"] },
    ],
  };
}

function routesAt(pause: Breakpoint, { options: { routes = {} } }: Asker): string[] | undefined {
  return pause.isSteerable && Object.hasOwn(routes, pause.node) ? routes[pause.node] : undefined;
}

export function checkRoutes({ graph, config, options: { routes = {} } }: Asker): void {
  const { nodes = {}, interruptBefore } = compiled(graph);
  for (const [from, targets] of Object.entries(routes)) {
    const unknown = [from, ...targets].find((node) => node !== "__end__" && !Object.hasOwn(nodes, node));
    if (unknown !== undefined)
      throw new TypeError(`routes names "${unknown}", which is no node of a graph in this process.`);
    const others = targets.filter((node) => node !== "__end__" && node !== from);
    const [skipped] = among(others, config.interruptBefore ?? interruptBefore);
    if (skipped) throw new TypeError(`A route to ${skipped} would skip the breakpoint before it.`);
  }
}
