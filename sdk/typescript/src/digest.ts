import { createHash } from "node:crypto";
import { canonicalJson } from "./json.js";

/** The `args_digest` of docs/reference/receipts.md. Read JSON text with `parseJson`, since `JSON.parse` rounds. */
export function argsDigest(args: unknown): string {
  return `sha256:${createHash("sha256").update(canonicalJson(args)).digest("hex")}`;
}
