import assert from "node:assert/strict";
import { ready, watchPosts } from "./support/clicks.js";
import { call, scenario, withAndWithoutScripts } from "./support/workspace.js";
import { field, leadsOn, press, sees } from "./support/page.js";

async function openDana(workspace, options) {
  const key = await workspace.key("dana", "reviewer", { groups: ["ops"] });
  const page = await workspace.signedIn(workspace.adminKey, options);
  await page.goto("/admin");
  await leadsOn(page, () => page.getByRole("link", { name: "dana" }).first().click());
  return { page, dana: () => call(key, "GET", "/v1/me") };
}

const change = (workspace, update) => call(workspace.adminKey, "PATCH", "/v1/principals/dana", update);

export default () => {
  withAndWithoutScripts("a page left open saves a group, and keeps the email that somebody else set", async (workspace, options) => {
    const { page, dana } = await openDana(workspace, options);
    await change(workspace, { email: "dana@example.com" });
    await field(page, "Groups").fill("ops\nfinance");
    await press(page, "Save");
    const { email, groups } = await dana();
    assert.deepEqual({ email, groups }, { email: "dana@example.com", groups: ["finance", "ops"] });
  });

  withAndWithoutScripts("going back does not put an old list into a new form", async (workspace, options) => {
    const { page, dana } = await openDana(workspace, options);
    await field(page, "Groups").fill("ops\nfinance");
    await press(page, "Save");
    await change(workspace, { remove_groups: ["finance"] });
    await page.goBack();
    await press(page, "Save");
    assert.deepEqual((await dana()).groups, ["ops"]);
  });

  withAndWithoutScripts("a held Enter does not replace what somebody else set", async (workspace, options) => {
    const { page, dana } = await openDana(workspace, options);
    const posts = watchPosts(page);
    await change(workspace, { email: "theirs@example.com" });
    await field(page, "Email").fill("mine@example.com");
    await leadsOn(page, () => page.keyboard.down("Enter"));
    await page.keyboard.down("Enter");
    await page.keyboard.up("Enter");
    await page.keyboard.press("Enter");
    await sees(page, "theirs@example.com");
    await ready(page.getByRole("button", { name: "Save" }));
    assert.equal(posts.length, 1);

    await press(page, "Save");
    assert.equal((await dana()).email, "mine@example.com");
  });

  scenario("going back keeps a policy's draft, but never puts it on top of a later version", async (workspace) => {
    const draft = "rules: [{name: mine, effect: review}]";
    const page = await workspace.signedIn(workspace.adminKey);
    await page.goto("/admin/policy");
    await page.locator("#source").fill(draft);
    await press(page, "Test against history");
    await page.goBack();
    assert.equal(await page.locator("#source").inputValue(), draft);

    await press(page, "Test against history");
    await workspace.enact({ name: "theirs", effect: "deny" });
    await page.goBack();
    assert.match(await page.locator("#source").inputValue(), /theirs/);
  });
};
