// Does the suite's jobs with one driver: main.js MODULE [VARIANT].
import { once } from "node:events";
import { inspect } from "node:util";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { verifyWebhook } from "approvald";
import { post, storeIn } from "./support.js";

const STATUSES = { finished: "done", waiting: "paused" };

const [module, variant = ""] = process.argv.slice(2);
const driver = await import(`./${module}.js`);

async function perform(order) {
  const { prompt, retry, subagent, directory, webhook } = order;
  const fields = { expiresIn: order.options.expires_in, callbackUrl: order.options.callback_url };
  const options = Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  const store = storeIn(directory);
  const job = { prompt, threadId: order.thread_id, options, retry, subagent, directory, store, variant };
  try {
    if (order.do === "run") return { status: "done", output: String(await driver.run(job)) };
    const event = webhook && verifyWebhook(webhook.body, webhook.headers, webhook.secret);
    const progress = await driver[order.do](job, event);
    const output = inspect(progress, { depth: 8, getters: true, maxStringLength: null });
    return { status: STATUSES[progress.status] ?? progress.status, output };
  } catch (error) {
    return { error: inspect(error) };
  }
}

async function performInWorker(order) {
  const worker = new Worker(new URL(import.meta.url), { argv: process.argv.slice(2), workerData: order });
  const [result] = await once(worker, "message");
  await worker.terminate();
  return result;
}

if (isMainThread) {
  // An orderly exit lets a driver stop the servers that it started.
  process.on("SIGTERM", () => process.exit(0));
  for (;;) {
    const order = await (await post("/job")).json();
    await post("/result", await (order.worker ? performInWorker(order) : perform(order)));
  }
} else {
  parentPort.postMessage(await perform(workerData));
}
