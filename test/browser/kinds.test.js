// Pauses other than a plain tool call.
import assert from "node:assert/strict";
import { action, refund, scenario } from "./support/workspace.js";
import { choose, field, pathOf, sees, send, sendEdit } from "./support/page.js";

const question = (value, more) => ({ thread_id: "t1", interrupt: { id: "i1", value }, ...more });

async function review(workspace, asking) {
  const [id, page] = await Promise.all([asking, workspace.reviewer("rui")]);
  await page.goto(pathOf(id));
  return { page, answer: async () => (await workspace.read(id)).resume.i1 };
}

export default () => {
  scenario("a result is replaced", async (workspace) => {
    const { page, answer } = await review(workspace, workspace.ask(action("find_order", { id: 7 }, { stage: "after", result: { owner: "Zoë", total: 12 } })));
    await choose(page, "Replace");
    await field(page, "owner").fill("withheld");
    await sendEdit(page);
    assert.deepEqual(await answer(), { decisions: [{ type: "edit", edited_result: { owner: "withheld", total: 12 } }] });
  });

  scenario("an option is chosen, and keeps its type", async (workspace) => {
    const { page, answer } = await review(workspace, workspace.post(question("How many?", { options: ["none", 2, "2"] })));
    await sees(page, "How many?");
    await choose(page, "2");
    await send(page);
    assert.equal(await answer(), 2);
  });

  scenario("a form is filled in, and a refused one keeps what was typed", async (workspace) => {
    const properties = {
      city: { type: "string", title: "City", enum: ["Graz", "Porto"] },
      people: { type: "integer", title: "People", maximum: 40 },
      days: { type: "array", title: "Days", items: { type: "string", enum: ["Mon", "Tue", "Wed"] } },
      notes: { type: "string", title: "Notes" },
    };
    const { page, answer } = await review(workspace, workspace.post(question("Where to?", { response_schema: { type: "object", required: ["city"], properties } })));
    await field(page, "City").selectOption({ label: "Porto" });
    await field(page, "People").fill("400");
    for (const name of ["Mon", "Wed"]) await page.getByRole("checkbox", { name }).check();
    await send(page);
    await sees(page, "Nothing was sent");
    await field(page, "People").fill("40");
    await send(page);
    assert.deepEqual(await answer(), { city: "Porto", people: 40, days: ["Mon", "Wed"] });
  });

  scenario("a breakpoint goes on by another route, with only the state that changed", async (workspace) => {
    const breakpoint = action("act", { log: ["plan"], plan: "refund" }, { kind: "node", routes: ["act", "escalate"] });
    const { page, answer } = await review(workspace, workspace.ask(breakpoint));
    await choose(page, "Edit");
    await field(page, "plan").fill("credit");
    await page.getByLabel("Where to go next").selectOption({ label: "escalate" });
    await sendEdit(page);
    assert.deepEqual(await answer(), { update: { plan: "credit" }, goto: "escalate" });
  });

  scenario("only the allowed decisions are offered, and a response comes with a warning", async (workspace) => {
    const { page, answer } = await review(workspace, workspace.ask({ ...refund(), allowed: ["reject", "respond"] }));
    assert.deepEqual(await page.locator(".choice").allInnerTexts(), ["Reject", "Respond"]);
    await choose(page, "Respond");
    await sees(page, "The agent reads this as success");
    await page.getByLabel("Your response").fill("Refunded by hand.\nReference 77.");
    await send(page);
    assert.deepEqual(await answer(), { decisions: [{ type: "respond", message: "Refunded by hand.\nReference 77." }] });
  });
};
