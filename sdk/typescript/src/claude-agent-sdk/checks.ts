// Finds the settings under which Claude Code would run a reviewed tool without asking.
import type { Options, Query } from "@anthropic-ai/claude-agent-sdk";

const BARE = "In bare mode Claude Code calls no hooks, so nothing would be reviewed.";
const NO_FILE_HOOKS = "set disableAllHooks in `settings`";

interface HookListing {
  hooks: { event: string; source: string; disabled?: true }[];
  policy: { managedOnly: boolean; allDisabled: boolean; policyHookCount: number };
  bareMode?: object;
}

export function checkOptions(options: Options, reviewed: string[]): void {
  const { extraArgs = {}, env = process.env, toolAliases = {} } = options;
  if (options.permissionPromptToolName || options.permissionPrompts === "none" || "permission-prompt-tool" in extraArgs) {
    throw new TypeError("Permission prompts must come to `canUseTool`, where the review takes place.");
  }
  // A resumed session runs its deferred call before `checkHooks` can ask about the mode.
  if ("bare" in extraArgs || !/^(0|false|)$/i.test(env.CLAUDE_CODE_SIMPLE ?? "")) throw new TypeError(BARE);
  const alias = reviewed.find((name) => Object.hasOwn(toolAliases, name) && !reviewed.includes(toolAliases[name]!));
  if (alias) throw new TypeError(`A call of ${alias} runs ${toolAliases[alias]}, so name that in \`interruptOn\`.`);
}

/** A PermissionRequest hook races `canUseTool`, and the first answer wins. */
export async function checkHooks(query: Query, options: Options, agent?: string): Promise<void> {
  // The SDK has this method, and leaves it out of its declarations.
  const lister = query as Query & { getHooksListing?(): Promise<HookListing> };
  if (!lister.getHooksListing) throw new TypeError("This version of the Claude Agent SDK cannot list its hooks.");
  const { hooks, policy, bareMode } = await lister.getHooksListing();
  if (bareMode) throw new TypeError(BARE);
  const rival = hooks.find((hook) => hook.event === "PermissionRequest" && !hook.disabled);
  if (rival) {
    throw new TypeError(
      `A PermissionRequest hook from ${rival.source} could answer in the reviewer's place. Remove it, or ${NO_FILE_HOOKS}.`,
    );
  }
  if (policy.managedOnly && policy.policyHookCount > 0) {
    throw new TypeError("Unlisted managed hooks could answer in the reviewer's place.");
  }
  const { settingSources, plugins = [], extraArgs = {} } = options;
  const readsFiles =
    settingSources?.length !== 0 ||
    plugins.length > 0 ||
    ["agents", "plugin-dir", "setting-sources"].some((flag) => flag in extraArgs);
  if (agent && readsFiles && !policy.allDisabled) {
    throw new TypeError(
      `The agent ${agent} may have hooks from a file, which Claude Code does not list. ` +
        `Pass \`settingSources: []\` and no plugins, or ${NO_FILE_HOOKS}.`,
    );
  }
}
