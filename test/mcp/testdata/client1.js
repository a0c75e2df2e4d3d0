// The official TypeScript client, version 1.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport as sse } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport as stdio } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as http } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks";
import * as types from "@modelcontextprotocol/sdk/types.js";

import { answer, commonOperations, drive, openTransport, reportNotifications } from "./driver.js";

const offers = { roots: { listChanged: true }, sampling: {}, elicitation: {} };
const tasks = { list: {}, cancel: {}, requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } };
const questions = [types.ListRootsRequestSchema, types.CreateMessageRequestSchema, types.ElicitRequestSchema];

await drive(async (settings, report) => {
  const capabilities = { ...(settings.root && offers), ...(settings.tasks && { tasks }) };
  const client = new Client({ name: settings.name, version: "1" }, { capabilities, taskStore: new InMemoryTaskStore() });
  reportNotifications(client, report);
  for (const schema of settings.root ? questions : []) {
    client.setRequestHandler(schema, async (/** @type {any} */ request, { taskStore }) => {
      report(request);
      if (!request.params?.task || !taskStore) return answer(settings, request);
      const task = { ...(await taskStore.createTask(request.params.task)) };
      await taskStore.storeTaskResult(task.taskId, "completed", answer(settings, request));
      return { task };
    });
  }
  await client.connect(openTransport(settings, { stdio, http, sse }));

  return {
    hello: {
      serverInfo: client.getServerVersion(),
      capabilities: client.getServerCapabilities(),
      instructions: client.getInstructions(),
    },
    operations: {
      ...commonOperations(client, settings),
      "tools/call": (params, options) => client.callTool(params, undefined, options),
      "tasks/start": async (params) => {
        // The stream's first message is the task, or why there is none. The test asks for the rest.
        const { value } = await client.experimental.tasks.callToolStream(params).next();
        if (value?.type === "error") throw value.error;
        return value?.type === "taskCreated" ? value.task : value;
      },
      "tasks/get": ({ taskId }) => client.experimental.tasks.getTask(taskId),
      "tasks/result": ({ taskId }) => client.experimental.tasks.getTaskResult(taskId, types.CallToolResultSchema),
      "tasks/cancel": ({ taskId }) => client.experimental.tasks.cancelTask(taskId),
      "tasks/list": () => client.experimental.tasks.listTasks(),
    },
  };
});
