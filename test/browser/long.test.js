// A request that is too long for one page can still be read to its end, and edited exactly.
import assert from "node:assert/strict";
import { action, scenario, withAndWithoutScripts } from "./support/workspace.js";
import { assertNoSidewaysScrolling, choose, field, leadsOn, pathOf, press, sees, send } from "./support/page.js";

const text = `${"A line of the contract.\n".repeat(12_000)}Pay\u202e 100`;

export default () => {
  withAndWithoutScripts("a long value is read and edited in parts", async (workspace, options) => {
    const id = await workspace.ask(action("sign", { text, copies: 2 }));
    const page = await workspace.reviewer("rui", { ...options, viewport: { width: 360, height: 740 } });
    await page.goto(pathOf(id));
    await sees(page, "This request is too long to show whole.");
    await choose(page, "Edit");
    await assertNoSidewaysScrolling(page, "the review");

    const [rest] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name: "Read all of it" }).click()]);
    await sees(rest, "Part 1 of 5");
    await leadsOn(rest, () => rest.getByRole("link", { name: "5", exact: true }).click());
    await sees(rest, "This is the end.");
    assert.deepEqual(await rest.locator(".code-point").allInnerTexts(), ["<U+202E>"]);
    await assertNoSidewaysScrolling(rest, "a part");
    await rest.close();

    await page.getByRole("group", { name: /^text/ }).getByLabel("Part", { exact: true }).selectOption("5");
    await press(page, "Open it");
    const part = page.getByLabel("Part 5 of 5");
    await part.fill((await part.inputValue()).replace("100", "900"));
    await send(page);
    await sees(page, "KB the same");
    await press(page, "Confirm and send");
    const { decisions } = await workspace.read(id);
    assert.deepEqual(decisions[0].edited_action.args, { text: text.replace("100", "900"), copies: 2 });
  });

  scenario("Enter sends a form that has a long value", async (workspace) => {
    const id = await workspace.ask(action("sign", { text, copies: 2 }));
    const page = await workspace.reviewer("rui");
    await page.goto(pathOf(id));
    await choose(page, "Edit");
    await field(page, "copies").fill("3");
    await leadsOn(page, () => page.keyboard.press("Enter"));
    assert.equal(await page.locator("h1").innerText(), "Check your changes");
  });
};
