// What a client tells `protect` about a run. The two may be of different SDKs, each with its own form.
import type { GraphConfig } from "./graph.js";
import type { Permit } from "./permits.js";
import type { Released } from "./watch.js";

/** `ServerGraph` sends it in `configurable.approvald`. It can only hold things back. */
export interface Limits {
  permits: Permit[];
  released?: Released;
}

/** Python's form: how many steps act on an answer, and the reviewed calls with their digests. */
type Answer = [steps: number, calls: [name: string, id: string | null, shown: string, approved: string | null][]];

const GUARDED_STEPS = { nodes: 1, calls: 2, questions: 2 };
// Python does not say which task asked, and the name of every task holds this.
const ANY_TASK = ":";

/** A run's metadata, without which Python's `protect` does nothing. */
export function metadataFor({ released }: Limits): { approvald_answer: string } {
  const answer: Answer = [released ? GUARDED_STEPS[released] : 0, []];
  return { approvald_answer: JSON.stringify(answer) };
}

export function limitsIn(config: GraphConfig): Limits {
  const own = config.configurable?.approvald as string | undefined;
  if (own) return JSON.parse(own) as Limits;
  const { metadata } = config as { metadata?: { approvald_answer?: string } };
  const [steps, calls] = JSON.parse(metadata?.approvald_answer ?? "[0, []]") as Answer;
  const permits = calls.flatMap(([name, , shown, approved], action) =>
    approved ? { approvalId: "", action, name, shown, approved, isBinding: false, taskId: ANY_TASK } : [],
  );
  // Python does not tell calls from questions, which are held the more strictly.
  return { permits, released: ([undefined, "nodes", "questions"] as const)[steps] };
}
