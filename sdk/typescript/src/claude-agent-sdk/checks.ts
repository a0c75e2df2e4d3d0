// Finds the settings under which Claude Code would run a reviewed tool without asking.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Options, Query, Settings } from "@anthropic-ai/claude-agent-sdk";

const OLDEST_CLI = "2.1.349";
const BARE = "In bare mode Claude Code calls no hooks, so nothing would be reviewed.";
const NO_FILE_HOOKS = "pass `settings: { disableAllHooks: true }` (or add that key to your settings)";
const FILE_HOOKS =
  `Hooks from files or plugins could answer in the reviewer's place: ${NO_FILE_HOOKS} ` +
  "to run without their hooks, or `settingSources: []` and no plugins to run without the files.";

interface HookListing {
  hooks: { event: string; source: string; disabled?: true }[];
  policy: { managedOnly: boolean; allDisabled: boolean; policyHookCount: number };
  bareMode?: object;
}

export function checkOptions(options: Options, reviewed: string[]): void {
  const { extraArgs = {}, env = process.env, toolAliases = {} } = options;
  const hasPromptTool = options.permissionPromptToolName || "permission-prompt-tool" in extraArgs;
  if (hasPromptTool || options.permissionPrompts === "none") {
    throw new TypeError("Permission prompts must come to `canUseTool`, where the review takes place.");
  }
  // With no hook to hold it, a resumed session's deferred call would outrun `checkStart`.
  if ("bare" in extraArgs || !/^(0|false|)$/i.test(env.CLAUDE_CODE_SIMPLE ?? "")) throw new TypeError(BARE);
  const alias = reviewed.find((name) => Object.hasOwn(toolAliases, name) && !reviewed.includes(toolAliases[name]!));
  if (alias) throw new TypeError(`A call of ${alias} runs ${toolAliases[alias]}, so name that in \`interruptOn\`.`);
  // Claude Code lists neither a plugin's code, which overrules even a denial, nor the hooks in a subagent's file.
  if (readsFiles(options) && !turnsHooksOff(options)) checkHooksAreOff(options);
}

export function checkHooksAreOff(options: Options): void {
  if (!settingsOf(options).disableAllHooks) throw new TypeError(FILE_HOOKS);
}

export function settingsFor(options: Options): Options {
  return turnsHooksOff(options) ? { settings: { disableAllHooks: true }, settingsDelivery: "initialize" } : {};
}

export async function checkStart(query: Query, options: Options): Promise<void> {
  const { claude_code_version: version = "0", commands } = await query.initializationResult();
  // An older Claude Code passes over hooks that it does not know, and mishandles a deferred call.
  if (version.localeCompare(OLDEST_CLI, "en", { numeric: true }) < 0) {
    throw new TypeError(`This is Claude Code ${version}, and approvald needs ${OLDEST_CLI} or later.`);
  }
  await checkHooks(query, options);
  if (settingsOf(options).disableAllHooks) return;
  // Nothing else names them before a resumed session makes its deferred call.
  const { plugins } = await query.reloadPlugins({ holdOnCacheImpact: true });
  if (plugins.some(({ path }) => path !== "builtin")) throw new TypeError(FILE_HOOKS);
  if (turnsHooksOff(options)) {
    // Any of these may have hooks, which the user has not agreed to lose.
    const { agents, skills } = await query.getContextUsage({ detail: "summary" });
    const defined = [...commands, ...agents, ...(skills?.skillFrontmatter ?? [])];
    if (defined.some((one) => "source" in one && /^(user|project|local)/.test(one.source))) {
      throw new TypeError(FILE_HOOKS);
    }
  }
}

/** A PermissionRequest hook races `canUseTool`, and the first answer wins. */
export async function checkHooks(query: Query, options: Options): Promise<void> {
  // The SDK has this method, and leaves it out of its declarations.
  const lister = query as Query & { getHooksListing(): Promise<HookListing> };
  const { hooks, policy, bareMode } = await lister.getHooksListing();
  if (bareMode) throw new TypeError(BARE);
  if (turnsHooksOff(options) && hooks.some((hook) => hook.disabled)) throw new TypeError(FILE_HOOKS);
  const rival = hooks.find((hook) => hook.event === "PermissionRequest" && !hook.disabled);
  if (rival) {
    const advice = `Remove it, or ${NO_FILE_HOOKS}.`;
    throw new TypeError(`A PermissionRequest hook from ${rival.source} could answer for the reviewer. ${advice}`);
  }
  if (policy.managedOnly && policy.policyHookCount > 0) {
    throw new TypeError("Unlisted managed hooks could answer in the reviewer's place.");
  }
  const mustBeOff = readsFiles(options) || settingsOf(options).disableAllHooks;
  if (mustBeOff && !policy.allDisabled) throw new TypeError(FILE_HOOKS);
}

/** Whether the adapter does so unasked. The run is then refused if it would lose any. */
function turnsHooksOff({ settingSources, settings, plugins = [], extraArgs = {} }: Options): boolean {
  return settingSources?.length !== 0 && !settings && !("settings" in extraArgs) && plugins.length === 0;
}

function readsFiles(options: Options): boolean {
  const { settingSources, plugins = [], extraArgs = {} } = options;
  const hasFlags = ["agents", "plugin-dir", "setting-sources"].some((flag) => flag in extraArgs);
  return settingSources?.length !== 0 || plugins.length > 0 || hasFlags || "enabledPlugins" in settingsOf(options);
}

function settingsOf({ settings, extraArgs, cwd = "" }: Options): Settings {
  const given = settings ?? extraArgs?.settings ?? {};
  if (typeof given !== "string") return given;
  return JSON.parse(given.trim().startsWith("{") ? given : readFileSync(resolve(cwd, given), "utf8")) as Settings;
}
