import assert from "node:assert/strict";
import { scenario } from "./support/workspace.js";
import { choose, field, pathOf, press, sees, send } from "./support/page.js";
import { launch, rig } from "./support/rig.js";

export default () => {
  scenario("a live LangChain agent resumes with an edit and a rejection made on the page", async (workspace) => {
    const agent = launch(process.execPath, ["examples/langchain-js/long-poll.js"], { APPROVALD_URL: rig.url, APPROVALD_KEY: workspace.agentKey });
    const page = await workspace.reviewer("rui");
    const [, id] = await agent.printed(/asked (\S+)\n/);
    await page.goto("/");
    await page.getByRole("link", { name: /refund_order/ }).click();

    const [refund, paging] = [page.locator("#action-0"), page.locator("#action-1")];
    await choose(refund, "Edit");
    await field(refund, "amount_cents").fill("2100");
    await choose(paging, "Reject");
    await paging.getByLabel("What should the agent do instead?").fill("It can wait.");
    await send(page);
    await sees(page.locator(".was"), "4200");
    await sees(page.locator(".now"), "2100");
    assert.equal((await workspace.read(id)).status, "pending");
    await press(page, "Confirm and send");

    assert.equal(await agent.exited, 0, agent.output);
    assert.deepEqual(agent.output.match(/^ran .*/gm), ['ran refund_order {"order_id":"A-1001","amount_cents":2100}']);
    const { decisions, decided_by } = await workspace.read(id);
    assert.match(decisions[1].message, /It can wait\./);
    assert.deepEqual(decided_by, ["rui"]);
    await page.goto(pathOf(id));
    await sees(page, "The agent took this decision");
  });
};
