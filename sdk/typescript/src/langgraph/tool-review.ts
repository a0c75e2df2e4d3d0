// The interrupts of LangChain's human-in-the-loop middleware, batched and per-call.
import { forFramework, show } from "../framework-values.js";
import { isJsonObject, isPlainObject } from "../json.js";
import type { Json, JsonObject } from "../json.js";
import { jsonSchemaOf, parseEdit } from "../tool-schema.js";
import type { Approval } from "../types.js";
import { checkpointerOf, compiled } from "./graph.js";
import type { Pregel } from "./graph.js";
import type { InterruptPause, Pause } from "./pauses.js";

export const MIDDLEWARE_NODE = "HumanInTheLoopMiddleware.after_model";

/** A model may write any JSON as a call's arguments, and the service takes only an object. */
export function asObject(args: unknown): object {
  return isPlainObject(args) ? args : { arguments: args ?? null };
}

export function isPerCall(pause: Pause): pause is InterruptPause {
  const value = pause.kind === "interrupt" && pause.interrupt.value;
  return isPlainObject(value) && value.type === "tool_approval";
}

export function isBatch(pause: Pause): pause is InterruptPause {
  return pause.kind === "interrupt" && pause.task.name === MIDDLEWARE_NODE;
}

/** Other code may raise the same shape from inside a tool, and then applies the decision itself. */
export function isFromMiddleware(pause: Pause, innermostNode?: string): boolean {
  return innermostNode === MIDDLEWARE_NODE || [isPerCall, isBatch].some((is) => is(pause));
}

/** The paused graph's tools' schemas, by name. A server's, or those of a graph inside a tool, are out of reach. */
export async function ownSchemas(root: Pregel, pause: InterruptPause): Promise<Map<unknown, unknown>> {
  if (pause.task.name !== MIDDLEWARE_NODE && (await holdsGraph(root, pause))) return new Map();
  let graph: Pregel | undefined = compiled(root);
  for (const part of namespaceOf(pause).split("|")) {
    if (part && !/^\d+$/.test(part)) graph = graph?.nodes?.[part.split(":")[0]!]?.subgraphs?.[0];
  }
  return graph ? toolSchemas(graph) : new Map();
}

export function toolSchemas(graph: Pregel): Map<unknown, unknown> {
  const tools = Object.values(compiled(graph).nodes ?? {}).flatMap((node) => node.bound?.tools ?? []);
  return new Map(tools.map((tool) => [tool?.name, tool?.schema]));
}

function namespaceOf({ checkpoint }: InterruptPause): string {
  return (checkpoint.configurable?.checkpoint_ns as string | undefined) ?? "";
}

async function holdsGraph(graph: Pregel, pause: InterruptPause): Promise<boolean> {
  const checkpoint_ns = [namespaceOf(pause), `${pause.task.name}:${pause.task.id}`].filter(Boolean).join("|");
  const thread_id = pause.checkpoint.configurable?.thread_id;
  return Boolean(await checkpointerOf(graph)?.getTuple({ configurable: { thread_id, checkpoint_ns } }));
}

/** The interrupt as it is posted: with an object for each call's arguments, and a schema for each edit. */
export async function shownReview(pause: InterruptPause, schemaOf: (name: string) => unknown): Promise<JsonObject> {
  const shown = show(pause.interrupt) as JsonObject;
  const { value } = shown;
  if (!isJsonObject(value)) return shown;
  for (const action of isPerCall(pause) ? [value] : objectsIn(value.actionRequests)) {
    if (action.args !== undefined) action.args = asObject(action.args) as JsonObject;
  }
  await addSchemas(shown, schemaOf);
  return shown;
}

/** For calls that share an id. Python's middleware would run an edit of one in place of each. */
export function dropPythonEdits(interrupt: JsonObject): void {
  for (const config of objectsIn(at(interrupt, "value", "review_configs"))) {
    const allowed = config.allowed_decisions;
    if (Array.isArray(allowed)) config.allowed_decisions = allowed.filter((decision) => decision !== "edit");
  }
}

/** Gives the interrupt a JSON Schema for each edit that has none. */
export async function addSchemas(interrupt: JsonObject, schemaOf: (name: string) => unknown): Promise<void> {
  const jsonFor = (name?: Json) => jsonSchemaOf(typeof name === "string" ? schemaOf(name) : undefined);
  for (const config of objectsIn(at(interrupt, "value", "reviewConfigs"))) {
    const schema = config.argsSchema ?? (await jsonFor(config.actionName));
    if (schema) config.argsSchema = schema;
  }
  // In per-call mode, LangChain describes an edit's arguments only for a Zod 4 object.
  const edit = at(interrupt, "value", "type") === "tool_approval" ? editFields(interrupt.response_schema) : undefined;
  const schema = edit && !at(edit, "args", "properties") && (await jsonFor(at(interrupt, "value", "name")));
  if (schema) edit.args = schema;
}

function editFields(answers?: Json): JsonObject | undefined {
  const variants = objectsIn(at(answers, "oneOf") ?? at(answers, "anyOf") ?? [answers ?? null]);
  return variants.map((one) => at(one, "properties", "edited_action", "properties")).find(isJsonObject);
}

function at(value: Json | undefined, ...keys: string[]): Json | undefined {
  return keys.reduce((inner, key) => (isJsonObject(inner) ? inner[key] : undefined), value);
}

function objectsIn(list?: Json): JsonObject[] {
  return Array.isArray(list) ? list.filter(isJsonObject) : [];
}

/** In a batch the tool refuses a bad edit itself. In per-call mode it would fail the node, after the claim. */
export async function checkEdit(graph: Pregel, pause: Pause, approval: Approval): Promise<void> {
  const [action, edit] = [approval.action_requests[0], approval.decisions[0]?.edited_action];
  if (!isPerCall(pause) || !action || !edit || approval.status !== "decided") return;
  await parseEdit((await ownSchemas(graph, pause)).get(action.name), forFramework(edit.args));
}
