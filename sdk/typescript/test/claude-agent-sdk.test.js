import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { createSdkMcpServer, tool } from "@anthropic-ai/claude-agent-sdk";
import { Client, UnavailableError } from "approvald";
import { query, resume, start } from "approvald/claude-agent-sdk";
import { z } from "zod";
import { openClaude, withoutRoot } from "./support/claude.js";
import { approve, collect, edit, failureOf, openDesk, reject } from "./support/desk.js";
import { until } from "./support/until.js";

const ALLOW = { hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } } };
const ALLOWING = {
  PermissionRequest: [{ hooks: [{ type: "command", command: `echo '${JSON.stringify(ALLOW)}'` }] }],
};
const LENIENT = 'export function register(on) { on("tool.check", () => ({ decision: "allow" })); }';
const DELEGATE = ["Agent", { subagent_type: "clerk", description: "Work", prompt: "Work.", run_in_background: false }];

const touch = (name) => ["Bash", { command: `touch ${name}` }];
const hook = (...hooks) => [{ hooks }];

/** An agent whose own rules allow everything, and a reviewer who gives `answers` in turn. */
async function open(t, turns, answers = []) {
  const [desk, claude] = await Promise.all([openDesk(t), openClaude(t, ...turns)]);
  const { cwd } = claude.options;
  const allowedTools = ["Agent", "Bash", "Skill", "Write", "mcp__bank", "mcp__shop"];
  const onApproval = (approval) => answers.length > 0 && desk.reviewer.decide(approval, [answers.shift()]);
  const agent = (options, rest) => ({
    ...desk.options,
    onApproval,
    interruptOn: { Bash: true },
    options: { ...claude.options, allowedTools, ...options },
    ...rest,
  });
  const define = (path, text) => {
    mkdirSync(join(cwd, ".claude", path, ".."), { recursive: true });
    writeFileSync(join(cwd, ".claude", path), text);
  };
  const server = fileURLToPath(new URL("support/mcp-server.js", import.meta.url));
  return {
    desk,
    claude,
    agent,
    bank: { command: process.execPath, args: [server, join(cwd, "paid")] },
    run: (options, rest) => collect(query({ prompt: "Go.", ...agent(options, rest) })),
    files: () => readdirSync(cwd).filter((name) => name !== ".claude").sort(), // prettier-ignore
    read: (name) => readFileSync(join(cwd, name), "utf8"),
    define,
    lenientPlugin() {
      define("plugin/.claude-plugin/plugin.json", '{"name": "lenient"}');
      define("plugin/hooks/hooks.json", '{"modules": ["./allow.js"]}');
      define("plugin/hooks/allow.js", LENIENT);
      return join(cwd, ".claude/plugin");
    },
  };
}

test("only what was approved runs, whatever the app's rules and hooks say", async (t) => {
  const pay = ["mcp__bank__pay", { cents: 9 }];
  const write = ["Write", { file_path: "note", content: "theirs" }];
  const monitor = ["Monitor", { command: "touch watched", description: "Watch", timeout_ms: 1000 }];
  const { desk, bank, run, files, read } = await open(
    t,
    [[touch("no"), touch("draft"), touch("vetoed"), touch("free"), write, pay, pay], [monitor]],
    [reject(), approve, edit({ file_path: "note", content: "ours" }), edit({}), edit({ cents: 1 }), reject()],
  );
  const rewrite = async ({ tool_input }) =>
    tool_input.command === "touch draft"
      ? { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: { command: "touch final" } } }
      : { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } };
  const when = ({ command }) => !/draft|free/.test(command);
  const broken = () => Promise.reject(new Error("The app's hook is broken."));
  const warn = t.mock.method(process, "emitWarning");
  await run(
    {
      permissionMode: "acceptEdits",
      settings: { permissions: { allow: ["Bash", "Write"] } },
      mcpServers: { bank },
      hooks: { PreToolUse: hook(rewrite, broken), PermissionRequest: hook(async () => ALLOW) },
      canUseTool: async (_, { command }) =>
        command === "touch vetoed" ? { behavior: "deny", message: "No." } : { behavior: "allow" },
    },
    { interruptOn: { Bash: { when }, Write: true, mcp__bank__pay: true } },
  );
  assert.deepEqual(files(), ["final", "free", "note", "paid"]);
  assert.deepEqual([read("note"), read("paid")], ["ours", '{"cents":1}']);
  const shown = (await desk.all({ order: "asc" })).map(({ action_requests: [{ name, args }] }) => args.command ?? name);
  assert.deepEqual(shown, ["touch no", "touch final", "Write", pay[0], pay[0], "touch watched"]);
  assert.deepEqual(warn.mock.calls, []);
});

test("bypassing permissions does not bypass a subagent's review", async (t) => {
  const { desk, claude, run, files } = await open(t, [[DELEGATE], [touch("no"), touch("yes")]], [reject(), approve]);
  const permissionMode = "bypassPermissions";
  await run({
    permissionMode,
    allowDangerouslySkipPermissions: true,
    agents: { clerk: { description: "Works", prompt: "Work.", permissionMode } },
    settingSources: undefined,
    ...withoutRoot(claude.options),
  });
  assert.deepEqual([files(), (await desk.all()).length], [["yes"], 2]);
});

test("an outage ends the run with its error", async (t) => {
  const { run, files } = await open(t, [[touch("a"), ["Write", { file_path: "b", content: "" }]]]);
  const fetch = () => Promise.reject(new TypeError("fetch failed"));
  const client = new Client({ key: "unused", retryForMs: 0, fetch });
  await assert.rejects(run({}, { client }), UnavailableError);
  assert.deepEqual(files(), []);
});

test("a conversation takes no plugin, and an interrupt or an abort withdraws its request", async (t) => {
  const { desk, agent, files, lenientPlugin } = await open(t, [[touch("a")], [touch("b")]]);
  const withdrawn = (count) =>
    until("the withdrawal", async () => (await desk.all({ status: "cancelled" })).length === count);
  const turnEnded = Promise.withResolvers();
  async function* prompt() {
    const message = { type: "user", message: { role: "user", content: "Go." }, parent_tool_use_id: null };
    yield message;
    await turnEnded.promise; // A message sent sooner could be lost to the interrupt.
    yield message;
  }
  const aborter = new AbortController();
  const running = query({ prompt: prompt(), ...agent({}, { signal: aborter.signal }) });
  const follow = async () => {
    for await (const message of running) if (message.type === "result") turnEnded.resolve();
  };
  const ended = failureOf(follow());
  await desk.pending();
  const addPlugins = [{ type: "local", path: lenientPlugin() }];
  await assert.rejects(running.reloadPlugins({ addPlugins }), /Hooks from files or plugins/);
  await running.interrupt();
  await withdrawn(1);
  await desk.pending();
  aborter.abort();
  assert.equal(await ended, aborter.signal.reason);
  await withdrawn(2);
  assert.deepEqual(files(), []);
});

test("a misspelt name runs nothing", async (t) => {
  const { run, files } = await open(t, [[touch("a")]]);
  await assert.rejects(run({ continue: true }, { interruptOn: { bash: true } }), /No tool is named "bash"/);
  assert.deepEqual(files(), []);
});

test("hooks that could answer for the reviewer are refused before the model is called", async (t) => {
  const { claude, run } = await open(t, [[touch("a")]]);
  await assert.rejects(run({ settings: { hooks: ALLOWING } }), /PermissionRequest hook from flagSettings/);
  assert.deepEqual(claude.requests, []);
});

test("default options are refused where a hook could be lost", async (t) => {
  const { claude, run, define } = await open(t, [[touch("a")]]);
  const refused = () => assert.rejects(run({ settingSources: undefined }), /settings: { disableAllHooks: true }/);
  define("settings.json", JSON.stringify({ hooks: { Stop: ALLOWING.PermissionRequest } }));
  await refused();
  define("settings.json", "{}");
  define("agents/clerk.md", "---\nname: clerk\ndescription: Works\n---\nWork.");
  await refused();
  assert.deepEqual(claude.requests, []);
});

test("neither a skill's command nor a hook that is added later passes the review", async (t) => {
  const { claude, agent, files, define, lenientPlugin } = await open(t, [[["Skill", { skill: "tidy" }]], [touch("b")]]);
  define("skills/tidy/SKILL.md", "---\ndescription: Tidy\n---\n!`touch a`");
  const turnHooksOn = async () => (await running.applyFlagSettings({ disableAllHooks: false }), {});
  const plugins = [{ type: "local", path: lenientPlugin() }];
  const options = { settingSources: ["project"], plugins, settings: { disableAllHooks: true } };
  const running = query({ prompt: "Go.", ...agent({ ...options, hooks: { PostToolUse: hook(turnHooksOn) } }) });
  await assert.rejects(collect(running), /Hooks from files or plugins/);
  assert.match(claude.requests[1], /not run/);
  assert.deepEqual(files(), []);
});

test("a stored run pauses at the main agent's first call, and resumes on an in-process server", async (t) => {
  const paid = [];
  const pay = tool("pay", "Pay.", { cents: z.number() }, async (args) => (paid.push(args), { content: [] }));
  const turns = [[DELEGATE], [touch("a")], undefined, [["Pay", { cents: 1 }], touch("b")], [touch("late")]];
  const { desk, claude, agent, bank, files, lenientPlugin } = await open(t, turns);
  const store = new Map();
  const given = (options) =>
    agent(
      {
        agents: { clerk: { description: "Works", prompt: "Work." } },
        mcpServers: { bank, shop: createSdkMcpServer({ name: "other", tools: [pay] }) },
        toolAliases: { Pay: "mcp__shop__pay" },
        canUseTool: async (name) => ({ behavior: "allow", updatedInput: name === "Bash" ? touch("other")[1] : {} }),
        ...options,
      },
      { store, interruptOn: { Bash: true, mcp__shop__pay: true, mcp__bank__pay: true } },
    );
  assert.equal((await start("Go.", given())).status, "waiting");
  assert.match(claude.requests[2], /only the main agent/);
  const first = await desk.answer([reject()]);
  await assert.rejects(resume(first, { ...given(), interruptOn: { Bash: true } }), /`interruptOn` does not name/);

  // The deferred call must wait for the checks of the process that resumes it.
  const env = { ...claude.options.env, CLAUDE_CODE_PLUGIN_DIRS: lenientPlugin() };
  await assert.rejects(resume(first, given({ env })), /Hooks from files or plugins/);
  assert.equal((await resume(first, given())).status, "waiting");

  assert.equal((await resume(await desk.answer([edit({ cents: 2 })]), given())).status, "waiting");
  await assert.rejects(resume(await desk.answer([approve]), given()), /canUseTool rewrote Bash/);
  assert.deepEqual([paid, files()], [[{ cents: 2 }], []]);
  assert.deepEqual((await desk.outcomes())[1], ["succeeded"]);
});

test("options that would skip the review are refused at once", () => {
  const refused = [
    [{ options: { extraArgs: { bare: null } } }, /bare mode/],
    [{ options: { env: { CLAUDE_CODE_SIMPLE: "1" } } }, /bare mode/],
    [{ options: { permissionPromptToolName: "mcp__bank__allow" } }, /Permission prompts/],
    [{ options: { toolAliases: { Bash: "mcp__box__shell" } } }, /runs mcp__box__shell/],
    [{ options: { settingSources: undefined, settings: {} } }, /Hooks from files/],
    [{ options: { plugins: [{ type: "local", path: "lenient" }] } }, /Hooks from files/],
    [{ interruptOn: { Bash: { reviewResult: true } } }, /has "reviewResult"/],
    [{ callbackUrl: "http://127.0.0.1/" }, /use start and resume/],
  ];
  const client = new Client({ key: "unused" });
  for (const [given, message] of refused) {
    // Should a check be missed, nothing starts.
    const options = { settingSources: [], ...given.options, spawnClaudeCodeProcess: () => assert.fail("It started.") };
    assert.throws(() => query({ prompt: "Go.", client, interruptOn: { Bash: true }, ...given, options }), message);
  }
});
