// A graph on a LangGraph Server, with the methods that run, start and resume need.
import { v5 as uuid } from "@langchain/core/utils/uuid";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { sleep } from "../deadline.js";
import { ApprovaldError } from "../errors.js";
import { show } from "../framework-values.js";
import { parseJson, stringifyJson, withoutUndefined } from "../json.js";
import type { JsonObject } from "../json.js";
import { pathSegment } from "../transport.js";
import type { Graph, GraphConfig, Snapshot, Task } from "./graph.js";
import { metadataFor } from "./limits.js";
import type { Limits } from "./limits.js";
import { ServerEvents } from "./server-events.js";
import type { Watch } from "./watch.js";

export interface ServerOptions {
  url: string;
  assistantId: string;
  /** Such as `x-api-key`. */
  headers?: Record<string, string>;
}

interface ServerState {
  values: unknown;
  next: string[];
  checkpoint: Record<string, unknown> | null;
  parent_checkpoint: Record<string, unknown> | null;
  metadata?: { source?: string };
  tasks: (Omit<Task, "state"> & { state: ServerState | null })[];
}

interface ServerRun {
  run_id: string;
  status: string;
  kwargs?: { command?: { resume?: object } };
}

/** The LangGraph Server refused a call, or its run failed. */
export class GraphServerError extends ApprovaldError {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

function hasStatus(error: unknown, status: number): boolean {
  return error instanceof GraphServerError && error.status === status;
}

const POLL_MS = 100;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** A server takes only UUIDs. The Python SDK makes the same one from any other id. */
function serverThreadId(config: GraphConfig): string {
  const id = String(config.configurable?.thread_id);
  return UUID.test(id) ? id : uuid(`approvald:${id}`, uuid.URL);
}

export class ServerGraph implements Graph<JsonObject> {
  readonly #options: ServerOptions;

  constructor(options: ServerOptions) {
    this.#options = options;
  }

  /** It is never repeated: the first attempt may have started the run. */
  async invoke(input: unknown, config: GraphConfig, watch?: Watch): Promise<JsonObject> {
    const command = (input as { lg_name?: string } | null)?.lg_name === "Command" ? (input as JsonObject) : undefined;
    const limits: Limits = { permits: watch?.permits.all ?? [], released: watch?.released };
    const configurable = {
      ...config.configurable,
      thread_id: serverThreadId(config),
      approvald: JSON.stringify(limits),
      // A Python server ignores `strict_resume`, but passes this on to its graph.
      __pregel_strict_resume: true,
    };
    const run = await this.#createRun(config, {
      assistant_id: this.#options.assistantId,
      ...(command ? { command: { resume: command.resume }, strict_resume: true } : { input: show(input) }),
      config: withoutUndefined({ configurable, recursion_limit: config.recursionLimit }),
      metadata: metadataFor(limits),
      context: config.context,
      interrupt_before: config.interruptBefore,
      interrupt_after: config.interruptAfter,
      // If the server begins the run again, a batch's answer is then on record as used before any tool starts.
      durability: command && "sync",
      multitask_strategy: "reject",
      if_not_exists: "create",
      stream_subgraphs: true,
      stream_resumable: true,
    });
    // 200 only means that the run is queued, and its failure comes under 200 too.
    const path = `/runs/${pathSegment(run.run_id)}`;
    const events = watch && new ServerEvents(watch);
    const error = await this.#follow(config, path, events);
    await this.#untilIdle(config);
    const { status } = await this.#call<ServerRun>(config, path);
    if (events?.breach) throw events.breach;
    if (error || status !== "success") {
      // A Python server does not replay the error to a reader who comes late.
      const ended = error ? undefined : await this.#call<JsonObject>(config, `${path}/join`).catch(() => undefined);
      const why = error ?? stringifyJson(ended?.__error__ ?? null);
      throw new GraphServerError(`The run ${run.run_id} ended as ${status}: ${why}`);
    }
    return (await this.#call<ServerState>(config, "/state")).values as JsonObject;
  }

  async getState(config: GraphConfig): Promise<Snapshot> {
    // While a run is going, the state between two of its steps would pass for a breakpoint.
    if (!(await this.#untilIdle(config))) return { values: {}, tasks: [], config: {} };
    const checkpointId = config.configurable?.checkpoint_id;
    const path = typeof checkpointId === "string" ? `/state/${pathSegment(checkpointId)}` : "/state?subgraphs=true";
    const state = await this.#call<ServerState>(config, path);
    const runs = state.tasks.length > 0 ? await this.#call<ServerRun[]>(config, "/runs?limit=1000") : [];
    const answered = runs
      .filter((run) => run.status === "success")
      .flatMap((run) => Object.keys(run.kwargs?.command?.resume ?? {}));
    return snapshotOf(state, new Set(answered));
  }

  async metadata(config: GraphConfig): Promise<JsonObject> {
    return (await this.#call<{ metadata?: JsonObject }>(config, "")).metadata ?? {};
  }

  async annotate(config: GraphConfig, metadata: JsonObject): Promise<void> {
    await this.#call(config, "", { metadata }, "PATCH");
  }

  /** Gives false, with `work` undone, if the lock is held. The lock is a thread, which only one caller can create. */
  async underLock(config: GraphConfig, lockId: string, work: () => Promise<boolean>): Promise<boolean> {
    try {
      await this.#send(config, "", { method: "POST", body: stringifyJson({ thread_id: lockId, if_exists: "raise" }) });
    } catch (error) {
      if (hasStatus(error, 409)) return false;
      throw error;
    }
    try {
      return await work();
    } finally {
      await this.#send({}, `/${lockId}`, { method: "DELETE" }).catch(() => {});
    }
  }

  async #createRun(config: GraphConfig, fields: object): Promise<ServerRun> {
    const create = (stream_mode: string[]) => this.#call<ServerRun>(config, "/runs", { ...fields, stream_mode });
    try {
      return await create(["tasks", "tools"]);
    } catch (error) {
      // A Python server has no mode for tools. Its outcomes come from their replies.
      if (hasStatus(error, 422)) return create(["tasks"]);
      throw error;
    }
  }

  /** Reads a run's stream to its end, and returns any error in it. A run can outlast a connection. */
  async #follow(config: GraphConfig, runPath: string, events?: ServerEvents): Promise<string | undefined> {
    let [lastId, error] = ["-1", undefined as string | undefined];
    for (;;) {
      const init = { headers: { "Last-Event-ID": lastId } };
      const path = `/${serverThreadId(config)}${runPath}/stream`;
      const response = await this.#send(config, path, init).catch(() => undefined);
      if (!response?.body) return error; // The run's status tells the rest.
      const stream = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
      for (const reader = stream.getReader(); ;) {
        const next = await reader.read().catch(() => undefined);
        if (!next) break;
        if (next.done) return error;
        const { id, event = "", data } = next.value;
        lastId = id ?? lastId;
        if (event === "error") error = data;
        if (data) events?.take(event, parseJson(data));
      }
      await sleep(POLL_MS, config.signal);
    }
  }

  /** Returns whether the thread exists. */
  async #untilIdle(config: GraphConfig): Promise<boolean> {
    try {
      while ((await this.#call<{ status: string }>(config, "")).status === "busy") await sleep(POLL_MS, config.signal);
      return true;
    } catch (error) {
      if (hasStatus(error, 404)) return false;
      throw error;
    }
  }

  async #call<Reply>(config: GraphConfig, path: string, body?: object, method = body ? "POST" : "GET"): Promise<Reply> {
    const init = { method, body: body && stringifyJson(withoutUndefined(body)) };
    const response = await this.#send(config, `/${serverThreadId(config)}${path}`, init);
    return parseJson(await response.text()) as Reply;
  }

  async #send(
    config: GraphConfig,
    path: string,
    init: Omit<RequestInit, "headers"> & { headers?: object },
  ): Promise<Response> {
    const response = await fetch(`${this.#options.url.replace(/\/+$/, "")}/threads${path}`, {
      ...init,
      headers: { ...this.#options.headers, ...init.headers, "Content-Type": "application/json" },
      signal: config.signal,
      redirect: "manual",
    });
    if (response.ok) return response;
    const text = await response.text();
    throw new GraphServerError(`The LangGraph Server answered ${response.status}: ${text}`, response.status);
  }
}

function snapshotOf(state: ServerState, answered: Set<string>): Snapshot {
  // A task that finished with no output shows nothing but any old interrupt. It stays listed only beside a paused one.
  const isSpent = ({ name, interrupts }: ServerState["tasks"][number]) =>
    !state.next.includes(name) && interrupts.every(({ id = "" }) => answered.has(id));
  const live = state.tasks.filter((task) => !isSpent(task) && task.result == null);
  // The next resume runs it again with its old answer, so that is reviewed as a breakpoint.
  const repeated = state.tasks
    .filter((task) => isSpent(task) && task.result == null && task.interrupts.length > 0)
    .map((task) => ({ ...task, interrupts: [], state: null }));
  return {
    values: state.values,
    metadata: state.metadata,
    config: { configurable: state.checkpoint ?? {} },
    parentConfig: state.parent_checkpoint ? { configurable: state.parent_checkpoint } : undefined,
    tasks: (live.length > 0 ? [...live, ...repeated] : state.tasks).map((task) => ({
      ...task,
      state: task.state ? snapshotOf(task.state, answered) : undefined,
    })),
  };
}
