// One HTTP call to the service, and when to repeat it.
import { sleep, within } from "./deadline.js";
import type { CallOptions } from "./deadline.js";
import { ApiError, UnavailableError, hasCode, messageOf } from "./errors.js";
import { isJsonObject, parseJson, stringifyJson, withoutUndefined } from "./json.js";
import type { JsonObject } from "./json.js";

export interface ClientOptions {
  /** The default is `APPROVALD_URL`, or else `http://127.0.0.1:8080`. */
  url?: string;
  /** The default is `APPROVALD_KEY`. */
  key?: string;
  /** How long a call other than a wait rides out an outage. The default is a minute. */
  retryForMs?: number;
  fetch?: typeof fetch;
}

export interface RetryOptions extends CallOptions {
  /** Takes the place of the client's own for this call. */
  retryForMs?: number;
}

export interface Call {
  method: "GET" | "POST";
  path: string;
  query?: Record<string, string | number | boolean | string[] | undefined>;
  body?: object;
  /** It succeeds only once, so it is repeated only if it certainly had no effect. */
  once?: boolean;
}

export const POLL_SECONDS = 30;
const ATTEMPT_TIMEOUT_MS = (POLL_SECONDS + 15) * 1000;
const FIRST_BACKOFF_MS = 100;
const LONGEST_BACKOFF_MS = 5000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];

export function serviceUrl(given?: string): string {
  const text = given ?? (process.env.APPROVALD_URL || "http://127.0.0.1:8080");
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !["http:", "https:"].includes(url.protocol) || url.username || url.password || url.search || url.hash) {
    throw new TypeError("The service's URL must look like https://approvals.example.com, with no password or query.");
  }
  return url.href.replace(/\/+$/, "");
}

export class Transport {
  readonly url: string;
  readonly #key: string;
  readonly #retryForMs: number;
  readonly #fetch: typeof fetch;

  constructor(options: ClientOptions) {
    this.url = serviceUrl(options.url);
    this.#key = (options.key ?? process.env.APPROVALD_KEY ?? "").trim();
    // fetch would quote a malformed key in its error.
    if (!/^[\x21-\x7e]+$/.test(this.#key)) throw new TypeError("Set APPROVALD_KEY to a key, or pass `key`.");
    this.#retryForMs = options.retryForMs ?? 60_000;
    this.#fetch = options.fetch ?? ((...request) => fetch(...request));
  }

  async send<Reply>(call: Call, options: RetryOptions = {}): Promise<Reply> {
    // Written once, so that a repeat cannot carry an object that has changed since.
    const body = call.body && stringifyJson(withoutUndefined(call.body));
    const giveUpAt = performance.now() + (options.retryForMs ?? this.#retryForMs);
    return within(options, async (signal) => {
      for (let backoff = FIRST_BACKOFF_MS; ; backoff = Math.min(2 * backoff, LONGEST_BACKOFF_MS)) {
        try {
          return (await this.#attempt(call, body, signal)) as Reply;
        } catch (error) {
          signal.throwIfAborted();
          const asked = error instanceof ApiError ? (error.retryAfterMs ?? 0) : 0;
          const pause = asked + backoff * (0.5 + Math.random() / 2);
          if (!mayRepeat(call, error) || performance.now() + pause > giveUpAt) throw error;
          await sleep(pause, signal);
        }
      }
    });
  }

  async #attempt(call: Call, body: string | undefined, outer: AbortSignal): Promise<JsonObject> {
    const headers = { Authorization: `Bearer ${this.#key}`, "Content-Type": "application/json" };
    const url = this.url + call.path + queryString(call.query);
    const { response, text } = await within({ signal: outer, timeoutMs: ATTEMPT_TIMEOUT_MS }, async (signal) => {
      const response = await this.#fetch(url, { method: call.method, headers, body, signal, redirect: "manual" });
      return { response, text: await response.text() };
    }).catch((error: unknown) => {
      const cause = (error instanceof Error && error.cause) || error;
      throw new UnavailableError(`No reply came from ${this.url}: ${messageOf(cause)}`, { cause });
    });
    const reply = readObject(text);
    if (!response.ok) throw new ApiError(response.status, reply ?? {}, retryAfterMs(response.headers));
    if (!reply) throw new UnavailableError(`The reply from ${this.url} is not a JSON object.`);
    return reply;
  }
}

function mayRepeat(call: Call, error: unknown): boolean {
  // People have said no to this call several times, so asking on a timer would only wear them down.
  if (hasCode(error, "too_many_repeats")) return false;
  if (error instanceof ApiError) {
    const didNothing = error.code === "rate_limited" || error.problem.not_started === true;
    return call.once ? didNothing : PASSING_STATUSES.includes(error.status);
  }
  if (!(error instanceof UnavailableError)) return false;
  return !call.once || (error.cause as NodeJS.ErrnoException | undefined)?.code === "ECONNREFUSED";
}

function queryString(query: Call["query"] = {}): string {
  const parameters = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) parameters.append(name, String(value));
  }
  return parameters.size > 0 ? `?${parameters.toString()}` : "";
}

function readObject(text: string): JsonObject | undefined {
  try {
    const value = parseJson(text);
    return isJsonObject(value) ? value : undefined;
  } catch {
    return undefined; // A proxy's error page.
  }
}

function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get("Retry-After") ?? "";
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, 0);
}

export function pathSegment(name: string): string {
  // A URL would resolve these, and so name another route.
  if (["", ".", ".."].includes(name)) throw new TypeError(`"${name}" cannot be used as an id.`);
  return encodeURIComponent(name);
}
