// The official TypeScript client, version 2, which negotiates the protocol's revision.
import { Client, SSEClientTransport as sse, StreamableHTTPClientTransport as http } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { StdioClientTransport as stdio } from "@modelcontextprotocol/client/stdio";

import { answer, commonOperations, drive, openTransport, reportNotifications } from "./driver.js";

const offers = { roots: { listChanged: true }, sampling: {}, elicitation: {} };
const questions = /** @type {const} */ (["roots/list", "sampling/createMessage", "elicitation/create"]);

await drive(async (settings, report) => {
  const tasks = new TasksClientExtension();
  const client = new Client(
    { name: settings.name, version: "1" },
    {
      capabilities: settings.root ? offers : {},
      extensions: settings.tasks ? [tasks] : [],
      versionNegotiation: { mode: "auto" },
    },
  );
  reportNotifications(client, report);
  for (const method of settings.root ? questions : []) {
    client.setRequestHandler(method, (request) => {
      report(request);
      return answer(settings, request);
    });
  }
  await client.connect(openTransport(settings, { stdio, http, sse }));

  return {
    hello: {
      protocolVersion: client.getNegotiatedProtocolVersion(),
      serverInfo: client.getServerVersion(),
      capabilities: client.getServerCapabilities(),
      instructions: client.getInstructions(),
    },
    operations: {
      ...commonOperations(client, settings),
      "tools/call": (params, options) => client.callTool(params, options),
      "subscriptions/listen": async ({ uri }) => void (await client.listen({ resourceSubscriptions: [uri] })),
      "tasks/start": async (params) => {
        const outcome = await tasks.callTool(params);
        return outcome.kind === "task" ? outcome.task : outcome;
      },
      "tasks/get": ({ taskId }) => tasks.get(taskId),
      "tasks/result": async ({ taskId }) => {
        const task = await tasks.waitFor(taskId, { pollIntervalMs: 20 });
        return task.status === "completed" ? task.result : task;
      },
      "tasks/cancel": ({ taskId }) => tasks.cancel(taskId),
      "tasks/update": ({ taskId, inputResponses }) => tasks.update(taskId, inputResponses),
    },
  };
});
