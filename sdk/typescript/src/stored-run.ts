// Runs an agent as far as it can go without waiting, and keeps it in a store in between.
import { randomUUID } from "node:crypto";
import { advance } from "./agent-run.js";
import type { AgentRun, ReviewOptions } from "./agent-run.js";
import { Client } from "./client.js";
import { ClaimLostError, FrozenError, StalePauseError } from "./errors.js";
import { withoutUndefined } from "./json.js";
import type { JsonObject } from "./json.js";
import { approvalOf, inheritedOptions, recordOf, stoppedAt } from "./progress.js";
import type { About, Ignored, Progress } from "./progress.js";
import { claimUnlessWithheld } from "./settle.js";
import { isAbout, requestFor, verdictsOf } from "./tool-calls.js";
import type { ToolCall, Verdict } from "./tool-calls.js";
import type { Approval, Claim } from "./types.js";

/** Keeps paused runs as text. Each method may be async. A `Map` fits, and so does Keyv. */
export interface Store {
  get(key: string): string | null | undefined | PromiseLike<string | null | undefined>;
  set(key: string, value: string): unknown;
  delete(key: string): unknown;
}

export interface StoreOptions extends ReviewOptions {
  store: Store;
  /** For `resume`, once the process that claimed the answer is known to be gone: asks about its calls anew. */
  askAgain?: boolean;
}

export interface StorableRun<Result, Call extends ToolCall = ToolCall> extends AgentRun<Result, Call> {
  /**
   * The run as text that carries no approval. After an error it must hold the step that was approved.
   * If that step was cut off, so that going on could repeat it, there is nothing and its calls are asked about again.
   */
  save(afterError: boolean): Promise<string | undefined>;
  /** For a run that is partly kept by its framework: puts that part back as it was when saved. */
  rewind?(): Promise<void>;
}

/** Tells one agent's runs from another's, as in "openai-agents:billing". */
type Owner = string;

interface Entry {
  owner: Owner;
  run: string;
  /** The interrupt id of the approval that the run waits for. */
  pause: string;
  /** An error ended the last attempt, so the next event about the run carries on. */
  hasFailed?: boolean;
  /** The approval that was spent on a step that did not end well. */
  spent?: { id: string; isByPolicy?: boolean };
}

// A store cannot compare and set, so this at least keeps two deliveries to one process apart.
const carryingOn = new Set<string>();

export async function startRun<Result, Call extends ToolCall>(
  owner: Owner,
  run: StorableRun<Result, Call>,
  options: StoreOptions,
): Promise<Progress<Result>> {
  return new Attempt(owner, `approvald:${randomUUID()}`, run, options).goOn();
}

/** `load` makes a run of what `save` gave. */
export async function resumeRun<Result, Call extends ToolCall>(
  owner: Owner,
  load: (saved: string) => StorableRun<Result, Call> | Promise<StorableRun<Result, Call>>,
  about: About,
  options: Omit<StoreOptions, "threadId">,
): Promise<Progress<Result> | Ignored> {
  const { client = new Client() } = options;
  const store = checked(options.store);
  const approval = await approvalOf(client, about, options.signal);
  const key = recordOf(approval)?.run;
  if (!approval || typeof key !== "string" || !key.startsWith("approvald:")) {
    return { status: "ignored", reason: "It is not about a stored run." };
  }
  let entry = JSON.parse((await store.get(key)) ?? "null") as Entry | null;
  if (entry?.owner !== owner) return { status: "ignored", reason: "The run has ended, or is another agent's." };
  if (options.askAgain && approval.claimed_at && (entry.spent || entry.pause === approval.interrupt_id)) {
    entry = { ...entry, pause: randomUUID(), hasFailed: true, spent: { id: entry.spent?.id ?? approval.id } };
  }

  const own = { ...inheritedOptions(approval), ...withoutUndefined(options), client, threadId: approval.thread_id };
  const attempt = async () => new Attempt(owner, key, await load(entry.run), own, entry);
  if (entry.hasFailed && !carryingOn.has(key)) {
    carryingOn.add(key);
    try {
      return await (await attempt()).carryOn();
    } finally {
      carryingOn.delete(key);
    }
  }
  if (entry.pause !== approval.interrupt_id) {
    return { status: "ignored", reason: "The run is no longer paused at what was reviewed." };
  }
  if (approval.claimed_at) throw new ClaimLostError(approval.id, "already_claimed");
  return (await attempt()).goOn(approval);
}

function checked(store?: Store): Store {
  if (typeof store?.get === "function") return store;
  throw new TypeError("Pass a `store` with get, set and delete, to keep the paused run in.");
}

function askedAgain(call: ToolCall, id: string): ToolCall {
  const warning = `This call may have run already, under ${id}. That step broke off.`;
  return { ...call, description: [warning, call.description].filter(Boolean).join("\n\n") };
}

/** One process's work on one stored run. */
class Attempt<Result, Call extends ToolCall> {
  readonly #client: Client;
  readonly #store: Store;
  readonly #threadId: string;
  /** Whether an answer has been spent, so that an error must leave a way to carry on. */
  #hasSpent = false;

  constructor(
    readonly owner: Owner,
    readonly key: string,
    readonly run: StorableRun<Result, Call>,
    readonly options: StoreOptions,
    private entry?: Entry,
  ) {
    this.#client = options.client ?? new Client();
    this.#store = checked(options.store);
    this.#threadId = options.threadId ?? randomUUID();
  }

  async carryOn(): Promise<Progress<Result>> {
    const entry = this.entry!;
    if (entry.spent) await this.run.rewind?.();
    const calls = await this.run.calls();
    // The policy would allow them again, and each new approval's webhook would repeat them without end.
    if (entry.spent?.isByPolicy && calls.length > 0) throw new ClaimLostError(entry.spent.id, "already_claimed");
    this.#hasSpent = true;
    await this.#keep({ ...entry, hasFailed: false });
    return this.goOn(undefined, calls);
  }

  /** `asked` is the approval of the present pause, if a webhook named it. */
  async goOn(asked?: Approval, known?: Call[]): Promise<Progress<Result>> {
    for (let calls = known ?? (await this.run.calls()); ; asked = undefined) {
      const approval = asked ?? (await this.#ask(calls));
      const claim = approval && (await this.#claim(approval, calls));
      if (approval && !claim) {
        const { signal } = this.options;
        const latest = approval.next === "resume" ? await this.#client.get(approval, { signal }) : approval;
        if (latest.next === "stop") return this.#stop(latest);
        // Its webhook is sent only once, so it has to be turned away, to come again after the freeze.
        if (asked && latest.status !== "pending") throw new FrozenError(`A freeze holds back ${latest.id}.`);
        return { status: "waiting", threadId: this.#threadId, approvals: [latest] };
      }
      this.#hasSpent ||= Boolean(claim);
      const result = await this.#advance(await verdictsOf(calls, this.#client, claim), claim);
      calls = await this.run.calls();
      if (calls.length > 0) continue;
      await this.#store.delete(this.key);
      return { status: "finished", threadId: this.#threadId, result };
    }
  }

  /** The run is stored first, since the webhook can arrive before the request has returned. */
  async #ask(calls: Call[]): Promise<Approval | undefined> {
    const { metadata, expiresIn, signal, onApproval } = this.options;
    const spent = this.entry?.spent;
    const shown = spent ? calls.map((call) => askedAgain(call, spent.id)) : calls;
    const request = requestFor(shown, { ...this.options, threadId: this.#threadId });
    if (!request) return undefined;
    // An attempt that failed may have got its request through. The same id finds that again.
    const pause = this.entry?.pause ?? randomUUID();
    const entry = { owner: this.owner, run: (await this.run.save(false))!, pause };
    await this.#keep(entry);
    const approvald = withoutUndefined({ run: this.key, expires_in: expiresIn }) as JsonObject;
    const approval = await this.#client
      .create({ ...request, interrupt_id: pause, metadata: { ...metadata, approvald } }, { signal })
      .catch(async (error: unknown) => {
        await (this.#hasSpent ? this.#keep({ ...entry, hasFailed: true, spent }) : this.#store.delete(this.key));
        throw error;
      });
    onApproval?.(approval);
    return approval;
  }

  async #claim(approval: Approval, calls: Call[]): Promise<Claim | undefined> {
    if (approval.next !== "resume") return undefined;
    if (!isAbout(approval, calls)) throw new StalePauseError(`The stored run is not what ${approval.id} shows.`);
    return claimUnlessWithheld(this.#client, approval, this.options.signal);
  }

  async #advance(verdicts: Verdict<Call>[], claim?: Claim): Promise<Result> {
    const before = this.entry;
    this.entry = undefined;
    try {
      return await advance(this.run, verdicts);
    } catch (error) {
      const run = this.#hasSpent && ((await this.run.save(true)) ?? (claim && before?.run));
      const isByPolicy = claim?.decided_by.every((name) => name.startsWith("rule:"));
      const spent = claim && { id: claim.id, isByPolicy };
      // The next pause is named here, so that two processes that carry on ask for one approval.
      const entry = run && { owner: this.owner, run, pause: randomUUID(), hasFailed: true, spent };
      await (entry ? this.#keep(entry) : this.#store.delete(this.key));
      throw error;
    }
  }

  async #stop(approval: Approval): Promise<Progress<Result>> {
    const progress = stoppedAt(approval);
    await this.#store.delete(this.key);
    return progress;
  }

  async #keep(entry: Entry): Promise<void> {
    await this.#store.set(this.key, JSON.stringify(entry));
    this.entry = entry;
  }
}
