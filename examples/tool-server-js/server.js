// A tool server that takes no agent's word: it runs a call only on a receipt for exactly that call.
import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { redeem, spendLocally, verify } from "./receipts.js";

/** @typedef {import("./receipts.js").Call} Call */

const { env } = process;
const { values: flags } = parseArgs({ options: { redeem: { type: "boolean" }, spent: { type: "string" } } });
// There is no default: a record in memory would let a call run again after a restart, or in another process.
if (!flags.redeem === !flags.spent) throw new Error("say how a call runs only once: --redeem, or --spent DIRECTORY");
if (flags.redeem && !env.APPROVALD_KEY) throw new Error("--redeem needs an agent's key in APPROVALD_KEY");
if (flags.spent) mkdirSync(flags.spent, { recursive: true });

const server = createServer(async (request, response) => {
  response.setHeader("Content-Type", "application/json");
  try {
    const call = /** @type {Call} */ (await json(request));
    const claims = await verify(call);
    await (flags.spent ? spendLocally(claims, flags.spent) : redeem(call));
    console.log("ran", call.name, JSON.stringify(call.args)); // A real tool runs here.
    response.end(JSON.stringify({ ran: call.name }));
  } catch (error) {
    response.writeHead(403).end(JSON.stringify({ refused: String(error) }));
  }
});
await once(server.listen(Number(env.TOOL_PORT ?? 9100), "127.0.0.1"), "listening");

const address = /** @type {import("node:net").AddressInfo} */ (server.address());
console.log("listening", `http://127.0.0.1:${address.port}`);
