import assert from "node:assert/strict";
import { test } from "node:test";
import { Client, TimeoutError, approvedArgs, verifyWebhook } from "approvald";
import { approve, collect, edit, failureOf, openDesk, refundRequest } from "./support/desk.js";
import { openReceiver } from "./support/receiver.js";

test("ask waits and claims, with integers exact both ways", async (t) => {
  const desk = await openDesk(t);
  const asking = desk.client.ask(refundRequest({ id: 9007199254740993n }), desk.options);
  const asked = await desk.answer([edit({ id: 2n ** 70n })]);
  const claim = await asking;
  assert.deepEqual(asked.action_requests[0].args, { id: 9007199254740993n });
  assert.deepEqual(approvedArgs(claim), { id: 2n ** 70n });
  await assert.rejects(desk.client.claim(claim), { name: "ClaimLostError", code: "already_claimed" });
  await assert.rejects(desk.client.report({ ...claim }, [{ action: 0, status: "failed" }]), TypeError);
  assert.equal((await desk.client.report(claim, [{ action: 0, status: "succeeded" }])).execution, "reported");
});

test("a decision can carry a grant", async (t) => {
  const { client, reviewer } = await openDesk(t);
  const request = refundRequest();
  const decided = await reviewer.decide(await client.create(request), { reply: "yes", grant: { uses: 1, scope: undefined } });
  const later = await client.create({ ...request, interrupt_id: "second" });
  assert.deepEqual(later.decided_by, [`rule:grant:${decided.grants[0].id}`]);
  assert.equal((await client.create({ ...request, interrupt_id: "third" })).status, "pending");
});

test("each way of saying no has its own error", async (t) => {
  const { client, reviewer } = await openDesk(t);
  const refusalAfter = async (close, fields) => {
    const approval = await client.create(refundRequest({}, fields));
    await close(approval);
    const claim = await client.claim(await client.wait(approval));
    return failureOf((async () => approvedArgs(claim))());
  };
  const errors = await Promise.all([
    refusalAfter((one) => reviewer.decide(one, { reply: { approved: false, reason: "Too much." } })),
    refusalAfter((one) => reviewer.cancel(one, "Wrong order.")),
    refusalAfter(async (one) => reviewer.revoke(await reviewer.decide(one, "yes"), "A mistake.")),
    refusalAfter(() => {}, { expires_in: 1 }),
  ]);
  assert.deepEqual(
    errors.map(({ name, reason }) => [name, reason]),
    [
      ["RejectedError", "Too much."],
      ["CancelledError", "Wrong order."],
      ["CancelledError", "A mistake."],
      ["ExpiredError", undefined],
    ],
  );
});

test("short replies decide, and an unclear one is refused", async (t) => {
  const { client, reviewer } = await openDesk(t);
  const decided = async (reply) =>
    (await reviewer.decide(await client.create(refundRequest()), reply)).decisions[0].type;
  assert.deepEqual(await Promise.all(["同意", true, "No.", false].map(decided)), [
    "approve",
    "approve",
    "reject",
    "reject",
  ]);
  await assert.rejects(decided("yes, but"), { name: "ApiError", status: 422 });
});

test("list and thread go through every page", async (t) => {
  const { client, reviewer } = await openDesk(t);
  const thread_id = "orders/北 1?#";
  const ids = [];
  for (const interrupt_id of ["a", "b", "c"]) {
    ids.push((await client.create(refundRequest({}, { thread_id, interrupt_id, labels: { team: "x" } }))).id);
  }
  await reviewer.decide(ids[0], [approve]);
  const listed = await collect(client.list({ limit: 1, labels: { team: "x" }, created_after: new Date(0) }));
  assert.deepEqual(
    listed.map(({ id }) => id),
    ids,
  );
  const thread = await client.thread(thread_id);
  assert.deepEqual([thread.approvals.length, thread.open.sort()], [3, ids.slice(1).sort()]);
  assert.equal(await client.current(thread_id, "d"), undefined);
});

test("a list tells a colon in a label's key from one in its value", async (t) => {
  const { client } = await openDesk(t);
  for (const labels of [{ "a:b": "c" }, { a: "b:c" }, { '"a"': "b" }, { a: "b" }]) {
    const asked = await client.create(refundRequest({}, { thread_id: JSON.stringify(labels), labels }));
    assert.deepEqual(
      (await collect(client.list({ labels }))).map(({ id }) => id),
      [asked.id],
    );
  }
});

test("a timeout or an abort withdraws the request, unless told not to", async (t) => {
  const desk = await openDesk(t);
  await assert.rejects(desk.client.wait(await desk.client.create(refundRequest()), { timeoutMs: 20 }), TimeoutError);
  for (const [withdraw, status] of [
    [undefined, "cancelled"],
    [false, "pending"],
  ]) {
    const stop = new AbortController();
    const client = desk.intercepted((_path, send, { method }) => {
      if (method === "GET") stop.abort(new Error("Shutting down."));
      return send();
    });
    await assert.rejects(client.ask(refundRequest(), { signal: stop.signal, withdraw }), /Shutting down/);
    assert.equal((await desk.all()).at(-1).status, status);
  }
});

test("a claim that meets a freeze goes back to waiting", async (t) => {
  const desk = await openDesk(t);
  const statuses = [];
  const client = desk.intercepted(async (path, send) => {
    if (!path.endsWith("/claim")) return send();
    const thaw = statuses.length === 0 && (await desk.freeze());
    const response = await send();
    statuses.push(response.status);
    if (thaw) await thaw();
    return response;
  });
  const asking = client.ask(refundRequest(), desk.options);
  await desk.answer("yes");
  approvedArgs(await asking);
  assert.deepEqual(statuses, [409, 200]);
});

test("a lost reply is asked for again by the same holder, and a redemption is not", async (t) => {
  const desk = await openDesk(t);
  const sent = [];
  const client = desk.intercepted(async (path, send, { body }) => {
    const response = await send();
    sent.push({ path, body });
    if (sent.filter((call) => call.path === path).length === 1) throw new TypeError("fetch failed");
    return response;
  });
  const approval = await desk.reviewer.decide(await client.create(refundRequest()), "yes");
  const claim = await client.claim(approval);
  const [first, second] = sent.filter(({ path }) => path.endsWith("/claim"));
  assert.equal(first.body, second.body);
  assert.ok(!JSON.stringify(claim).includes(JSON.parse(first.body).holder));

  const call = { receipt: claim.receipts[0], name: "refund", args: approvedArgs(claim) };
  await assert.rejects(client.redeem(call), { name: "UnavailableError" });
  await assert.rejects(client.redeem(call), { code: "already_redeemed" });
  assert.equal((await desk.all()).length, 1);
});

test("a redemption is repeated after a 503 only if it was shed", async (t) => {
  const desk = await openDesk(t);
  const claim = await desk.client.claim(await desk.reviewer.decide(await desk.client.create(refundRequest()), "yes"));
  const problems = [{ code: "unavailable" }, { code: "unavailable", not_started: true }];
  const client = desk.intercepted((path, send) =>
    problems.length > 0 ? Response.json(problems.shift(), { status: 503 }) : send(),
  );
  const call = { receipt: claim.receipts[0], name: "refund", args: approvedArgs(claim) };
  await assert.rejects(client.redeem(call), { code: "unavailable" });
  assert.equal((await client.redeem(call)).name, "refund");
});

test("429, 503 and a proxy's page are ridden out, but not beyond what Retry-After allows", async (t) => {
  const desk = await openDesk(t);
  const problem = (status, code, seconds) => Response.json({ code }, { status, headers: { "Retry-After": seconds } });
  const replies = [
    problem(429, "rate_limited", "0"),
    problem(503, "unavailable", "0"),
    new Response("<html>", { status: 502 }),
  ];
  const client = desk.intercepted((_path, send) => replies.shift() ?? send());
  assert.equal((await client.create(refundRequest())).status, "pending");
  replies.push(problem(429, "too_many_pending", "3600"));
  await assert.rejects(client.create(refundRequest()), { code: "too_many_pending", retryAfterMs: 3_600_000 });
  replies.push(problem(429, "too_many_repeats", "0"));
  await assert.rejects(client.ask(refundRequest(), desk.options), { code: "too_many_repeats" });
  replies.push(Response.json({ ok: true }));
  await assert.rejects(client.redeem({ receipt: "r", name: "refund", args: {} }), /not a redemption/);
});

test("bad settings fail at once, and never quote the key", async () => {
  assert.throws(() => new Client(), /APPROVALD_KEY/);
  assert.throws(
    () => new Client({ key: "top\nsecret" }),
    (error) => !error.message.includes("secret"),
  );
  assert.throws(() => new Client({ key: "k", url: "localhost:8080" }), TypeError);
  await assert.rejects(new Client({ key: "wrong" }).wait("apr_1"), { code: "unauthenticated" });
});

test("a real webhook verifies, with its integers exact, and a changed one does not", async (t) => {
  const desk = await openDesk(t);
  const receiver = await openReceiver(t, desk);
  await desk.client.create(refundRequest({ id: 9007199254740993n }, { callback_url: receiver.url }));
  await desk.answer("yes");
  const { body, headers } = await receiver.next();
  const event = verifyWebhook(body, headers, receiver.secret);
  assert.deepEqual([event.type, event.data.action_requests[0].args.id], ["approval.decided", 9007199254740993n]);
  assert.deepEqual(verifyWebhook(String(body), new Headers(headers), receiver.secret), event);
  const refused = { name: "VerificationError" };
  assert.throws(() => verifyWebhook(String(body).replace("refund", "delete"), headers, receiver.secret), refused);
  assert.throws(() => verifyWebhook(body, {}, receiver.secret), refused);
  assert.throws(() => verifyWebhook(JSON.parse(body), headers, receiver.secret), /raw body/);
});
