import assert from "node:assert/strict";
import { refund, scenario } from "./support/workspace.js";
import { choose, field, leadsOn, pathOf, sees, send, sendEdit, whereIs } from "./support/page.js";

const edited = (amount) => [{ type: "edit", edited_action: { name: "refund_order", args: { order_id: "A-1001", amount_cents: amount } } }];

/** Tabs to an element, and checks that a sighted person can tell that it has the focus. */
async function tabTo(page, target) {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    if (!(await target.evaluate((element) => element === document.activeElement))) continue;
    const ringed = await target.evaluate((element) => [element, element.parentElement].some((each) => getComputedStyle(each).outlineStyle !== "none"));
    return assert.ok(ringed, `${target} has no focus ring`);
  }
  assert.fail(`Tab never reaches ${target}`);
}

export default () => {
  scenario("two reviewers meet a quorum", async (workspace) => {
    await workspace.enact({ name: "two-from-finance", effect: "review", reviewers: ["finance"], quorum: 2 });
    const member = async (name) => workspace.signedIn(await workspace.key(name, "reviewer", { groups: ["finance"] }));
    const [fay, finn, id] = await Promise.all([member("fay"), member("finn"), workspace.ask(refund())]);

    await fay.goto(pathOf(id));
    await sees(fay, "The rule two-from-finance asks for 2 people from finance");
    await sees(fay, "0 of 2 votes");
    await choose(fay, "Approve");
    await send(fay);
    await sees(fay, "It still needs somebody else");
    await sees(fay, "Waiting for others");
    assert.equal((await workspace.read(id)).status, "pending");

    await finn.goto(pathOf(id));
    await sees(finn, "1 of 2 votes");
    await sees(finn.locator(".votes"), "fay approved");
    await choose(finn, "Approve");
    await send(finn);
    await sees(finn, "Approved by fay and finn");
    assert.deepEqual((await workspace.read(id)).decided_by, ["fay", "finn"]);
  });

  scenario("each decision leads to the next request, and the last to the queue", async (workspace) => {
    const [first, second] = [await workspace.ask(refund("A-1")), await workspace.ask(refund("A-2"))];
    const page = await workspace.reviewer("rui");
    await page.goto(pathOf(first));
    await choose(page, "Approve");
    await send(page);
    assert.equal(whereIs(page), pathOf(second));
    await sees(page.locator("#notice"), "Approved by rui");
    assert.equal(await page.locator(".choice :checked").count(), 0);

    await choose(page, "Reject");
    await send(page);
    assert.equal(whereIs(page), "/");
    await sees(page, "Nothing is waiting for you");
    assert.equal((await workspace.read(second)).decisions[0].type, "reject");
  });

  scenario("a person finds, edits and decides by keyboard alone", async (workspace) => {
    const id = await workspace.ask(refund());
    const page = await workspace.reviewer("rui");
    const enter = () => leadsOn(page, () => page.keyboard.press("Enter"));
    await page.goto("/");
    await tabTo(page, page.getByRole("link", { name: /refund_order/ }));
    await enter();
    await tabTo(page, page.getByRole("radio", { name: "Approve" }));
    await page.keyboard.press("ArrowRight");
    await tabTo(page, field(page, "amount_cents"));
    await page.keyboard.type("900"); // Tabbing into an input selects what it holds.
    await tabTo(page, page.locator("#send"));
    await enter();
    await tabTo(page, page.getByRole("button", { name: "Confirm and send" }));
    await enter();
    assert.deepEqual((await workspace.read(id)).decisions, edited(900));
  });

  scenario("a person signs in, edits and decides with JavaScript off", async (workspace) => {
    const id = await workspace.ask(refund());
    const page = await workspace.stranger({ javaScriptEnabled: false });
    await page.goto(pathOf(id));
    await page.locator("#key").fill(await workspace.key("rui", "reviewer"));
    await leadsOn(page, () => page.locator("#key").press("Enter"));
    await choose(page, "Edit");
    assert.equal(await page.locator("#send").innerText(), "Send decision"); // The script would have renamed it.
    await field(page, "amount_cents").fill("12,50");
    await send(page);
    await sees(page, "Write a number");
    await field(page, "amount_cents").fill("1250");
    await sendEdit(page);
    assert.deepEqual((await workspace.read(id)).decisions, edited(1250));
  });
};
