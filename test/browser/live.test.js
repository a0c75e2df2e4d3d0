import assert from "node:assert/strict";
import { refund, scenario } from "./support/workspace.js";
import { choose, field, pathOf, sees, send } from "./support/page.js";

const approve = { type: "approve" };

export default () => {
  scenario("a new request appears in an empty queue", async (workspace) => {
    const page = await workspace.reviewer("rui");
    await page.goto("/");
    await sees(page, "No agent has asked anything yet");
    await workspace.ask(refund("A-77"));
    await sees(page, "A-77");
    assert.match(await page.title(), /^\(1\) Queue/);
  });

  scenario("nothing moves under the pointer, and the queue catches up once that leaves", async (workspace) => {
    const [first, second] = [await workspace.ask(refund("A-1")), await workspace.ask(refund("A-2"))];
    const page = await workspace.reviewer("rui");
    await page.goto("/");
    const row = page.locator(`#${second}`);
    await row.hover();
    const place = await row.boundingBox();

    await workspace.decide(workspace.adminKey, first, approve);
    const third = await workspace.ask(refund("A-3"));
    await sees(page.locator("#toast"), "1 new request");
    await page.locator(`#${first}.gone`).waitFor();
    assert.deepEqual(await row.boundingBox(), place);

    await page.mouse.move(0, 0);
    await page.locator(`#${third}`).waitFor();
    assert.equal(await page.locator(`#${first}`).count(), 0);
  });

  scenario("a half-written edit survives other people's votes, and the person is told who got there first", async (workspace) => {
    await workspace.enact({ name: "two", effect: "review", quorum: 2 });
    const [fay, finn] = [await workspace.key("fay", "reviewer"), await workspace.key("finn", "reviewer")];
    const id = await workspace.ask(refund());
    const page = await workspace.reviewer("rui");
    await page.goto(pathOf(id));
    await choose(page, "Edit");
    const order = field(page, "order_id");
    await order.fill("B-20");
    const place = await order.boundingBox();

    await workspace.decide(fay, id, approve);
    await sees(page.locator("#toast"), "fay approved");
    await page.keyboard.type("02");
    assert.equal(await order.inputValue(), "B-2002");
    assert.deepEqual(await order.boundingBox(), place);

    await workspace.decide(finn, id, approve);
    await sees(page.locator("#toast"), "Approved by fay and finn");
    await send(page);
    await sees(page.locator("#notice"), /Somebody got there first.*Approved by fay and finn/);
    await sees(page, "B-2002");
    assert.deepEqual((await workspace.read(id)).decisions, [approve]);
  });

  scenario("a draft survives the back button, and reading a changed request again", async (workspace) => {
    await workspace.enact({ name: "two", effect: "review", quorum: 2 });
    const id = await workspace.ask(refund());
    const page = await workspace.reviewer("rui");
    await page.goto(pathOf(id));
    await choose(page, "Edit");
    await field(page, "order_id").fill("B-2002");
    await send(page);
    await sees(page, "Check your changes");
    await page.goBack();
    await sees(page.locator("#send"), "Check changes");
    assert.equal(await field(page, "order_id").inputValue(), "B-2002");

    await workspace.decide(workspace.adminKey, id, { type: "edit", edited_action: { args: refund("C-3").args } });
    await page.getByRole("button", { name: "Read it again" }).click();
    await sees(page, /What you had typed.*B-2002/s);
    await choose(page, "Edit");
    assert.equal(await field(page, "order_id").inputValue(), "C-3");
  });
};
