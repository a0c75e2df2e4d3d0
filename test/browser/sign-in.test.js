import assert from "node:assert/strict";
import { doubleClickBeforeTheReply } from "./support/clicks.js";
import { refund, scenario, withAndWithoutScripts } from "./support/workspace.js";
import { choose, leadsOn, pathOf, press, sees, send, whereIs } from "./support/page.js";
import { PROVIDER_WORKSPACE, approvald, rig } from "./support/rig.js";

/** Goes to the provider and back, as somebody in these of its groups. */
async function signInAs(page, email, groups) {
  const claims = { sub: email, email, email_verified: true, groups };
  assert.ok((await fetch(`${rig.issuer}/claims`, { method: "PUT", body: JSON.stringify(claims) })).ok);
  await leadsOn(page, () => page.getByRole("link", { name: "Continue with single sign-on" }).click());
}

export default () => {
  scenario("the provider signs in a person whose claims give a role, and nobody else", async (workspace) => {
    await workspace.enact({ name: "refunds", effect: "review", reviewers: ["finance"] });
    const id = await workspace.ask(refund());
    const page = await workspace.stranger();
    await page.goto(pathOf(id));
    await signInAs(page, "eve@example.com", ["accounts"]);
    await sees(page, "you have no role");

    await page.goto(pathOf(id));
    await signInAs(page, "dana@example.com", ["approvers", "accounts"]);
    assert.equal(whereIs(page), pathOf(id));
    await choose(page, "Approve");
    await send(page);
    assert.deepEqual((await workspace.read(id)).decided_by, ["dana@example.com"]);
  }, PROVIDER_WORKSPACE);

  scenario("a one-time link signs a person in, once, and opening it does not spend it", async (workspace) => {
    await workspace.key("rui", "reviewer");
    await workspace.ask(refund("A-77"));
    const link = await approvald("sign-in-link", "--workspace", workspace.name, "--name", "rui");
    const [preview, page] = [await workspace.stranger(), await workspace.stranger()];
    await preview.goto(link);
    await page.goto(link);
    await sees(page, "Sign in as rui");
    await press(page, "Sign in");
    await sees(page, "A-77");

    await press(preview, "Sign in");
    await preview.goto("/");
    assert.equal(whereIs(preview), "/sign-in");
  });

  withAndWithoutScripts("a double click signs a person in, with a link or with a key", async (workspace, options) => {
    const key = await workspace.key("rui", "reviewer");
    const page = await workspace.stranger(options);
    await page.goto(await approvald("sign-in-link", "--workspace", workspace.name, "--name", "rui"));
    await doubleClickBeforeTheReply(page, page.getByRole("button", { name: "Sign in" }));
    assert.equal(whereIs(page), "/");

    await page.goto("/sign-in");
    await page.locator("#key").fill(key);
    await doubleClickBeforeTheReply(page, page.getByRole("button", { name: "Sign in with a key" }));
    assert.equal(whereIs(page), "/");
  });

  scenario("a person's key leads to the page that they came for, and an agent's does not", async (workspace) => {
    const id = await workspace.ask(refund());
    const page = await workspace.stranger();
    await page.goto(pathOf(id));
    await page.locator("#key").fill(workspace.agentKey);
    await press(page, "Sign in with a key");
    await page.getByRole("alert").waitFor();
    await page.locator("#key").fill(await workspace.key("rui", "reviewer"));
    await press(page, "Sign in with a key");
    assert.equal(whereIs(page), pathOf(id));

    await page.locator(".account summary").click();
    await press(page, "Sign out");
    await page.goto(pathOf(id));
    assert.equal(whereIs(page), "/sign-in");
  });
};
