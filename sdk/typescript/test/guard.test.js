import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { ExactNumber, currentReceipt, guard, guardTools, parseJson } from "approvald";
import { edit, failureOf, openDesk, reject } from "./support/desk.js";

const echo = (...parameters) => parameters;
const never = () => assert.fail("The tool ran.");

test("it runs with the approved arguments, whatever happens to the caller's object", async (t) => {
  const desk = await openDesk(t);
  const args = { order: { cents: 100 }, id: 5n };
  const running = guard(echo, desk.options)(args);
  args.order.cents = 999;
  const asked = await desk.answer("yes");
  assert.deepEqual(
    [asked.action_requests[0].name, asked.action_requests[0].args],
    ["echo", { order: { cents: 100 }, id: 5 }],
  );
  assert.deepEqual(await running, [{ order: { cents: 100 }, id: 5n }]);
  assert.deepEqual(await desk.outcomes(), [["succeeded"]]);
});

test("an edit replaces the arguments exactly, and its receipt redeems", async (t) => {
  const desk = await openDesk(t);
  const redeeming = async (args) =>
    (await desk.client.redeem({ receipt: currentReceipt(), name: "redeeming", args })) && args;
  const running = guard(redeeming, desk.options)({ id: 1, small: 1n, gone: true });
  await desk.answer([edit(parseJson('{"id": 9007199254740993, "small": 2, "__proto__": {"admin": true}}'))]);
  const args = await running;
  assert.deepEqual(Object.entries(args), [
    ["id", 9007199254740993n],
    ["small", 2n],
    ["__proto__", { admin: true }],
  ]);
  assert.equal(args.admin, undefined);
});

test("every positional parameter is reviewed", async (t) => {
  const desk = await openDesk(t);
  const unnamed = guard(echo, desk.options)({ to: "ann" }, 5);
  assert.deepEqual((await desk.answer("yes")).action_requests[0].args, { arguments: [{ to: "ann" }, 5] });
  assert.deepEqual(await unnamed, [{ to: "ann" }, 5]);
  const named = guard(echo, { ...desk.options, parameters: ["to", "cents"] })("ann", 5);
  await desk.answer([edit({ cents: 2, to: "bob" })]);
  assert.deepEqual(await named, ["bob", 2]);
});

test("an edit that the function cannot take as written does not run", async (t) => {
  const desk = await openDesk(t);
  for (const args of [{ cents: new ExactNumber("0.12345678901234567890123") }, { cents: 1, dry_run: true }]) {
    const failure = failureOf(guard(never, { ...desk.options, parameters: ["cents"] })(1));
    await desk.answer([edit(args)]);
    assert.equal((await failure).name, "UnsafeValueError");
  }
});

test("arguments that JSON cannot show are refused before anybody is asked", async (t) => {
  const desk = await openDesk(t);
  for (const value of [new Date(), new Map(), undefined, NaN, new URL("http://127.0.0.1")]) {
    await assert.rejects(guard(never, desk.options)({ value }), { name: "UnsafeValueError" });
  }
  assert.deepEqual(await desk.all(), []);
});

test("a rejection, a timeout or an error never runs it", async (t) => {
  const desk = await openDesk(t);
  const rejected = failureOf(guard(never, desk.options)({}));
  await desk.answer([reject("Not today.")]);
  assert.match(String(await rejected), /^RejectedError: .*Not today\.$/);
  await assert.rejects(guard(never, { ...desk.options, timeoutMs: 50 })({}), { name: "TimeoutError" });
  const client = desk.intercepted(() => Response.json({ code: "forbidden" }, { status: 403 }));
  await assert.rejects(guard(never, { client })({}), { code: "forbidden" });
});

test("a response stands in for the result", async (t) => {
  const desk = await openDesk(t);
  const running = guard(never, { ...desk.options, allowedDecisions: ["approve", "respond"] })({});
  await desk.answer([{ type: "respond", value: { refunded: false } }]);
  assert.deepEqual(await running, { refunded: false });
});

test("of two callers on one approval, one runs", async (t) => {
  const desk = await openDesk(t);
  let created = 0;
  const client = desk.intercepted(async (path, send) => {
    const response = await send();
    if (path === "/v1/approvals" && ++created === 2) await desk.answer("yes");
    return response;
  });
  const guarded = guard(echo, { ...desk.options, client, threadId: "orders", interruptId: ({ order }) => order });
  const ends = await Promise.allSettled([guarded({ order: "A" }), guarded({ order: "A" })]);
  assert.deepEqual(ends.map((end) => end.reason?.name ?? "ran").sort(), ["ClaimLostError", "ran"]);
});

test("a long call id names its own approval", async (t) => {
  const desk = await openDesk(t);
  const guarded = guard(echo, { ...desk.options, threadId: "orders", interruptId: ({ id }) => id });
  const named = [];
  for (const last of ["a", "b", "a"]) {
    const running = guarded({ id: "é".repeat(475) + last });
    named.push((await desk.answer("yes")).interrupt_id);
    await running;
  }
  assert.deepEqual([named[0] === named[1], named[0] === named[2]], [false, true]);
});

test("a failure is reported and thrown, and a failed report is only a warning", async (t) => {
  const desk = await openDesk(t);
  const failure = failureOf(
    guard(() => Promise.reject(new Error("界".repeat(9000))), { ...desk.options, name: "bank" })(),
  );
  await desk.answer("yes");
  assert.equal((await failure).message.length, 9000);
  const warned = t.mock.method(process, "emitWarning", () => {});
  const client = desk.intercepted((path, send) =>
    path.endsWith("/outcomes") ? Response.json({}, { status: 403 }) : send(),
  );
  const running = guard(echo, { ...desk.options, client })(1);
  await desk.answer("yes");
  assert.deepEqual([await running, warned.mock.callCount()], [[1], 1]);
  assert.deepEqual(await desk.outcomes(), [["failed"], ["unknown"]]);
});

test("a result is accepted, replaced or withheld", async (t) => {
  const desk = await openDesk(t);
  const lookUp = guard(() => ({ salary: "secret" }), { ...desk.options, name: "look_up", reviewResult: true });
  const endAfter = async (answer) => {
    const ending = lookUp({}).catch((error) => error);
    await desk.answer("yes");
    const asked = await desk.answer(answer);
    assert.equal(asked.action_requests[0].result, undefined);
    const { stage, result } = (await desk.reviewer.get(asked.id)).action_requests[0];
    assert.deepEqual([stage, result], ["after", { salary: "secret" }]);
    return ending;
  };
  assert.deepEqual(await endAfter("yes"), { salary: "secret" });
  assert.equal(await endAfter([{ type: "edit", edited_result: "none" }]), "none");
  const withheld = await endAfter([reject("Private.")]);
  assert.match(String(withheld), /^ResultWithheldError: .*Private\./);
  assert.doesNotMatch(inspect(withheld, { depth: null, showHidden: true }), /secret/);
});

test("guardTools refuses a mistake at the start", async (t) => {
  const { options } = await openDesk(t);
  const mistakes = [
    { ecco: true },
    { ecco: false },
    { toString: true },
    { echo: undefined },
    { echo: { allowed: ["approve"] } },
  ];
  for (const gates of [...mistakes, { echo: { allowedDecisions: [] } }, { echo: { allowedDecisions: ["aprove"] } }]) {
    assert.throws(() => guardTools({ echo }, gates, options), TypeError);
  }
  assert.throws(() => guardTools([{ name: "opaque" }], { opaque: true }, options), TypeError);
  assert.throws(() => guardTools({ chunks: { async *execute() {} } }, { chunks: true }, options), /generator/);
});

test("only a predicate's plain false lets a call through", async (t) => {
  const desk = await openDesk(t);
  const when = ({ order }) => order.cents && order.cents > 100;
  const gates = { refund: { when, allowedDecisions: ["approve", "reject"] }, read: false };
  const tools = guardTools({ refund: echo, read: echo }, gates, desk.options);
  assert.equal(tools.read, echo);
  assert.deepEqual(await tools.refund({ order: { cents: 5 } }), [{ order: { cents: 5 } }]);
  for (const args of [{ order: { cents: 500 } }, { order: {} }, { throws: true }]) {
    const failure = failureOf(tools.refund(args));
    assert.deepEqual((await desk.answer("no")).review_configs[0].allowed_decisions, ["approve", "reject"]);
    assert.equal((await failure).name, "RejectedError");
  }
});

test("a failure that an MCP tool returns is reported, in its own form and in LangChain's", async (t) => {
  const desk = await openDesk(t);
  const content = [{ type: "text", text: "No." }];
  const message = { status: "error", tool_call_id: "1", content };
  for (const result of [{ content }, { isError: true, content }, [message, []]]) {
    await Promise.all([guard(() => result, { ...desk.options, name: "pay" })(), desk.answer("yes")]);
  }
  const outcomes = (await desk.all()).map(({ outcomes: [{ status, detail }] }) => detail ?? status);
  assert.deepEqual(outcomes, ["succeeded", "No.", "No."]);
});
