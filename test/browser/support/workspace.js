// A scenario's own workspace, with its agents and people.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { approvald, rig } from "./rig.js";

// It bounds a hang. Nothing that passes waits for it.
const PATIENCE_MS = 60_000;

/** Calls the API. A body that is a string is sent as it is, since JavaScript would round its numbers. */
export async function call(key, method, path, body) {
  const response = await fetch(rig.url + path, {
    method,
    headers: { Authorization: `Bearer ${key}`, "Content-Type": "application/json" },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  const text = await response.text();
  assert.ok(response.ok, `${method} ${path}: ${text}`);
  return { ...JSON.parse(text || "{}"), text };
}

/** Repeats a check until it stops throwing. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

/** One action, as `requestFor` takes it. */
export const action = (name, args, more = {}) => ({ name, args, ...more });

export const refund = (order = "A-1001") => action("refund_order", { order_id: order, amount_cents: 4200 });

/** A request in a thread of its own. An action's `allowed` and `schema` go to its review config. */
export function requestFor(...actions) {
  return {
    thread_id: randomUUID(),
    interrupt_id: "i1",
    action_requests: actions.map((each) => ({ ...each, allowed: undefined, schema: undefined })),
    review_configs: actions.map(({ name, allowed = ["approve", "edit", "reject"], schema }) => ({
      action_name: name,
      allowed_decisions: allowed,
      args_schema: schema,
    })),
  };
}

class Workspace {
  /** What no page should ever do. */
  mishaps = [];
  #contexts = [];

  async open(name) {
    this.name = name;
    this.adminKey = await approvald("keys", "create", "--workspace", this.name, "--role", "admin", "--name", "ada");
    this.agentKey = await this.key("support-bot", "agent");
  }

  close = () => Promise.all(this.#contexts.map((context) => context.close()));

  key = async (name, role, more) => (await call(this.adminKey, "POST", "/v1/keys", { name, role, ...more })).key;

  enact = (...rules) => call(this.adminKey, "PUT", "/v1/policy", { rules });

  /** Adds an endpoint whose deliveries fail, since the provider has no such path. */
  addFailingWebhook = () => call(this.adminKey, "POST", "/v1/webhooks", { url: `${rig.issuer}/hook` });

  /** Adds a default channel that fails in the same way, and has been seen to. */
  async addFailingChannel() {
    await call(this.adminKey, "POST", "/v1/channels", { name: "pager", type: "webhook", to: [`${rig.issuer}/page`], default: true });
    await assert.rejects(call(this.adminKey, "POST", "/v1/channels/pager/test"), /channel_failed/);
  }

  /**
   * Waits for the background work that pages show: events are sealed and counted, and each webhook
   * has been tried. Until then, what a page holds and links to depends on when it is opened.
   */
  async settle() {
    const get = (path) => call(this.adminKey, "GET", path);
    // The figures answer 503 until they cover every change so far.
    await eventually(() => get("/v1/stats"));
    for (const { id } of (await get("/v1/webhooks")).items) {
      await eventually(async () => {
        const { items } = await get(`/v1/webhooks/${id}/deliveries`);
        assert.ok(items.every((delivery) => delivery.attempt_count > 0), "a delivery has not been tried");
      });
    }
  }

  freeze = (tool) => call(this.adminKey, "POST", "/v1/freezes", { tool, reason: "Under investigation." });

  post = async (request, key = this.agentKey) => (await call(key, "POST", "/v1/approvals", request)).id;

  ask = (...actions) => this.post(requestFor(...actions));

  /** The approval as its agent sees it. */
  read = (id) => call(this.agentKey, "GET", `/v1/approvals/${id}`);

  decide = (key, id, ...decisions) => call(key, "POST", `/v1/approvals/${id}/decisions`, { decisions, version: 1 });

  /** A page in a browser profile of its own, where nobody is signed in. */
  async stranger(options) {
    const context = await rig.browser.newContext({ baseURL: rig.url, viewport: { width: 1280, height: 800 }, ...options });
    this.#contexts.push(context);
    context.setDefaultTimeout(PATIENCE_MS);
    const page = await context.newPage();
    page.on("pageerror", (error) => this.mishaps.push(`a script failed: ${error.message}`));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && this.mishaps.push(message.text()));
    page.on("response", (response) => response.status() >= 500 && this.mishaps.push(`${response.status()} from ${response.url()}`));
    page.on("dialog", (dialog) => {
      this.mishaps.push(`a dialog opened: ${dialog.message()}`);
      return dialog.dismiss();
    });
    return page;
  }

  async signedIn(key, options) {
    const page = await this.stranger(options);
    const response = await page.request.post("/sign-in", { form: { key }, maxRedirects: 0 });
    assert.equal(response.status(), 303);
    return page;
  }

  reviewer = async (name, options) => this.signedIn(await this.key(name, "reviewer"), options);
}

/** A test with a workspace of its own. It also fails on any mishap. */
export function scenario(name, play, workspaceName = `w-${randomUUID().slice(0, 8)}`) {
  it(name, { timeout: 10 * PATIENCE_MS }, async () => {
    const workspace = new Workspace();
    try {
      await workspace.open(workspaceName);
      await play(workspace);
      assert.deepEqual(workspace.mishaps, []);
    } finally {
      await workspace.close();
    }
  });
}

/** Two scenarios. Each is given the options for its browser. */
export function withAndWithoutScripts(name, play) {
  scenario(name, (workspace) => play(workspace, {}));
  scenario(`${name}, with JavaScript off`, (workspace) => play(workspace, { javaScriptEnabled: false }));
}
