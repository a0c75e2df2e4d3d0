import { setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { TimeoutError } from "./errors.js";

export interface CallOptions {
  /** Aborting rejects with the signal's reason. */
  signal?: AbortSignal;
  /** After this long, the call rejects with `TimeoutError`. */
  timeoutMs?: number;
}

// A longer timer would fire at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Runs `work` under one signal for both options. It is also aborted at the end, to stop what is left over. */
export async function within<T>(options: CallOptions, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { signal, timeoutMs = Infinity } = options;
  if (!(timeoutMs >= 0)) throw new TypeError("timeoutMs must be a number of milliseconds.");
  signal?.throwIfAborted();
  const controller = new AbortController();
  setMaxListeners(0, controller.signal); // Each of many parallel waits listens.
  const forward = () => controller.abort(signal?.reason);
  signal?.addEventListener("abort", forward);
  if (timeoutMs !== Infinity) {
    sleep(timeoutMs, controller.signal).then(
      () => controller.abort(new TimeoutError(`There was no answer within ${timeoutMs} ms.`)),
      () => {},
    );
  }
  try {
    return await work(controller.signal);
  } finally {
    signal?.removeEventListener("abort", forward);
    controller.abort();
  }
}

export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  try {
    for (let left = ms; left > 0; left -= LONGEST_TIMER_MS) {
      await delay(Math.min(left, LONGEST_TIMER_MS), undefined, { signal });
    }
  } finally {
    signal?.throwIfAborted();
  }
}

export function eitherSignal(a?: AbortSignal, b?: AbortSignal): AbortSignal | undefined {
  return a && b ? AbortSignal.any([a, b]) : (a ?? b);
}
