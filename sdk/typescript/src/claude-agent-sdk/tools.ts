// Which tools are reviewed, and how a call of one is shown.
import type { Options } from "@anthropic-ai/claude-agent-sdk";
import { checkGates } from "../guard-tools.js";
import { consult } from "../guard.js";
import type { Gate } from "../guard.js";
import type { JsonObject } from "../json.js";
import { readArgs } from "../tool-calls.js";
import type { ToolCall } from "../tool-calls.js";
import { jsonSchemaOf, parseEdit } from "../tool-schema.js";
import { checkOptions } from "./checks.js";

const GATE_KEYS = ["allowedDecisions", "when", "description", "argsSchema", "schema"] as const;

export type ToolGate = Pick<Gate, (typeof GATE_KEYS)[number]>;

export interface Agent {
  options?: Options;
  /** By Claude Code's names, such as `Bash` and `mcp__shop__refund`. A tool that is left out runs unreviewed. */
  interruptOn: Record<string, boolean | ToolGate>;
}

export class GatedTools {
  readonly options: Options;
  readonly #named: Agent["interruptOn"];
  readonly #gates = new Map<string, ToolGate>();

  constructor({ options = {}, interruptOn }: Agent) {
    checkGates(interruptOn, undefined, [...GATE_KEYS]);
    [this.options, this.#named] = [options, { ...interruptOn }];
    // These run shell commands too, and Monitor does so under Bash's allow rules.
    const shells = interruptOn.Bash ? { Monitor: true, PowerShell: true } : {};
    for (const [name, gate] of Object.entries<boolean | ToolGate | undefined>({ ...shells, ...interruptOn })) {
      if (gate) this.#gates.set(name, gate === true ? {} : gate);
    }
    checkOptions(options, [...this.#gates.keys()]);
  }

  has(name: string): boolean {
    return this.#gates.has(name);
  }

  checkNames(tools: string[]): void {
    // The list has the Agent tool under a name that no hook is given.
    const names = tools.map((name) => (name === "Task" ? "Agent" : name));
    checkGates(this.#named, names);
  }

  async needsReview(name: string, args: unknown): Promise<boolean> {
    const gate = this.#gates.get(name);
    return gate !== undefined && (await consult(gate.when, args as JsonObject)).isGated;
  }

  async callOf(id: string, name: string, input: unknown, subagent?: string): Promise<ToolCall> {
    const { schema = this.#schemaOf(name), argsSchema, description, allowedDecisions } = this.#gates.get(name)!;
    const read = readArgs(() => input);
    return {
      id,
      name,
      ...read,
      description,
      subagent,
      decisions: allowedDecisions ?? ["approve", "edit", "reject"],
      schema: argsSchema ?? (await jsonSchemaOf(schema)),
      checkEdit: (edit) => parseEdit(schema, edit),
    };
  }

  /** Only an in-process server gives its schemas. The rest stay inside Claude Code. */
  #schemaOf(name: string): object | undefined {
    for (const [server, config] of Object.entries(this.options.mcpServers ?? {})) {
      const { instance } = config as { instance?: { _registeredTools?: Record<string, { inputSchema?: object }> } };
      for (const [tool, { inputSchema }] of Object.entries(instance?._registeredTools ?? {})) {
        if (`mcp__${server}__${tool}`.replace(/[^\w-]/g, "_") === name) return inputSchema;
      }
    }
    return undefined;
  }
}
