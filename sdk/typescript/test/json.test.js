import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ExactNumber, UnsafeValueError, argsDigest, canonicalJson, parseJson, stringifyJson } from "approvald";

test("the digest matches every vector in docs/reference/receipts.md", () => {
  const page = readFileSync(new URL("../../../docs/reference/receipts.md", import.meta.url), "utf8");
  const vectors = [...page.matchAll(/^\| `(.+)` \| `(.+)` \| `(sha256:\w+)` \|$/gm)];
  assert.ok(vectors.length >= 15);
  for (const [, sent, canonical, digest] of vectors) {
    assert.equal(canonicalJson(parseJson(sent)), canonical);
    assert.equal(argsDigest(parseJson(sent)), digest);
  }
});

test("no number is rounded", () => {
  const text = "[9007199254740991,9007199254740993,-1180591620717411303424,0.1,0.12345678901234567890123,1e400]";
  const long = new ExactNumber("0.12345678901234567890123");
  assert.deepEqual(parseJson(text), [
    2 ** 53 - 1,
    9007199254740993n,
    -(2n ** 70n),
    0.1,
    long,
    new ExactNumber("1e400"),
  ]);
  assert.equal(stringifyJson(parseJson(text)), text);
});

test("keys that libraries treat as special are ordinary", () => {
  const text = '{"__proto__":{"admin":true},"constructor":1,"toJSON":2,"n":{"isLosslessNumber":true,"value":"1"}}';
  const value = parseJson(text);
  assert.equal(value.admin, undefined);
  assert.equal(stringifyJson(value), text);
});

test("what JSON.stringify would drop or change is refused", () => {
  const cycle = {};
  cycle.self = cycle;
  const hidden = [
    { [Symbol("key")]: 1 },
    Object.assign([1], { extra: 2 }),
    Object.defineProperty({}, "key", { value: 1 }),
  ];
  const others = [
    undefined,
    NaN,
    Infinity,
    () => 1,
    new Date(),
    new Map(),
    new (class Money {})(),
    new Array(1),
    cycle,
  ];
  for (const value of [...hidden, ...others]) assert.throws(() => stringifyJson({ value }), UnsafeValueError);
  assert.throws(() => stringifyJson({ items: [{ due: new Date() }] }), /\/items\/0\/due is an instance of Date/);
});
