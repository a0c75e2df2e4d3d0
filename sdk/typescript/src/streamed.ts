// Turns a run that hands its events to a callback into one that can be iterated.
import { PassThrough } from "node:stream";
import type { ReviewOptions } from "./agent-run.js";
import { eitherSignal } from "./deadline.js";
import type { Approval } from "./types.js";

/** Comes among the framework's own events, when an approval has been asked for. */
export interface ApprovalEvent {
  type: "approvald";
  approval: Approval;
}

/** Leaving the loop early aborts the run. */
export interface Streamed<Event, Result> extends AsyncIterable<Event | ApprovalEvent> {
  result: Promise<Result>;
}

export function streamOf<Event, Result>(
  options: ReviewOptions & { onEvent?: (event: Event) => void },
  run: (hooks: Pick<typeof options, "onApproval" | "onEvent" | "signal">) => Promise<Result>,
): Streamed<Event, Result> {
  const events = new PassThrough({ objectMode: true });
  const left = new AbortController();
  const result = run({
    signal: eitherSignal(options.signal, left.signal),
    onEvent(event) {
      options.onEvent?.(event);
      events.write(event);
    },
    onApproval(approval) {
      options.onApproval?.(approval);
      events.write({ type: "approvald", approval });
    },
  });
  const ended = result.catch(() => {}).then(() => events.end());
  return {
    result,
    async *[Symbol.asyncIterator]() {
      try {
        yield* events.iterator({ destroyOnReturn: false });
        await result;
      } finally {
        left.abort();
        await ended;
      }
    },
  };
}
