// These change a whole service, so they have their own.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { guard, verifyReceipt } from "approvald";
import { failureOf, openDesk, refundRequest } from "./support/desk.js";
import { Service } from "./support/service.js";
import { until } from "./support/until.js";

const service = await Service.create();
after(() => service.remove());

const where = { url: service.url, workspace: "default", isFirstUse: () => true };
const refused = (message) => ({ name: "VerificationError", message });

async function approvedCall({ client, reviewer }, args = { id: 9007199254740993n }) {
  const claim = await client.claim(await reviewer.decide(await client.create(refundRequest(args)), "yes"));
  return { receipt: claim.receipts[0], name: "refund", args };
}

test("a wait rides out a restart of the service", async (t) => {
  const desk = await openDesk(t, service);
  let failures = 0;
  const client = desk.intercepted((_path, send) =>
    send().catch((error) => {
      failures++;
      throw error;
    }),
  );
  const refunding = guard(({ cents }) => cents, { ...desk.options, client, name: "refund" })({ cents: 5 });
  await desk.pending();
  await service.stop();
  await until("the agent to find the service gone", () => failures > 0);
  await service.start();
  await desk.answer("yes");
  assert.equal(await refunding, 5);
  assert.deepEqual(await desk.outcomes(), [["succeeded"]]);
});

test("a receipt verifies only for its own call, workspace and time", async (t) => {
  const desk = await openDesk(t, service);
  const call = await approvedCall(desk);
  const jwks = await desk.admin("GET", "/.well-known/jwks.json");
  const saved = { jwks, workspace: "default", isFirstUse: () => true };
  assert.equal((await verifyReceipt(call, saved)).agent, desk.name);
  await assert.rejects(verifyReceipt({ ...call, name: "delete" }, saved), refused(/another tool/));
  await assert.rejects(verifyReceipt({ ...call, args: { id: 9007199254740992 } }, saved), refused(/other arguments/));
  await assert.rejects(verifyReceipt(call, { ...saved, workspace: "other" }), refused(/another workspace/));
  await assert.rejects(verifyReceipt(call, { ...saved, now: new Date(Date.now() + 3_600_000) }), refused(/exp/));
  const { jws } = await desk.admin("GET", "/v1/audit/checkpoint");
  await assert.rejects(verifyReceipt({ ...call, receipt: jws }, saved), refused(/typ/));
  assert.equal((await desk.client.redeem(call)).name, "refund");
});

test("the caller must say how a receipt is spent, and a refusal spends nothing", async (t) => {
  const call = await approvedCall(await openDesk(t, service));
  await assert.rejects(verifyReceipt(call, { ...where, isFirstUse: undefined }), { name: "TypeError" });
  const seen = new Set();
  await assert.rejects(verifyReceipt(call, { ...where, isFirstUse: () => seen }), refused(/already/));
  const once = { ...where, isFirstUse: async (id, action) => seen.size < seen.add(`${id}/${action}`).size };
  await assert.rejects(verifyReceipt({ ...call, name: "delete" }, once), refused(/another tool/));
  const { approval_id } = await verifyReceipt(call, once);
  await assert.rejects(verifyReceipt(call, once), refused(/already/));
  assert.deepEqual([...seen], [`${approval_id}/0`]);
});

test("receipts verify across two rotations of the signing key", async (t) => {
  const desk = await openDesk(t, service);
  const before = await approvedCall(desk);
  await verifyReceipt(before, where);
  const cached = (await desk.admin("GET", "/.well-known/jwks.json")).keys.map(({ kid }) => kid);
  await service.command("signing-keys", "rotate");
  await service.command("signing-keys", "rotate");
  const later = await until("a receipt under a key that was not cached", async () => {
    const call = await approvedCall(desk);
    return !cached.includes(JSON.parse(Buffer.from(call.receipt.split(".")[0], "base64url")).kid) && call;
  });
  await until("the keys to be fetched again", () => verifyReceipt(later, where).catch(() => false));
  await verifyReceipt(before, where);
});

test("a rule's decision is taken at once, and a throttled repeat is not retried", async (t) => {
  const desk = await openDesk(t, service);
  const rules = [{ name: "reads", tools: ["read"], effect: "allow" }];
  await desk.admin("PUT", "/v1/policy", { rules, repeats: { max_rejections: 1, within: "1h" } });
  assert.equal(await guard(() => "text", { ...desk.options, name: "read" })(), "text");
  const wipe = guard(assert.fail, { ...desk.options, name: "wipe" });
  const first = failureOf(wipe());
  await desk.answer("no");
  assert.equal((await first).name, "RejectedError");
  await assert.rejects(wipe(), { code: "too_many_repeats" });
});
