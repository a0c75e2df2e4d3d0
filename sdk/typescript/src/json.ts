// JSON that never rounds a number and never drops a value.
import { parse } from "lossless-json";
import { UnsafeValueError } from "./errors.js";
import { ExactNumber, NUMBER } from "./json-types.js";
import type { Json, JsonObject } from "./json-types.js";

export { ExactNumber, type Json, type JsonObject };

// The service refuses deeper bodies, and a cycle ends here too.
export const MAX_DEPTH = 128;

/** Integers beyond 2^53 become `bigint`, and `__proto__` is a key like any other. */
export function parseJson(text: string): Json {
  return parse(text, null, readNumber) as Json;
}

function readNumber(text: string): number | bigint | ExactNumber {
  if (/^-?\d+$/.test(text)) return Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text);
  return fitsNumber(text) ? Number(text) : new ExactNumber(text);
}

/** Whether a JavaScript number made from this text is written as the same value again. */
export function fitsNumber(text: string): boolean {
  const number = Number(text);
  return Number.isFinite(number) && canonicalNumber(String(number)) === canonicalNumber(text);
}

/** 4200 is 42e2, and -0.050 is -5e-2. */
function canonicalNumber(text: string): string {
  const [, sign = "", whole = "", fraction = "", power = "0"] = NUMBER.exec(text) ?? [];
  const padded = (whole + fraction).replace(/^0+/, "");
  let end = padded.length;
  while (padded[end - 1] === "0") end--;
  if (end === 0) return "0";
  const exponent = BigInt(power) + BigInt(padded.length - end - fraction.length);
  return sign + padded.slice(0, end) + (exponent === 0n ? "" : `e${exponent}`);
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return isPlainObject(value);
}

/** Unlike an assignment, it makes `__proto__` an ordinary key. */
export function mapValues<From, To>(
  object: Record<string, From>,
  change: (value: From, key: string) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

export function withoutUndefined<T extends object>(object: T): T {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as T;
}

/** A deep copy. It refuses whatever `JSON.stringify` would drop or change. */
export function copyJson(value: unknown, path = "", depth = 0): Json {
  if (value === null || value instanceof ExactNumber) return value;
  if (typeof value === "string" || typeof value === "boolean" || typeof value === "bigint") return value;
  if (typeof value === "number" && Number.isFinite(value)) return value;
  if (depth > MAX_DEPTH) throw new UnsafeValueError(`A value holds itself, or is more than ${MAX_DEPTH} levels deep.`);
  const copyMember = (member: unknown, key: string | number) => copyJson(member, `${path}/${key}`, depth + 1);
  if (isPlainList(value)) return Array.from(value, copyMember);
  if (isPlainObject(value) && Reflect.ownKeys(value).length === Object.keys(value).length) {
    return mapValues(value, copyMember);
  }
  throw new UnsafeValueError(`${path || "The value"} is ${kindOf(value)}, which JSON cannot show. Convert it first.`);
}

function isPlainList(value: unknown): value is unknown[] {
  return Array.isArray(value) && value.constructor === Array && Reflect.ownKeys(value).length <= value.length + 1;
}

function kindOf(value: unknown): string {
  if (value === undefined || typeof value === "number") return String(value);
  if (typeof value !== "object") return `a ${typeof value}`;
  if (isPlainObject(value) || Array.isArray(value)) return "an object with hidden keys";
  return `an instance of ${value?.constructor?.name}`;
}

/** Like `JSON.stringify`, but exact, and it throws where that would drop or change something. */
export function stringifyJson(value: unknown): string {
  return write(copyJson(value), false);
}

/** The one spelling of docs/reference/formats.md. */
export function canonicalJson(value: unknown): string {
  return write(copyJson(value), true);
}

export function sameJson(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

function write(value: Json, canonical: boolean): string {
  if (typeof value === "number" || typeof value === "bigint" || value instanceof ExactNumber) {
    return canonical ? canonicalNumber(String(value)) : String(value);
  }
  if (Array.isArray(value)) return `[${value.map((element) => write(element, canonical)).join(",")}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const members = Object.entries(value);
  if (canonical) members.sort(([a], [b]) => compareCodePoints(a, b));
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${write(member, canonical)}`).join(",")}}`;
}

// JavaScript's own order is by UTF-16 unit, which differs above U+FFFF.
function compareCodePoints(a: string, b: string): number {
  for (let at = 0; at < a.length && at < b.length; at++) {
    const difference = a.codePointAt(at)! - b.codePointAt(at)!;
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}
