// A local MCP server's tool gives only the content of a result, and drops its `isError`.
import { MCPServerSSE, MCPServerStdio, MCPServerStreamableHttp } from "@openai/agents";

interface Server {
  callToolResult: (...given: unknown[]) => Promise<{ content: object[]; isError?: boolean }>;
}

const errors = new WeakSet<object>();
let isInstalled = false;

/** A tool does not show its server, so the method is wrapped on the classes. It acts as before. */
export function noteMcpErrors(): void {
  if (isInstalled) return;
  isInstalled = true;
  for (const { prototype } of [MCPServerStdio, MCPServerSSE, MCPServerStreamableHttp]) {
    const { callToolResult } = prototype as Server;
    (prototype as Server).callToolResult = async function (...given) {
      const result = await callToolResult.apply(this, given);
      // The tool returns a lone block without its list.
      if (result.isError) for (const one of [result.content, ...result.content]) errors.add(one);
      return result;
    };
  }
}

export function isMcpError(output: unknown): boolean {
  return errors.has(output as object);
}
