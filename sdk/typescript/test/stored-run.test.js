// What start and resume do alike for every adapter that takes a store.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ClaimLostError, FrozenError, StalePauseError } from "approvald";
import { resumeRun, startRun } from "../dist/stored-run.js";
import { openDesk, refundRequest } from "./support/desk.js";

/** An agent that pauses once at each of its orders. */
async function billing(t, orders, fields = {}) {
  const desk = await openDesk(t);
  const [runs, store] = [[], new Map()];
  function runOf(left) {
    return {
      calls: async () => left.slice(0, 1).map((order) => ({ id: "call_1", name: "refund", args: { order } })),
      async advance([verdict]) {
        if (verdict.take({ order: left.shift() })) runs.push(verdict.args.order);
        await agent.afterStep?.();
        return "done";
      },
      save: async (afterError) => (afterError ? undefined : JSON.stringify(left)),
    };
  }
  const agent = {
    desk,
    runs,
    store,
    resume: (about, { owner = "billing", ...options } = {}) =>
      resumeRun(owner, (text) => runOf(JSON.parse(text)), about, { client: desk.client, store, ...options }),
  };
  await startRun("billing", runOf(orders), { ...desk.options, store, ...fields });
  return agent;
}

test("a later pause is asked like the first", async (t) => {
  const fields = { expiresIn: 600, validFor: 60, requestedFor: "dana", labels: { team: "a" }, context: "Why." };
  const { desk, resume } = await billing(t, ["A", "B"], { ...fields, metadata: { ticket: 7 } });
  const first = await desk.answer("yes");
  const [second] = (await resume(first)).approvals;
  for (const key of ["thread_id", "valid_for", "requested_for", "labels", "context", "metadata"]) {
    assert.deepEqual(second[key], first[key], key);
  }
  assert.equal(Math.round((Date.parse(second.expires_at) - Date.parse(second.created_at)) / 1000), 600);
});

test("an event changes nothing if it is early, or about something else", async (t) => {
  const { desk, runs, resume } = await billing(t, ["A"]);
  assert.equal((await resume((await desk.pending())[0])).status, "waiting");
  const approval = await desk.answer("yes");
  assert.equal((await resume(approval, { owner: "another" })).status, "ignored");
  assert.equal((await resume(await desk.client.create(refundRequest()))).status, "ignored");
  assert.deepEqual([runs, await desk.outcomes()], [[], [undefined, undefined]]);
});

test("a frozen answer is turned away, and used after the thaw", async (t) => {
  const { desk, runs, store, resume } = await billing(t, ["A"]);
  const approval = await desk.answer("yes");
  const thaw = await desk.freeze("refund");
  await assert.rejects(resume(approval), FrozenError);
  await thaw();
  assert.deepEqual([(await resume(approval)).status, runs, store.size], ["finished", ["A"], 0]);
});

test("a stored run that has changed is not resumed", async (t) => {
  const { desk, runs, store, resume } = await billing(t, ["order-A"]);
  for (const [key, text] of store) store.set(key, text.replace("order-A", "order-B"));
  await assert.rejects(resume(await desk.answer("yes")), StalePauseError);
  assert.deepEqual([runs, await desk.outcomes()], [[], [undefined]]);
});

test("a delivery during the step is turned away", async (t) => {
  const agent = await billing(t, ["A"]);
  const approval = await agent.desk.answer("yes");
  agent.afterStep = () => assert.rejects(agent.resume(approval), ClaimLostError);
  assert.deepEqual([(await agent.resume(approval)).status, agent.runs], ["finished", ["A"]]);
});

test("if the reply to the next request is lost, the redelivery finds that request", async (t) => {
  const { desk, runs, resume } = await billing(t, ["A", "B"]);
  const approval = await desk.answer("yes");
  const client = desk.intercepted(async (path, send) => {
    const reply = await send();
    return path === "/v1/approvals" ? new Response("{}", { status: 400 }) : reply;
  });
  await assert.rejects(resume(approval, { client }));
  const { approvals } = await resume(approval);
  assert.deepEqual([runs, (await desk.all()).map(({ id }) => id)], [["A"], [approval.id, approvals[0].id]]);
  assert.equal((await resume(approval)).status, "ignored");
});

test("a step that breaks off is asked about again, once, with a warning", async (t) => {
  const agent = await billing(t, ["A", "B"]);
  const { desk, runs, resume } = agent;
  const first = await desk.answer("yes");
  agent.afterStep = () => assert.fail("It broke off.");
  await assert.rejects(resume(first), /broke off/);
  agent.afterStep = undefined;
  const [again] = (await resume(first)).approvals;
  assert.match(again.action_requests[0].description, new RegExp(`may have run already, under ${first.id}`));
  assert.deepEqual([(await resume(first)).status, runs], ["ignored", ["A"]]);
  const [next] = (await resume(await desk.answer("no"))).approvals;
  assert.deepEqual([next.action_requests[0].description, runs], [undefined, ["A"]]);
});

test("a step that a rule allowed is not asked about again unless the application says so", async (t) => {
  const agent = await billing(t, ["A"]);
  const approval = await agent.desk.answer("yes");
  // The service's policy is shared by all tests.
  const client = agent.desk.intercepted(async (_path, send) =>
    Response.json({ ...(await (await send()).json()), decided_by: ["rule:small"] }),
  );
  agent.afterStep = () => assert.fail("It broke off.");
  await assert.rejects(agent.resume(approval, { client }), /broke off/);
  await assert.rejects(agent.resume(approval), ClaimLostError);
  assert.deepEqual([(await agent.resume(approval, { askAgain: true })).status, agent.runs], ["waiting", ["A"]]);
});

test("askAgain picks up a run whose process died after the claim", async (t) => {
  const { desk, runs, resume } = await billing(t, ["A"]);
  const approval = await desk.answer("yes");
  await desk.client.claim(await desk.client.get(approval));
  await assert.rejects(resume(approval), ClaimLostError);
  assert.deepEqual([(await resume(approval, { askAgain: true })).status, runs], ["waiting", []]);
  assert.equal((await resume(approval, { askAgain: true })).status, "ignored");
  assert.deepEqual([(await resume(await desk.answer("yes"))).status, runs], ["finished", ["A"]]);
});
