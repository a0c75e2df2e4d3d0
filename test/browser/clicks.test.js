import assert from "node:assert/strict";
import { call, refund, scenario, withAndWithoutScripts } from "./support/workspace.js";
import { doubleClickBeforeTheReply, doubleClickThrough, inAnInstant, middleOf, ready, watchPosts } from "./support/clicks.js";
import { choose, field, leadsOn, pathOf, press, sees, send, whereIs } from "./support/page.js";

const button = (page, name) => page.getByRole("button", { name, exact: true });

const question = (more) => ({ thread_id: crypto.randomUUID(), interrupt: { id: "i1", value: "Ship it?" }, ...more });

const notNow = (page) => leadsOn(page, () => page.getByRole("link", { name: "Not now" }).click());

export default () => {
  scenario("a draft brings back what was typed, and never the decision", async (workspace) => {
    const [first, second] = [await workspace.ask(refund("A-1")), await workspace.ask(refund("A-2"))];
    const page = await workspace.reviewer("rui");
    await page.goto(pathOf(second));
    await choose(page, "Reject");
    await page.getByLabel("What should the agent do instead?").fill("Ask finance.");
    await choose(page, "Approve");
    await notNow(page);

    await page.goto(pathOf(first));
    await choose(page, "Approve");
    await send(page);
    assert.equal(whereIs(page), pathOf(second));
    assert.equal(await page.locator(".choice :checked").count(), 0);
    assert.equal(await field(page, "What should the agent").inputValue(), "Ask finance.");

    await choose(page, "Reject");
    await send(page);
    assert.deepEqual((await workspace.read(second)).decisions, [{ type: "reject", message: "Ask finance." }]);
  });

  withAndWithoutScripts("going back or reloading chooses nothing", async (workspace, options) => {
    const asked = { Approve: await workspace.ask(refund()), yes: await workspace.post(question({ options: ["yes"] })) };
    const page = await workspace.reviewer("rui", options);
    for (const [choice, id] of Object.entries(asked)) {
      await page.goto(pathOf(id));
      await choose(page, choice);
      await notNow(page);
      await page.goBack();
      assert.equal(await page.locator("input:checked").count(), 0);
      await choose(page, choice);
      await page.reload();
      assert.equal(await page.locator("input:checked").count(), 0);
    }
  });

  // Playwright turns the back/forward cache off, so the test sends the event that comes with it.
  scenario("a page that the browser brings back as it was left has nothing chosen", async (workspace) => {
    const page = await workspace.reviewer("rui");
    await page.goto(pathOf(await workspace.ask(refund())));
    await choose(page, "Approve");
    await inAnInstant(page, async () => {
      await page.evaluate(() => dispatchEvent(new PageTransitionEvent("pageshow", { persisted: true })));
      await page.mouse.click(...(await middleOf(page.getByRole("radio", { name: "Approve" }))));
    });
    assert.equal(await page.locator("input:checked").count(), 0);
  });

  withAndWithoutScripts("the pause after a press does not swallow a tap's own click", async (workspace, options) => {
    const id = await workspace.ask(refund());
    const page = await workspace.reviewer("rui", { ...options, hasTouch: true, isMobile: true });
    await page.goto(pathOf(id));
    await page.getByRole("radio", { name: "Approve" }).tap();
    await leadsOn(page, () => page.locator("#send").tap());
    assert.equal((await workspace.read(id)).status, "decided");
  });

  scenario("a button whose post came to nothing can be pressed again", async (workspace) => {
    const id = await workspace.ask(refund());
    const page = await workspace.reviewer("rui", { javaScriptEnabled: false });
    await page.goto(pathOf(id));
    await choose(page, "Approve");
    await page.route(pathOf(id), (route) => route.abort("aborted"), { times: 1 });
    await Promise.all([page.waitForEvent("requestfailed"), page.locator("#send").click({ noWaitAfter: true })]);
    await page.locator(".pause").waitFor({ state: "hidden" });
    await inAnInstant(page, async () => {
      await page.mouse.down();
      assert.equal(await page.locator(".pause").isVisible(), false);
      await leadsOn(page, () => page.mouse.up());
    });
    assert.equal((await workspace.read(id)).status, "decided");
  });

  withAndWithoutScripts("a double click on a decision, or on Cancel, leaves the next request alone", async (workspace, options) => {
    const [first, second] = [await workspace.ask(refund("A-1")), await workspace.ask(refund("A-2"))];
    // Its form is complete as it stands, so one click answers it.
    const schema = { type: "object", properties: { ship: { type: "boolean", default: true } } };
    const third = await workspace.post(question({ response_schema: schema }));
    const page = await workspace.reviewer("rui", options);
    const posts = watchPosts(page);
    await page.goto(pathOf(first));
    await choose(page, "Approve");
    await doubleClickThrough(page, page.locator("#send"), page.getByRole("radio", { name: "Approve" }));
    assert.equal(await page.locator(".choice :checked").count(), 0);

    await page.getByText("Cancel the whole request").click();
    await doubleClickThrough(page, button(page, "Cancel the request"), page.locator("#send"));
    assert.deepEqual(posts, [pathOf(first), `${pathOf(second)}/cancel`]);

    await send(page);
    assert.equal((await workspace.read(third)).status, "decided");
  });

  withAndWithoutScripts("a double click does not confirm an edit", async (workspace, options) => {
    const id = await workspace.ask(refund());
    const page = await workspace.reviewer("rui", options);
    const posts = watchPosts(page);
    await page.goto(pathOf(id));
    await choose(page, "Edit");
    await field(page, "amount_cents").fill("900");
    await doubleClickThrough(page, page.locator("#send"), button(page, "Confirm and send"));
    assert.equal(posts.length, 1);
    await press(page, "Confirm and send");
    assert.equal((await workspace.read(id)).decisions[0].type, "edit");
  });

  withAndWithoutScripts("a double click does not answer an admin's question", async (workspace, options) => {
    await workspace.ask(refund());
    await workspace.freeze("refund_order");
    const page = await workspace.signedIn(workspace.adminKey, options);
    const posts = watchPosts(page);
    await page.goto("/admin/freezes");
    await doubleClickThrough(page, page.getByRole("link", { name: "Thaw…" }), button(page, "Thaw"));
    await page.goto("/admin/reject");
    await page.getByLabel("Every pending request instead").check();
    await doubleClickThrough(page, button(page, "See what matches"), button(page, "Reject 1 request"));
    assert.deepEqual(posts, ["/admin/reject"]);
    await press(page, "Reject 1 request");
    await sees(page, "Closed 1 request");
  });

  withAndWithoutScripts("each click that comes too soon starts the pause again", async (workspace, options) => {
    const page = await workspace.reviewer("rui", options);
    await page.goto(pathOf(await workspace.ask(refund())));
    const approve = page.getByRole("radio", { name: "Approve" });
    const place = await middleOf(approve);
    const pauseSoFar = () => page.evaluate(() => document.getAnimations().map((pause) => pause.currentTime));
    await inAnInstant(page, async () => {
      await page.reload();
      await page.evaluate(() => document.getAnimations().forEach((pause) => (pause.currentTime = 400)));
      assert.deepEqual(await pauseSoFar(), [400]);
      await page.mouse.click(...place);
      assert.deepEqual(await pauseSoFar(), [0]);
    });
    assert.equal(await approve.isChecked(), false);
  });

  withAndWithoutScripts("Enter, held or repeated, leaves the next request alone", async (workspace, options) => {
    const first = await workspace.ask(refund());
    const schema = { type: "object", properties: { ship: { type: "boolean", default: true } } };
    const second = await workspace.post(question({ response_schema: schema }));
    const page = await workspace.reviewer("rui", options);
    const posts = watchPosts(page);
    await page.goto(pathOf(first));
    await choose(page, "Edit");
    await field(page, "amount_cents").fill("900");
    const holdEnter = async () => {
      await leadsOn(page, () => page.keyboard.down("Enter"));
      await page.keyboard.down("Enter");
      await page.keyboard.up("Enter");
      await page.keyboard.press("Enter");
    };
    await holdEnter();
    await button(page, "Confirm and send").focus();
    await holdEnter();
    await ready(page.locator("#send"));
    assert.equal(whereIs(page), pathOf(second));
    assert.deepEqual(posts, [pathOf(first), pathOf(first)]);
  });

  withAndWithoutScripts("a double click makes one key, and shows it", async (workspace, options) => {
    const page = await workspace.signedIn(workspace.adminKey, options);
    await page.goto("/admin");
    await leadsOn(page, () => page.getByRole("link", { name: "support-bot" }).click());
    await doubleClickBeforeTheReply(page, button(page, "Make a key"));
    await sees(page, "Copy the new key");
    assert.equal((await call(await page.locator("#secret").innerText(), "GET", "/v1/me")).name, "support-bot");

    await leadsOn(page, () => page.getByRole("link", { name: "Done" }).click());
    await doubleClickThrough(page, button(page, "Make a key"), page.getByRole("link", { name: "Done" }));
    await sees(page, "Copy the new key");
    assert.equal((await call(workspace.adminKey, "GET", "/v1/keys")).items.length, 4);
  });
};
