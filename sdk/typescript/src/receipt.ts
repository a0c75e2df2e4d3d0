import { createLocalJWKSet, createRemoteJWKSet, jwtVerify } from "jose";
import type { JSONWebKeySet, JWTVerifyGetKey } from "jose";
import { argsDigest } from "./digest.js";
import { VerificationError, messageOf } from "./errors.js";
import { serviceUrl } from "./transport.js";
import type { ReceiptedCall, Redemption } from "./types.js";

export interface ReceiptOptions {
  /** The same keys sign for every workspace, so name your own. */
  workspace: string;
  /**
   * Records the pair in one atomic step, and returns true only if it is new. It has no default, since a record in
   * memory would not hold across processes or restarts. `Client.redeem` needs none.
   */
  isFirstUse: (approvalId: string, action: number) => boolean | Promise<boolean>;
  /** A saved copy of `/.well-known/jwks.json`. With it, nothing is fetched. */
  jwks?: JSONWebKeySet;
  /** The service that publishes the keys. The default is `APPROVALD_URL`. */
  url?: string;
  /** The time to judge expiry by. */
  now?: Date;
}

export interface ReceiptClaims extends Redemption {
  workspace: string;
  args_digest: string;
  jti: string;
  iat: number;
  exp: number;
}

const KEY_CACHE_MS = 5 * 60_000;
// An unknown key fetches the set again, as after two rotations, but forged ones must not flood the service.
const KEY_COOLDOWN_MS = 1000;
const publishedKeys = new Map<string, JWTVerifyGetKey>();

/** Checks, with only the public keys, that exactly this call was approved, and spends it with `isFirstUse`. */
export async function verifyReceipt(call: ReceiptedCall, options: ReceiptOptions): Promise<ReceiptClaims> {
  if (!options.workspace) throw new TypeError("Name the workspace whose receipts are accepted.");
  if (typeof options.isFirstUse !== "function") throw new TypeError("Give `isFirstUse`, or else use `Client.redeem`.");
  const { receipt, name } = call;
  const digest = argsDigest(call.args);
  const keys = options.jwks ? createLocalJWKSet(options.jwks) : keysAt(serviceUrl(options.url));
  const { payload } = await jwtVerify<ReceiptClaims>(receipt, keys, {
    algorithms: ["EdDSA"],
    issuer: "approvald",
    typ: "approvald-receipt+jwt", // The same keys sign audit checkpoints.
    requiredClaims: ["exp", "approval_id", "action"],
    currentDate: options.now,
  }).catch((cause: unknown) => {
    throw new VerificationError(`The receipt is refused: ${messageOf(cause)}`, { cause });
  });
  if (payload.workspace !== options.workspace) throw new VerificationError("The receipt is for another workspace.");
  if (payload.name !== name) throw new VerificationError("The receipt is for another tool.");
  if (payload.args_digest !== digest) throw new VerificationError("The receipt is for other arguments.");
  if ((await options.isFirstUse(payload.approval_id, payload.action)) !== true) {
    throw new VerificationError("This action has been run already.");
  }
  return payload;
}

function keysAt(url: string): JWTVerifyGetKey {
  const caching = { cacheMaxAge: KEY_CACHE_MS, cooldownDuration: KEY_COOLDOWN_MS };
  const keys = publishedKeys.get(url) ?? createRemoteJWKSet(new URL(`${url}/.well-known/jwks.json`), caching);
  publishedKeys.set(url, keys);
  return keys;
}
