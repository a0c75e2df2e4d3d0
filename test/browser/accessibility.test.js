import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { action, eventually, refund, scenario } from "./support/workspace.js";
import { assertNoSidewaysScrolling, choose, field, pathOf, press, routeOf, sees, send, unfold, visitEveryPage, visitReports } from "./support/page.js";
import { approvald, rig } from "./support/rig.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");
// A width changes only the layout and a scheme only the colours, so two views cover both of each.
const VIEWS = [{ width: 1280, colorScheme: "light" }, { width: 360, colorScheme: "dark" }];

// All the pages that ask before a destructive action are one template.
const templateOf = (path) => (/\/(delete|disable|revoke|rotate|thaw)$/.test(path) ? "a question" : routeOf(path));

/** Runs in the page. It leaves out the rows of a list or a table that have the same markup as an earlier one. */
async function findViolations() {
  const shapeOf = (element) => `<${element.tagName} ${element.getAttribute("class")} ${element.getAttributeNames()}>${[...element.children].map(shapeOf)}</>`;
  const exclude = [...document.querySelectorAll("ul, ol, tbody")].flatMap(({ children }) => {
    const shapes = [...children].map(shapeOf);
    return [...children].filter((_, at) => shapes.indexOf(shapes[at]) < at);
  });
  // That rule is slow, and its findings are never serious.
  const options = { preload: false, resultTypes: ["violations"], rules: { region: { enabled: false } } };
  const { violations } = await window.axe.run({ exclude }, options);
  return violations.filter(({ impact }) => impact === "serious" || impact === "critical");
}

/** Checks the page as it stands, in each view. Findings become the workspace's mishaps. */
async function audit(workspace, page, name) {
  await unfold(page);
  // Under the sheet that covers a new page, axe could not judge contrast.
  await page.evaluate(() => document.getAnimations().forEach((pause) => pause.finish()));
  await page.evaluate(AXE);
  for (const { width, colorScheme } of VIEWS) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await assertNoSidewaysScrolling(page, `at ${width} px, ${name}`).catch((error) => workspace.mishaps.push(error.message));
    for (const { id, nodes } of await page.evaluate(findViolations)) {
      workspace.mishaps.push(`${name}, ${width} px, ${colorScheme}: ${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
    }
  }
}

export default () => {
  scenario("every page that a link leads to passes axe and fits the screen", async (workspace) => {
    await workspace.addFailingWebhook();
    await workspace.addFailingChannel();
    const escalate = [{ after: "1h", reviewers: ["managers"] }];
    await workspace.enact({ name: "refunds", effect: "review", quorum: 2, reviewers: ["finance"], tools: ["refund_*"], escalate });
    await workspace.decide(workspace.adminKey, await workspace.ask(action("deploy", { env: "production" })), { type: "approve" });
    await workspace.ask(refund());
    await workspace.freeze("refund_order");
    await workspace.settle();
    const page = await workspace.signedIn(workspace.adminKey);
    const visited = await visitEveryPage(page, (address) => audit(workspace, page, address), templateOf);
    for (const path of ["/history", "/grants", "/dashboard", "/approvals/ID", "/admin/channels/ID", "/admin/channels/new", "/admin/webhooks/ID", "/admin/principals/ID"]) {
      assert.ok(visited.includes(path), `${path} was not visited`);
    }
    await visitReports(page, (name) => audit(workspace, page, name));
    await page.goto("/admin/webhooks/new");
    await page.locator("[name=url]").fill(`${rig.issuer}/another`);
    await press(page, "Add and show the secret");
    await sees(page, "whsec_");
    await audit(workspace, page, "a new secret");
  });

  scenario("so do the demo's lists, and a request with one of everything", async (workspace) => {
    const page = await workspace.stranger();
    await page.goto(await approvald("demo"));
    await audit(workspace, page, "the one-time link");
    await press(page, "Sign in");
    await sees(page, "Yours to decide");
    await audit(workspace, page, "the demo's queue");
    for (const path of ["/history", "/dashboard"]) {
      await eventually(async () => {
        await page.goto(path);
        assert.equal(await page.getByRole("link", { name: "Reload" }).count(), 0, "the figures are still being counted");
      });
      await audit(workspace, page, `the demo's ${path}`);
    }

    const question = (more) => action("ask", {}, { kind: "question", question: "Which?", allowed: ["respond"], ...more });
    const everything = [
      action("run_shell", { command: "ls\u200b", env: { paths: ["/bin"] } }, { description: "List the files." }),
      action("find_order", { id: 7 }, { stage: "after", result: { total: 12 } }),
      question({ options: ["This", "That"] }),
      question({ response_schema: { type: "object", properties: { gift: { type: "boolean" }, days: { type: "array", items: { enum: ["Mon"] } } } } }),
    ];
    await workspace.enact({ name: "two", effect: "review", quorum: 2, tools: ["run_shell"] });
    const rest = [{ type: "approve" }, { type: "respond", value: "This" }, { type: "respond", value: { gift: true } }];
    const [closed, fay] = [await workspace.ask(...everything), await workspace.key("fay", "reviewer")];
    await workspace.decide(fay, closed, { type: "reject", message: "Not now." }, ...rest);
    const reviewer = await workspace.reviewer("rui");
    for (const [name, id] of [["a closed request", closed], ["a repeat of it", await workspace.ask(...everything)]]) {
      await reviewer.goto(pathOf(id));
      await audit(workspace, reviewer, name);
    }
  });

  scenario("so do the pages of a grant, and the suggested rules", async (workspace) => {
    const page = await workspace.signedIn(workspace.adminKey);
    const check = (name) => audit(workspace, page, name);
    const decide = async (type, call) => workspace.decide(workspace.adminKey, await workspace.ask(call), { type });
    await Promise.all([decide("reject", refund()), ...Array.from({ length: 20 }, () => decide("approve", action("find_order", {})))]);
    await page.goto("/admin/policy");
    await press(page, "Suggest rules");
    await sees(page, "Test with this rule");
    await check("the suggested rules");

    await page.goto(pathOf(await workspace.ask(action("run_shell", { command: `go test ./${"x".repeat(120)}` }))));
    await choose(page, "Approve");
    await page.getByLabel("Stop asking me for this").check();
    await page.getByLabel("How many times").fill("lots");
    await send(page);
    await check("a refused grant");
    await page.getByLabel("How many times").fill("5");
    await send(page);
    await check("a grant's sentence");
    await press(page, "Confirm and grant");
    await sees(page, "What you granted");
    await check("a grant just given");
  });

  scenario("so do the pages for a first visit, a mistake and an edit", async (workspace) => {
    const page = await workspace.stranger();
    const check = (name) => audit(workspace, page, name);
    await page.goto("/");
    await page.locator("#key").fill("wrong");
    await press(page, "Sign in with a key");
    await check("a refused sign-in");
    await page.locator("#key").fill(workspace.adminKey);
    await press(page, "Sign in with a key");
    await sees(page, "No agent has asked anything yet");
    await check("the first visit");
    await page.goto("/no-such-page");
    await check("an error");

    const long = "x".repeat(120);
    const id = await workspace.ask(refund(), action(long, { [long]: long }), { ...refund("A-2"), name: "look_up", allowed: ["respond", "reject"] });
    await page.goto(pathOf(id));
    for (const [at, decision] of ["Edit", "Reject", "Respond"].entries()) await choose(page.locator(`#action-${at}`), decision);
    await field(page, "amount_cents").fill("lots");
    await send(page);
    await check("a refused form, with every panel open");
    await field(page, "amount_cents").fill("900");
    await page.getByLabel("Your response").fill("Done.");
    await send(page);
    await check("the changes");
    await workspace.decide(await workspace.key("fay", "reviewer"), id, { type: "approve" }, { type: "approve" }, { type: "reject" });
    await press(page, "Confirm and send");
    await check("a decision that came too late");
  });
};
