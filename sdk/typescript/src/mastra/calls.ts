// A pause as a call to review.
import type { AgentExecutionOptionsBase } from "@mastra/core/agent";
import { isToolBackgroundEligible } from "@mastra/core/background-tasks";
import type { ToolBackgroundConfig } from "@mastra/core/background-tasks";
import { ApprovaldError } from "../errors.js";
import { isPlainObject } from "../json.js";
import { readArgs } from "../tool-calls.js";
import type { ToolCall } from "../tool-calls.js";
import { jsonSchemaOf, parseEdit } from "../tool-schema.js";
import type { AnyAgent, Link, ModelCall, Pause } from "./storage.js";

export type AgentOptions = AgentExecutionOptionsBase<unknown>;

export interface PausedCall extends ToolCall {
  links: Link[];
}

const DELEGATION = "agent-";
// Mastra reads these from a model's arguments, and does not hand them to the tool.
const CONTROL_KEYS = ["resumeData", "suspendedToolCallId", "suspendedToolRunId", "_background"];
// And it sets these on a delegation, whatever the model wrote.
const DELEGATION_KEYS = ["threadId", "resourceId"];

function isDelegation(toolName: string): boolean {
  return toolName.startsWith(DELEGATION);
}

/** What the tool gets of the arguments that a model wrote. */
export function toolArgs(toolName: string, args: unknown): unknown {
  const others = isDelegation(toolName) ? [...CONTROL_KEYS, ...DELEGATION_KEYS] : CONTROL_KEYS;
  return isPlainObject(args) ? Object.fromEntries(Object.entries(args).filter(([key]) => !others.includes(key))) : args;
}

export async function callOf(agent: AnyAgent, { links }: Pause, options: AgentOptions): Promise<PausedCall> {
  const { toolCallId: id, toolName: name, args } = links.at(-1)!.call;
  const subagents = links.slice(0, -1).map(({ call }) => call.toolName.slice(DELEGATION.length));
  if (links.slice(0, -1).some(({ call }) => hasResumeData(call))) {
    throw new ApprovaldError(`The model put resumeData into a delegation, so no answer would reach ${name}.`);
  }
  const { owner, tool } = await findTool(agent, subagents, name, options);
  const background = { toolName: name, toolConfig: tool?.background, agentConfig: owner?.getBackgroundTasksConfig() };
  if (agent.getMastraInstance()?.backgroundTaskManager && isToolBackgroundEligible(background)) {
    throw new ApprovaldError(`${name} can run as a background task, which Mastra may repeat on one approval.`);
  }
  const schema = tool?.inputSchema;
  return {
    id,
    name,
    ...readArgs(() => toolArgs(name, args)),
    ...(hasResumeData(links.at(-1)!.call) && { fault: "A call that needs approval cannot have resumeData." }),
    schema: await jsonSchemaOf(schema),
    checkEdit: (edit) => {
      const key = Object.keys(edit).find((key) => !Object.hasOwn(toolArgs(name, edit) as object, key));
      if (key) throw new ApprovaldError(`Mastra keeps ${key} for itself.`);
      return parseEdit(schema, edit);
    },
    subagent: subagents.at(-1),
    links,
  };
}

/** Mastra prefers it to what a run is resumed with, and a tool takes it for a person's answer. */
function hasResumeData({ args }: ModelCall): boolean {
  return isPlainObject(args) && args.resumeData != null;
}

interface Tool {
  inputSchema?: unknown;
  background?: ToolBackgroundConfig;
}

async function findTool(
  owner: AnyAgent,
  [next, ...deeper]: string[],
  name: string,
  options: AgentOptions,
): Promise<{ owner?: AnyAgent; tool?: Tool }> {
  const { requestContext } = options;
  if (next !== undefined) {
    const subagent = (await owner.listAgents({ requestContext }))[next] as Partial<AnyAgent> | undefined;
    return subagent?.listTools ? findTool(subagent as AnyAgent, deeper, name, { requestContext }) : {};
  }
  const { toolsets = {} } = { ...(await owner.getDefaultOptions({ requestContext })), ...options };
  const given: unknown[] = [await owner.listTools({ requestContext }), ...Object.values(toolsets)];
  // Of tools with one name, the last wins.
  const tool = (given as Record<string, Tool>[]).findLast((tools) => Object.hasOwn(tools, name))?.[name];
  if (tool) return { owner, tool };
  // Those of a workspace or a delegation exist only as Mastra builds them for the model.
  const built = await owner.getToolsForExecution({ requestContext, toolsets });
  return { owner, tool: { inputSchema: built[name]?.parameters } };
}
