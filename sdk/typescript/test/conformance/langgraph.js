// The variants are batched, per_call, deepagents and server.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import * as adapter from "approvald/langgraph";
import { FileSaver } from "../support/file-saver.js";
import { deepAgent, inputOf, reviewedAgent } from "./langchain-agents.js";

const SERVED = fileURLToPath(new URL("langgraph-served.js", import.meta.url));

async function withGraph(job, use) {
  if (job.variant === "server") return withServer(job, use);
  const saver = new FileSaver(join(job.directory, "checkpoints"));
  return use(job.variant === "deepagents" ? await deepAgent(job, saver) : reviewedAgent(job, job.variant, saver));
}

/** Each job has a new server, which finds the threads in the job's directory. */
async function withServer(job, use) {
  const { startServer } = await import("@langchain/langgraph-api/server");
  const assistantId = job.retry ? "retry" : job.subagent ? "subagent" : "plain";
  const graphs = { [assistantId]: `${SERVED}:${assistantId}` };
  const { host, cleanup } = await startServer({ host: "127.0.0.1", port: 0, nWorkers: 1, cwd: job.directory, graphs });
  return use(new adapter.ServerGraph({ url: `http://${host}`, assistantId })).finally(cleanup);
}

const configOf = (job) => ({ configurable: { thread_id: job.threadId } });

export async function run(job) {
  const { messages } = await withGraph(job, (graph) => adapter.run(graph, inputOf(job), configOf(job), job.options));
  return messages.at(-1).content;
}

export const start = (job) => withGraph(job, (graph) => adapter.start(graph, inputOf(job), configOf(job), job.options));

export const resume = (job, event) => withGraph(job, (graph) => adapter.resume(graph, event));
