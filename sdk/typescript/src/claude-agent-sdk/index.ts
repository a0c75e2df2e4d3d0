// Claude Agent SDK: has the tools that `interruptOn` names reviewed before they run.
import { randomUUID } from "node:crypto";
import type { Query, SDKResultMessage } from "@anthropic-ai/claude-agent-sdk";
import { reviewCalls } from "../agent-run.js";
import type { ReviewOptions } from "../agent-run.js";
import { Client } from "../client.js";
import type { About, Ignored, Progress } from "../progress.js";
import { resumeRun, startRun } from "../stored-run.js";
import type { StoreOptions } from "../stored-run.js";
import { gatedQuery } from "./gated-query.js";
import type { Prompt } from "./gated-query.js";
import { Session } from "./session.js";
import { GatedTools } from "./tools.js";
import type { Agent } from "./tools.js";

export type { Agent, ToolGate } from "./tools.js";

const OWNER = "claude-agent-sdk";

/** Like the SDK's `query`, but each call of a named tool waits for its approval. */
export function query(given: { prompt: Prompt } & Agent & ReviewOptions): Query {
  const { prompt, options, interruptOn, client = new Client(), threadId = randomUUID(), ...asking } = given;
  if (asking.callbackUrl) throw new TypeError("`query` waits for the answer. For a callbackUrl, use start and resume.");
  const tools = new GatedTools({ options, interruptOn });
  return gatedQuery(prompt, tools, asking.signal, {
    // Even if `when` passes these arguments, another hook may be rewriting them.
    hold: () => Promise.resolve("ask"),
    async decide(call, { signal }) {
      if (!(await tools.needsReview(call.name, call.args))) return undefined;
      return (await reviewCalls([call], { ...asking, client, threadId, signal })).verdicts[0];
    },
  });
}

/** Runs to the first call that needs approval, and asks. */
export async function start(prompt: string, given: Agent & StoreOptions): Promise<Progress<SDKResultMessage>> {
  return startRun(OWNER, new Session(given, { prompt }), given);
}

/** Goes on from a webhook to the next pause or the end. */
export async function resume(
  about: About,
  given: Agent & Omit<StoreOptions, "threadId">,
): Promise<Progress<SDKResultMessage> | Ignored> {
  return resumeRun(OWNER, (saved) => Session.load(given, saved), about, given);
}
