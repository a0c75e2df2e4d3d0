// Lets a test drive an MCP client. driver_test.go describes the messages.
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";

/** @typedef {Record<string, (params: any, options: {timeout: number}) => unknown>} Operations */
/** @typedef {(event: {method: string, params?: unknown}) => void} Report */
/** @typedef {(settings: any, report: Report) => Promise<{hello: object, operations: Operations}>} Connect */

/** @param {Connect} connect */
export async function drive(connect) {
  const server = createServer({ noDelay: true }, (socket) => serve(socket, connect));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  console.error(`listening on 127.0.0.1:${port}`);
}

/**
 * @param {import("node:net").Socket} socket
 * @param {Connect} connect
 */
function serve(socket, connect) {
  const send = (/** @type {object} */ message) => socket.write(JSON.stringify(message) + "\n");
  /** @type {Operations} */
  let operations = {
    async connect(settings) {
      const client = await connect(settings, ({ method, params }) => send({ method, params }));
      operations = client.operations;
      return client.hello;
    },
  };
  createInterface({ input: socket })
    .on("error", console.error)
    .on("line", async (line) => {
      const { id, method, params, timeout } = JSON.parse(line);
      try {
        send({ id, result: (await operations[method](params, { timeout })) ?? {} });
      } catch (error) {
        const { code, message, data } = /** @type {any} */ (error);
        send({ id, error: { code: Number.isInteger(code) ? code : 0, message, data } });
      }
    });
}

/**
 * What both major versions of the client do alike.
 * @param {any} client
 * @param {any} settings
 * @returns {Operations}
 */
export function commonOperations(client, settings) {
  return {
    close: () => client.close(),
    "tools/list": (params) => client.listTools(params),
    "prompts/list": (params) => client.listPrompts(params),
    "prompts/get": (params) => client.getPrompt(params),
    "completion/complete": (params) => client.complete(params),
    "resources/list": (params) => client.listResources(params),
    "resources/templates/list": (params) => client.listResourceTemplates(params),
    "resources/read": (params) => client.readResource(params),
    "resources/subscribe": (params) => client.subscribeResource(params),
    "resources/unsubscribe": (params) => client.unsubscribeResource(params),
    "logging/setLevel": ({ level }) => client.setLoggingLevel(level),
    "roots/change": ({ root }) => {
      settings.root = root;
      return client.sendRootsListChanged();
    },
  };
}

/**
 * @param {any} client
 * @param {Report} report
 */
export function reportNotifications(client, report) {
  // The built-in handler drops progress that is read together with its call's result.
  client.removeNotificationHandler("notifications/progress");
  client.fallbackNotificationHandler = async (/** @type {any} */ notification) => report(notification);
}

/**
 * @param {any} settings
 * @param {any} request
 * @returns {any}
 */
export function answer({ name, root }, { method, params }) {
  if (method === "roots/list") return { roots: [{ uri: root }] };
  if (method === "elicitation/create") {
    return { action: "accept", content: { [params.requestedSchema.required[0]]: name } };
  }
  return { role: "assistant", model: "scripted", content: { type: "text", text: `sampled by ${name}` } };
}

/**
 * @param {any} settings
 * @param {Record<string, any>} transports
 */
export function openTransport({ transport, command, env, url, key }, transports) {
  if (transport === "stdio") return new transports.stdio({ command: command[0], args: command.slice(1), env });
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  return new transports[transport](new URL(url), { requestInit: { headers } });
}
