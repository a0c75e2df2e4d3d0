// A LangGraph Server on loopback. It sends its address to the parent, and ends with it.
import { fileURLToPath } from "node:url";
import { startServer } from "@langchain/langgraph-api/server";

const file = fileURLToPath(new URL("served-graphs.js", import.meta.url));
const names = `billing retrying delegating reusing unsteady release questions failing
  protectedRetrying hanging hangingPerCall hangingSubagent`.split(/\s+/);
const graphs = Object.fromEntries(names.map((name) => [name, `${file}:${name}`]));
const { host, cleanup } = await startServer({ host: "127.0.0.1", port: 0, nWorkers: 6, cwd: process.argv[2], graphs });
// As at a hot reload, it stores its threads and runs, and waits for none.
process.on("message", () => cleanup().finally(() => process.exit()));
process.on("disconnect", () => process.exit());
process.send(`http://${host}`);
