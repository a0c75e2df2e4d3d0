// Everything that an agent sends stays text.
import assert from "node:assert/strict";
import { action, call, requestFor, scenario } from "./support/workspace.js";
import { choose, pathOf, routeOf, send, unfold, visitEveryPage, visitReports } from "./support/page.js";
import { rig } from "./support/rig.js";

// It would leave an attribute, a title, a textarea or a select. It is short enough for a name.
const MARKUP = `'" data-x="1"></title></textarea></select><img data-x src=/injected onerror=alert(1)><script>alert(1)</script>`;
const marked = (name) => name + MARKUP;

const schema = {
  type: "object",
  title: marked("title"),
  properties: {
    [marked("key")]: { type: "string", title: marked("title"), description: marked("help") },
    choice: { type: "string", enum: [marked("enum"), "plain"] },
    several: { type: "array", items: { type: "string", enum: [marked("item")] } },
  },
};
const args = { [marked("key")]: marked("value"), short: "<i data-x>", link: "javascript:alert(1)", nested: [{ [marked("inner")]: [marked("deep")] }] };
const tool = action(marked("tool"), args, { description: marked("description"), schema, allowed: ["approve", "edit", "reject", "respond"] });
const result = action(marked("ran"), args, { stage: "after", result: { [marked("key")]: marked("result") } });
const question = (more) => action(marked("ask"), {}, { kind: "question", question: marked("question"), allowed: ["respond"], ...more });

/** Fills a workspace with markup wherever an agent can put it, and returns the approvals' ids. */
async function plantMarkup(workspace) {
  const agent = await workspace.key(marked("agent"), "agent");
  const post = (interrupt, ...actions) =>
    workspace.post({
      ...requestFor(...actions),
      thread_id: marked("thread"),
      interrupt_id: marked(interrupt),
      requested_for: marked("person"),
      labels: { "<i data-x>": marked("label") },
      metadata: args,
      context: marked("context"),
    }, agent);
  const tell = (id, what, body) => call(agent, "POST", `/v1/approvals/${id}/${what}`, body);

  const ids = { ran: await post("ran", tool) };
  await workspace.decide(workspace.adminKey, ids.ran, { type: "edit", edited_action: { args: { ...args, short: marked("edit") } } });
  await tell(ids.ran, "claim", { holder: marked("holder") });
  await tell(ids.ran, "outcomes", { holder: marked("holder"), outcomes: [{ action: 0, status: "failed", detail: marked("detail") }] });
  ids.unclaimed = await post("unclaimed", tool);
  await workspace.decide(workspace.adminKey, ids.unclaimed, { type: "approve" });
  ids.cancelled = await post("cancelled", tool);
  await tell(ids.cancelled, "cancel", { reason: marked("reason") });
  ids.batch = await post("batch", tool, result, question({ options: [marked("option")] }), question({ response_schema: schema }));
  ids.breakpoint = await post("breakpoint", action(marked("node"), args, { kind: "node", routes: [marked("route")] }));
  return ids;
}

export default () => {
  scenario("markup in every field that an agent supplies does nothing, on every page", async (workspace) => {
    await workspace.addFailingWebhook();
    const ids = await plantMarkup(workspace);
    await workspace.freeze(marked("frozen"));
    await workspace.settle();
    const page = await workspace.signedIn(workspace.adminKey);
    page.on("request", (request) => {
      const { origin, pathname } = new URL(request.url());
      if (origin !== rig.url || pathname.includes("injected")) workspace.mishaps.push(`a request for ${request.url()}`);
    });
    let shown = "";
    const inspect = async (where) => {
      const injected = page.locator("[data-x], [onerror], [href^='javascript:'], script:not([src^='/static/'])");
      assert.deepEqual(await injected.evaluateAll((all) => all.map((element) => element.outerHTML)), [], where);
      shown += await page.locator("body").textContent();
    };

    const visited = await visitEveryPage(page, inspect, (path) => (path.startsWith("/approvals/") ? path : routeOf(path)));
    for (const path of ["/history", "/dashboard", "/admin/webhooks/ID", ...Object.values(ids).map(pathOf)]) {
      assert.ok(visited.includes(path), `${path} was not visited`);
    }
    await visitReports(page, inspect);
    for (const path of ["/", "/history"]) {
      await page.goto(`${path}?${new URLSearchParams({ q: MARKUP, agent: marked("agent"), tool: marked("tool"), thread: marked("thread") })}`);
      await inspect(`a search of ${path}`);
    }

    await page.goto(pathOf(ids.breakpoint));
    await choose(page, "Edit");
    await unfold(page);
    await page.getByLabel("State as JSON").fill(MARKUP);
    await send(page);
    await inspect("a refused edit");
    await page.getByLabel("State as JSON").fill(JSON.stringify({ ...args, [marked("key")]: marked("changed") }));
    await page.getByLabel("Where to go next").selectOption({ index: 1 });
    await send(page);
    await inspect("the changes");

    // These two reach the page through its script.
    await workspace.enact({ name: "two", effect: "review", quorum: 2 });
    await page.goto("/");
    const late = await workspace.ask(tool);
    await page.locator(`#${late}`).waitFor();
    await inspect("the live queue");
    await page.goto(pathOf(late));
    await workspace.decide(await workspace.key("fay", "reviewer"), late, { type: "approve" });
    await page.locator("#toast").getByText(marked("tool")).waitFor();
    await inspect("the news of a vote");

    // A page that left a field out would pass all of the above.
    const fields = "agent thread person label context tool description key value inner deep title help enum item result question option node route detail reason changed";
    assert.deepEqual(fields.split(" ").filter((name) => !shown.includes(marked(name))), []);
  });
};
