// A server of the revision 2026-07-28 whose tools run as tasks, built with the official TypeScript SDK.
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const store = new InMemoryTaskStore();
const saying = (/** @type {string} */ text) => ({ content: [{ type: /** @type {const} */ ("text"), text }] });
const requestedSchema = { type: "object", properties: { name: { type: "string" } }, required: ["name"] };
const who = { who: { method: "elicitation/create", params: { mode: "form", message: "Who?", requestedSchema } } };
let cancelled = 0;

/** @type {Record<string, (task: any) => Promise<unknown>>} */
const jobs = {
  report: (task) => sleep(100).then(() => task.complete(saying("the report"))),
  break: (task) => task.fail({ code: -32000, message: "out of paper" }),
  async greet(task) {
    const answers = await task.requireInput(who);
    await task.complete(saying(`hello ${answers.who.content.name}`));
  },
  async impatient(task) {
    await Promise.race([task.requireInput(who), sleep(1000)]);
    await task.complete(saying("hello anybody"));
  },
  async endless(task) {
    await task.status("busy");
    await once(task.signal, "abort");
    cancelled++;
  },
};

function newServer() {
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 20 });
  const server = new McpServer({ name: "jobs", version: "1" }, { extensions: [tasks] });
  for (const [name, work] of Object.entries(jobs)) {
    server.registerTool(name, {}, async (context) => {
      const task = await tasks.create(context);
      work(store.handle(task.taskId)).catch(console.error);
      return task;
    });
  }
  server.registerTool("cancelled", {}, () => saying(`${cancelled} cancelled`));
  return server;
}

if (process.argv[2] === "stdio") {
  serveStdio(newServer);
} else {
  const handler = createMcpHandler(newServer);
  const web = createServer(async (request, response) => {
    const body = request.method === "POST" ? Buffer.concat(await request.toArray()) : undefined;
    const headers = /** @type {Record<string, string>} */ (request.headers);
    const answer = await handler.fetch(new Request(`http://127.0.0.1${request.url}`, { method: request.method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers));
    (answer.body ? Readable.fromWeb(/** @type {any} */ (answer.body)) : Readable.from([])).pipe(response);
  });
  await once(web.listen(0, "127.0.0.1"), "listening");
  console.error(`listening on 127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (web.address()).port}`);
}
