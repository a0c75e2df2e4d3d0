import assert from "node:assert/strict";
import { action, withAndWithoutScripts } from "./support/workspace.js";
import { choose, pathOf, press, sees, send } from "./support/page.js";

const run = (command) => action("run_shell", { command });

export default () => {
  withAndWithoutScripts("a reviewer gives a grant, sees it used, and ends it", async (workspace, options) => {
    const [page, id] = await Promise.all([workspace.reviewer("rui", options), workspace.ask(run("go test ./api"))]);
    const waiting = await workspace.ask(run("go test ./web"));
    const box = page.getByLabel("Stop asking me for this");
    await page.goto(pathOf(id));
    await choose(page, "Reject");
    assert.equal(await box.isVisible(), false);
    await choose(page, "Approve");
    assert.equal(await page.getByLabel("For how long").isVisible(), false);

    await box.check();
    await page.getByLabel("Similar calls too").check();
    await page.getByLabel("Where").selectOption("Any thread");
    await page.getByLabel("For how long").selectOption("4 hours");
    await page.getByLabel("How many times").fill("5");
    await page.getByLabel("already waiting").check();
    assert.equal(await page.locator("#send").textContent(), options.javaScriptEnabled === false ? "Send decision" : "Check the grant");
    await send(page);
    const sentence = await page.locator(".grant-sentence").textContent();
    assert.match(sentence, /^Allow "support-bot" to make calls of "run_shell" that run "go test".*, in any thread, for 4h, up to 5 times\.$/);
    assert.equal((await workspace.read(id)).status, "pending");

    await press(page, "Confirm and grant");
    await sees(page, sentence);
    await sees(page, "1 of 5 times");
    assert.match((await workspace.read(waiting)).decided_by[0], /^rule:grant:/);
    await press(page, "End");
    await sees(page, "No grant is active");
    assert.equal((await workspace.read(await workspace.ask(run("go test ./api")))).status, "pending");
  });
};
