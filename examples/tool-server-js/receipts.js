// Checks that a call was approved, and has not run. Each function throws if it may not run.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { createRemoteJWKSet, jwtVerify } from "jose";
import { argsDigest } from "./digest.js";

const BASE_URL = process.env.APPROVALD_URL ?? "http://127.0.0.1:8080";
const WORKSPACE = process.env.APPROVALD_WORKSPACE ?? "default";

/** @typedef {{name: string, args: Record<string, unknown>, receipt: string}} Call */

const publicKeys = createRemoteJWKSet(new URL(`${BASE_URL}/.well-known/jwks.json`));

/**
 * Needs only the public keys, which jose caches. Returns the receipt's claims.
 * @param {Call} call
 */
export async function verify({ name, args, receipt }) {
  const { payload } = await jwtVerify(receipt, publicKeys, {
    algorithms: ["EdDSA"],
    issuer: "approvald",
    typ: "approvald-receipt+jwt", // The same keys sign audit checkpoints.
    requiredClaims: ["exp"],
  });
  if (payload.workspace !== WORKSPACE) throw new Error("the receipt is for another workspace");
  if (payload.name !== name) throw new Error("the receipt is for another tool");
  if (payload.args_digest !== argsDigest(args)) throw new Error("the receipt is for other arguments");
  return payload;
}

/**
 * Succeeds once for each action, across restarts and the tool servers that share the directory.
 * @param {import("jose").JWTPayload} claims
 * @param {string} directory
 */
export async function spendLocally(claims, directory) {
  // Not the jti: a repeated claim gets a new receipt for the same action.
  const file = join(directory, `${claims.approval_id}.${claims.action}`);
  // With "wx", only one of any number of processes can create it.
  await writeFile(file, "", { flag: "wx", flush: true }).catch((error) => {
    throw error.code === "EEXIST" ? new Error("this action has already run") : error;
  });
}

/**
 * Succeeds once for each action, across every tool server.
 * @param {Call} call
 */
export async function redeem({ name, args, receipt }) {
  const response = await fetch(`${BASE_URL}/v1/receipts/redeem`, {
    method: "POST",
    headers: { Authorization: `Bearer ${process.env.APPROVALD_KEY}`, "Content-Type": "application/json" },
    body: JSON.stringify({ name, args, receipt }),
    signal: AbortSignal.timeout(30_000),
  });
  const reply = /** @type {{code?: string, detail?: string}} */ (await response.json());
  if (!response.ok) throw new Error(`${reply.code}: ${reply.detail}`);
}
