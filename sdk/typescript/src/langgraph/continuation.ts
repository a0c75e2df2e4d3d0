// Turns answers into the input that continues the graph.
import { Command, END, messagesStateReducer } from "@langchain/langgraph";
import { ApprovaldError, UnsafeValueError } from "../errors.js";
import { forFramework, isMessage, show } from "../framework-values.js";
import { canonicalJson, isJsonObject, isPlainObject, mapValues, sameJson } from "../json.js";
import type { Json, JsonObject } from "../json.js";
import type { Approval } from "../types.js";
import { compiled } from "./graph.js";
import type { GraphConfig, Pregel } from "./graph.js";
import type { Breakpoint, Pause } from "./pauses.js";

export interface Answered<Source extends Approval = Approval> {
  pause: Pause;
  approval: Source;
}

export interface Continuation {
  resume?: Record<string, unknown>;
  update?: Record<string, unknown>;
  goto?: string;
}

const REDUCING_CHANNELS = ["BinaryOperatorAggregate", "DeltaChannel"];
const REPLACING_CHANNELS = ["LastValue", "AnyValue"];

/** It changes nothing, so it can be tried before a claim, to see whether the answers can be carried out. */
export function planContinuation(graph: Pregel, answers: Answered[]): Continuation {
  const plan: Continuation = {};
  for (const { pause, approval } of answers) {
    const answer = isJsonObject(approval.resume) ? approval.resume[pause.id] : undefined;
    if (answer === undefined) throw new ApprovaldError(`${approval.id} holds no answer to the interrupt ${pause.id}.`);
    if (pause.kind === "interrupt") {
      plan.resume = { ...plan.resume, [pause.id]: forFramework(answer) };
      continue;
    }
    const { update = {}, goto } = answer as { update?: JsonObject; goto?: string };
    if (Object.keys(update).length > 0)
      plan.update = mapValues(update, (value, key) => stateWrite(graph, pause, key, value));
    plan.goto ??= goto;
  }
  return plan;
}

export async function inputFor(
  graph: Pregel,
  config: GraphConfig,
  { resume, update, goto }: Continuation,
): Promise<unknown> {
  // goto only adds a destination, so the nodes that were to come next have to go first.
  if (goto) await graph.updateState(config, null, END);
  const destination = goto === END ? undefined : goto;
  return resume || update || destination ? new Command({ resume, update, goto: destination }) : null;
}

/** The reviewer edited the whole value, so a reducer must not add it to the old one. */
function stateWrite(graph: Pregel, pause: Breakpoint, key: string, edited: Json): unknown {
  const { channels = {} } = compiled(graph);
  const isStateKey = Object.hasOwn(channels, key) && !/^__|:/.test(key);
  const channel = isStateKey ? channels[key]!.lc_graph_name : "";
  const original = (pause.values as Record<string, unknown>)[key];
  let value = restore(edited, original);
  if (Array.isArray(original) && original.some(isMessage)) value = messagesStateReducer([], value as []);
  if (REDUCING_CHANNELS.includes(channel)) return { __overwrite__: value };
  if (REPLACING_CHANNELS.includes(channel)) return value;
  throw new UnsafeValueError(`The edit sets "${key}", which is not a key of the state that can be replaced.`);
}

/** Whatever the reviewer left as it was shown is the original again, be it a message or a Date. */
function restore(edited: Json, original: unknown): unknown {
  if (original !== undefined && sameJson(edited, show(original))) return original;
  if (Array.isArray(edited) && Array.isArray(original)) {
    const kept = new Map(original.map((element: unknown) => [canonicalJson(show(element)), element]));
    return edited.map((element, at) => kept.get(canonicalJson(element)) ?? restore(element, original[at]));
  }
  if (isJsonObject(edited) && isPlainObject(original) && Object.keys(edited).every((key) => key !== "__proto__")) {
    return mapValues(edited, (member, key) =>
      restore(member, Object.hasOwn(original, key) ? original[key] : undefined),
    );
  }
  return forFramework(edited);
}
