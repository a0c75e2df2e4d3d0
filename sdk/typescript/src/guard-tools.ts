import { guard } from "./guard.js";
import type { Gate, GuardOptions } from "./guard.js";
import { isPlainObject } from "./json.js";
import { SUBAGENT_LABEL } from "./tool-calls.js";

type AnyFunction = (...parameters: never[]) => unknown;

/** A guarded function is asynchronous, whatever it was before. */
type Guarded<Tool> = Tool extends (...parameters: infer Parameters) => infer Result
  ? (...parameters: Parameters) => Result | Promise<Awaited<Result>>
  : Tool;

const GATE_KEYS: (keyof Gate)[] = [
  "allowedDecisions",
  "when",
  "description",
  "argsSchema",
  "schema",
  "reviewResult",
  "parameters",
  "passThrough",
];

/**
 * Guards some of a list or a record of tools, and returns them all in the same shape. A tool is a
 * function, a LangChain tool or a Vercel AI tool. Those that `gates` leaves out run unreviewed.
 */
export function guardTools<Tools extends readonly object[] | Record<string, object>>(
  tools: Tools,
  gates: Record<string, boolean | Gate>,
  options: Omit<GuardOptions, "name" | "interruptId"> = {},
): { [Key in keyof Tools]: Guarded<Tools[Key]> } {
  const named: [string, object][] = Array.isArray(tools)
    ? tools.map((tool: { name: string }) => [tool.name, tool])
    : Object.entries(tools);
  const names = named.map(([name]) => name);
  checkGates(gates, names);
  const guarded = named.map(([name, tool]): [string, object] => {
    const gate = Object.hasOwn(gates, name) && gates[name];
    return [name, gate ? guardTool(tool, { ...options, ...(gate === true ? {} : gate), name }) : tool];
  });
  return (Array.isArray(tools) ? guarded.map(([, tool]) => tool) : Object.fromEntries(guarded)) as never;
}

/** Without `names`, only the gates' shapes are checked. `keys` are the options that a gate may have. */
export function checkGates(gates: unknown, names?: string[], keys: string[] = GATE_KEYS): void {
  if (!isPlainObject(gates)) throw new TypeError("The gates must be a plain object, keyed by tool name.");
  for (const [name, gate] of Object.entries(gates)) {
    // A misspelt name would leave the real tool ungated.
    if (names && !names.includes(name)) {
      throw new TypeError(`No tool is named "${name}". The tools are: ${names.join(", ")}.`);
    }
    checkGate(name, gate, keys);
  }
}

function checkGate(name: string, gate: unknown, keys: string[]): void {
  if (typeof gate === "boolean") return;
  if (!isPlainObject(gate)) throw new TypeError(`The gate of ${name} must be true, false or an object.`);
  const unknown = Object.keys(gate).find((key) => !keys.includes(key));
  if (unknown) throw new TypeError(`The gate of ${name} has "${unknown}". It may have: ${keys.join(", ")}.`);
}

function guardTool(tool: object, options: GuardOptions): object {
  if (typeof tool === "function") return guard(tool as AnyFunction, options);
  const members = tool as Record<string, unknown>;
  const key = ["func", "execute"].find((candidate) => typeof members[candidate] === "function");
  if (!key) throw new TypeError(`${options.name} has no \`func\` or \`execute\`. Guard the function inside it.`);
  const copy = Object.create(Object.getPrototypeOf(tool) as object) as object;
  const own = { ...options, schema: options.schema ?? schemaOf(members), passThrough: true };
  const original = members[key] as (...parameters: unknown[]) => unknown;
  const plain = guard(original, own);
  function guarded(this: unknown, ...parameters: unknown[]): unknown {
    const subagent = subagentOf(parameters[2] as LangChainConfig | undefined);
    const labelled = subagent && guard(original, { ...own, labels: { ...own.labels, [SUBAGENT_LABEL]: subagent } });
    return (labelled || plain).apply(this, parameters);
  }
  return Object.assign(copy, tool, { [key]: guarded });
}

interface LangChainConfig {
  metadata?: { lc_agent_name?: string; langgraph_checkpoint_ns?: string };
}

/** A LangChain agent is a subagent if it runs within another graph's task. */
function subagentOf(config?: LangChainConfig): string | undefined {
  return config?.metadata?.langgraph_checkpoint_ns?.includes("|") ? config.metadata.lc_agent_name : undefined;
}

function schemaOf(tool: Record<string, unknown>): object | undefined {
  // Its schema describes `{ input }`, while its function gets the string alone.
  const takesText = (tool.constructor as { lc_name?: () => string } | undefined)?.lc_name?.() === "DynamicTool";
  return takesText ? { type: "string" } : ((tool.schema ?? tool.inputSchema) as object | undefined);
}
