// An MCP server on stdio. Its tool `pay` appends its arguments to the file that is named, and refuses a debt.
import { appendFileSync } from "node:fs";
import { createInterface } from "node:readline";

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "bank", version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "pay", inputSchema: { type: "object" } }] }),
  "tools/call": (params) => {
    appendFileSync(process.argv[2], JSON.stringify(params.arguments));
    return params.arguments.cents < 0 ? { isError: true, content: [{ type: "text", text: "No." }] } : { content: [] };
  },
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const reply = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
