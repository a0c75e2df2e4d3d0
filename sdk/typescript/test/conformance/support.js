// What a driver of the conformance suite needs. test/conformance/README.md describes them.
import { readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";

export const EVERY_DECISION = ["approve", "edit", "reject", "respond"];

export const refundSchema = z.object({ order_id: z.string(), amount_cents: z.number().int() });

export function post(path, body) {
  return fetch(process.env.CONFORMANCE_URL + path, { method: "POST", body: JSON.stringify(body) });
}

export async function refund(args) {
  const reply = await post("/refund", args);
  if (!reply.ok) throw new Error(await reply.text());
  return reply.text();
}

export function storeIn(directory) {
  const path = (key) => join(directory, encodeURIComponent(key));
  return {
    get: (key) => readFile(path(key), "utf8").catch(() => undefined),
    set: (key, value) => writeFile(path(key), value),
    delete: (key) => rm(path(key), { force: true }),
  };
}
