// The digest of a call's arguments, over the canonical JSON that docs/reference/formats.md defines.
import { createHash } from "node:crypto";

/**
 * It hashes the parsed values, which are what the tool gets. So a number that JavaScript rounds,
 * such as 9007199254740993, no longer matches its receipt.
 * @param {unknown} args
 */
export function argsDigest(args) {
  return `sha256:${createHash("sha256").update(canonical(args)).digest("hex")}`;
}

/**
 * @param {unknown} value
 * @returns {string}
 */
function canonical(value) {
  if (typeof value === "number") return canonicalNumber(value);
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const members = Object.entries(value).sort(([a], [b]) => (codePoints(a) < codePoints(b) ? -1 : 1));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${canonical(member)}`).join(",")}}`;
}

/**
 * 4200 is 42e2, and -0.05 is -5e-2.
 * @param {number} number
 */
function canonicalNumber(number) {
  if (!Number.isFinite(number)) throw new RangeError("a number is too large for JavaScript");
  const [mantissa, power] = number.toExponential().split("e");
  const [whole, fraction = ""] = mantissa.split(".");
  const exponent = Number(power) - fraction.length;
  return whole + fraction + (exponent === 0 ? "" : `e${exponent}`);
}

/**
 * JavaScript's own order is by UTF-16 unit, which differs above U+FFFF.
 * @param {string} text
 */
function codePoints(text) {
  return Array.from(text, (character) => character.codePointAt(0)?.toString(16).padStart(6, "0")).join("");
}
