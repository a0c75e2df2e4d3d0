// A scripted Anthropic API, and a Claude Code that knows nothing of the machine that it runs on.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, copyFileSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { scratchDirectory } from "./scratch.js";

/** Each turn is a list of `[name, input]`. After the last one, the model says "Done." */
export async function openClaude(t, ...turns) {
  const requests = [];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.end();
    requests.push(await text(request));
    response.setHeader("Content-Type", "text/event-stream");
    for (const event of eventsOf(turns.shift(), requests.length)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());

  const home = scratchDirectory(t);
  const cwd = join(home, "work");
  mkdirSync(cwd);
  // Claude Code gets these and no others.
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    CLAUDE_CONFIG_DIR: join(home, "config"),
    ANTHROPIC_API_KEY: "made-up",
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_TELEMETRY: "1",
    DISABLE_ERROR_REPORTING: "1",
    DISABLE_AUTOUPDATER: "1",
  };
  return { requests, options: { cwd, env, settingSources: [] } };
}

/** Claude Code refuses bypassPermissions to root. The copy is where another user can reach it. */
export function withoutRoot({ cwd, env }) {
  if (process.getuid() !== 0) return {};
  const nobody = 65534;
  for (const folder of [env.HOME, cwd]) chownSync(folder, nobody, nobody);
  const copy = join(env.HOME, "claude");
  return {
    spawnClaudeCodeProcess({ command, args, ...how }) {
      copyFileSync(command, copy);
      return spawn(copy, args, { ...how, uid: nobody, gid: nobody });
    },
  };
}

function* eventsOf(calls, turn) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const blocks = calls?.map(([name, input], index) => [
    { type: "tool_use", id: `call_${turn}_${index}`, name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(input) },
  ]) ?? [[{ type: "text", text: "" }, { type: "text_delta", text: "Done." }]]; // prettier-ignore
  yield { type: "message_start", message: { id: `msg_${turn}`, role: "assistant", model: "test", content: [], usage } };
  for (const [index, [content_block, delta]] of blocks.entries()) {
    yield { type: "content_block_start", index, content_block };
    yield { type: "content_block_delta", index, delta };
    yield { type: "content_block_stop", index };
  }
  yield { type: "message_delta", delta: { stop_reason: calls ? "tool_use" : "end_turn" }, usage };
  yield { type: "message_stop" };
}
