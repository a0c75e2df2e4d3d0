import { randomUUID } from "node:crypto";
import { sleep, within } from "./deadline.js";
import type { CallOptions } from "./deadline.js";
import { ApprovaldError, ClaimLostError, hasCode } from "./errors.js";
import { withoutUndefined } from "./json.js";
import { sendWithOwnSchemas } from "./own-schemas.js";
import { askAndClaim } from "./settle.js";
import type { WaitOptions } from "./settle.js";
import { POLL_SECONDS, Transport, pathSegment } from "./transport.js";
import type { Call, ClientOptions, RetryOptions } from "./transport.js";
import type * as wire from "./types.js";

const SHORTEST_POLL_MS = 250;

// Kept beside the claim and not in it, so that a holder is never logged or stored with it.
const holders = new WeakMap<wire.Claim, string>();

type ApprovalRef = string | { id: string };

/** A list's page has `items`, and a thread's has the rest. */
type Page = wire.Thread & { items: wire.Approval[]; next_cursor?: string };

/** The service's API, for one key. */
export class Client {
  readonly #transport: Transport;

  constructor(options: ClientOptions = {}) {
    this.#transport = new Transport(options);
  }

  get url(): string {
    return this.#transport.url;
  }

  /** Asks, and does not wait. The same request gets the same approval until that is claimed. */
  async create(request: wire.ApprovalRequest, options?: RetryOptions): Promise<wire.Approval> {
    const whole = {
      ...request,
      action_requests: request.action_requests?.map(withoutUndefined),
      review_configs: request.review_configs?.map(withoutUndefined),
    };
    return sendWithOwnSchemas(whole, (body) => this.#approval({ method: "POST", path: "/v1/approvals", body }, options));
  }

  async get(approval: ApprovalRef, options?: RetryOptions): Promise<wire.Approval> {
    return this.#approval({ method: "GET", path: pathOf(approval) }, options);
  }

  /** The current approval under the agent's own names, if there is one. */
  async current(threadId: string, interruptId: string, options?: RetryOptions): Promise<wire.Approval | undefined> {
    const path = `/v1/threads/${pathSegment(threadId)}/interrupts/${pathSegment(interruptId)}`;
    try {
      return await this.#approval({ method: "GET", path }, options);
    } catch (error) {
      if (hasCode(error, "not_found")) return undefined;
      throw error;
    }
  }

  /** Waits until `next` is no longer `wait`, through any outage. It claims nothing. */
  async wait(approval: ApprovalRef, options: CallOptions = {}): Promise<wire.Approval> {
    const poll: Call = { method: "GET", path: pathOf(approval), query: { wait: POLL_SECONDS } };
    return within(options, async (signal) => {
      for (;;) {
        const began = performance.now();
        const latest = await this.#approval(poll, { signal, retryForMs: Infinity });
        if (latest.next !== "wait") return latest;
        // A replica that is stopping answers at once.
        await sleep(began + SHORTEST_POLL_MS - performance.now(), signal);
      }
    });
  }

  /**
   * Creates, waits and claims. **The claim may hold a rejection:** hand its `resume` to the
   * framework, or read it with `approvedArgs`. It throws if there is no answer to claim.
   */
  async ask(request: wire.ApprovalRequest, options: WaitOptions = {}): Promise<wire.Claim> {
    return askAndClaim(this, request, options);
  }

  /** Every match, fetched a page at a time. */
  async *list(filter: wire.ListFilter = {}, options?: RetryOptions): AsyncGenerator<wire.Approval, void> {
    const { labels = {}, created_after, created_before, ...rest } = filter;
    const query = {
      ...rest,
      label: Object.entries(labels).map(([key, value]) => labelText(key, value)),
      created_after: timeText(created_after),
      created_before: timeText(created_before),
    };
    for await (const page of this.#pages("/v1/approvals", query, options)) yield* page.items;
  }

  /** All of a thread's approvals, oldest first, and which are open. */
  async thread(threadId: string, options: RetryOptions & { agent?: string } = {}): Promise<wire.Thread> {
    const thread: wire.Thread = { thread_id: threadId, approvals: [], open: [] };
    const query = { agent: options.agent, limit: 200 };
    for await (const page of this.#pages(`/v1/threads/${pathSegment(threadId)}`, query, options)) {
      thread.approvals.push(...page.approvals);
      thread.open = page.open;
    }
    return thread;
  }

  /** Takes a list of decisions, a short reply such as `"yes"` or `false`, or the whole request body. */
  async decide(
    approval: ApprovalRef,
    answer: (wire.Decision | null)[] | string | boolean | wire.Ballot,
    options?: RetryOptions,
  ): Promise<wire.Approval> {
    const ballot = Array.isArray(answer)
      ? { decisions: answer }
      : typeof answer === "object"
        ? answer
        : { reply: answer };
    const body = {
      // An approval that was passed whole is the version that the person saw.
      version: typeof approval === "string" ? undefined : (approval as Partial<wire.Approval>).version,
      ...withoutUndefined(ballot),
      decisions: "decisions" in ballot ? ballot.decisions.map((one) => one && withoutUndefined(one)) : undefined,
      grant: "grant" in ballot && ballot.grant ? withoutUndefined(ballot.grant) : undefined,
    };
    return this.#approval({ method: "POST", path: `${pathOf(approval)}/decisions`, body }, options);
  }

  /** Closes a pending approval without a decision. */
  async cancel(approval: ApprovalRef, reason?: string, options?: RetryOptions): Promise<wire.Approval> {
    return this.#approval({ method: "POST", path: `${pathOf(approval)}/cancel`, body: { reason } }, options);
  }

  /** Withdraws a decision that has not been claimed. */
  async revoke(approval: ApprovalRef, reason?: string, options?: RetryOptions): Promise<wire.Approval> {
    return this.#approval({ method: "POST", path: `${pathOf(approval)}/revoke`, body: { reason } }, options);
  }

  /** Spends the answer. Each call is a new holder, so of any number of calls only one succeeds. */
  async claim(approval: ApprovalRef, options?: RetryOptions): Promise<wire.Claim> {
    const holder = randomUUID();
    const call: Call = { method: "POST", path: `${pathOf(approval)}/claim`, body: { holder } };
    const reply = await this.#approval(call, options).catch((error: unknown) => {
      throw hasCode(error, "already_claimed", "superseded") ? new ClaimLostError(idOf(approval), error.code) : error;
    });
    if (reply.next !== "resume" || reply.resume === undefined) {
      throw new ApprovaldError(`The claim of ${reply.id} came back with no answer.`);
    }
    holders.set(reply as wire.Claim, holder);
    return reply as wire.Claim;
  }

  /** Says what happened to the actions that were called. Pass the very object that the claim returned. */
  async report(claim: wire.Claim, outcomes: wire.OutcomeReport[], options?: RetryOptions): Promise<wire.Approval> {
    const holder = holders.get(claim);
    if (!holder) throw new TypeError("Only the object that `claim` or `ask` returned can be reported on.");
    const body = { holder, outcomes: outcomes.map(withoutUndefined) };
    return this.#approval({ method: "POST", path: `${pathOf(claim)}/outcomes`, body }, options);
  }

  /** Lets one approved call run, once. Run it only if this returns. */
  async redeem({ receipt, name, args }: wire.ReceiptedCall, options?: RetryOptions): Promise<wire.Redemption> {
    const call: Call = { method: "POST", path: "/v1/receipts/redeem", body: { receipt, name, args }, once: true };
    const redemption = await this.#transport.send<wire.Redemption>(call, options);
    if (!redemption.approval_id || redemption.name !== name) throw new ApprovaldError("The reply is not a redemption.");
    return redemption;
  }

  async #approval(call: Call, options?: RetryOptions): Promise<wire.Approval> {
    const approval = await this.#transport.send<wire.Approval>(call, options);
    if (!approval.id || !approval.next) throw new ApprovaldError(`The reply from ${this.url} is not an approval.`);
    return approval;
  }

  async *#pages(path: string, query: Call["query"], options?: RetryOptions): AsyncGenerator<Page> {
    let cursor: string | undefined;
    do {
      const call: Call = { method: "GET", path, query: { ...query, cursor } };
      const page = await this.#transport.send<Page>(call, options);
      yield page;
      cursor = page.next_cursor;
    } while (cursor);
  }
}

function idOf(approval: ApprovalRef): string {
  return typeof approval === "string" ? approval : approval.id;
}

function pathOf(approval: ApprovalRef): string {
  return `/v1/approvals/${pathSegment(idOf(approval))}`;
}

function timeText(time?: string | Date): string | undefined {
  return time instanceof Date ? time.toISOString() : time;
}

/** A label as a filter. Quotes say where the key ends. */
function labelText(key: string, value: string): string {
  const pair = `${key}:${value}`;
  return /^"|:.*:/s.test(pair) ? `${JSON.stringify(key)}:${value}` : pair;
}
