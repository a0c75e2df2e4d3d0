// The half of the adapter that runs inside a LangGraph Server.
import { isGraphInterrupt } from "@langchain/langgraph";
import type { JsonObject } from "../json.js";
import { WatchHandler } from "./callbacks.js";
import type { GraphConfig, Pregel } from "./graph.js";
import { limitsIn } from "./limits.js";
import { Permits } from "./permits.js";
import { RestartHandler } from "./restart.js";
import { addSchemas, toolSchemas } from "./tool-review.js";
import { Watch } from "./watch.js";

/**
 * Export this in place of the graph. A retry or a restart of the server then cannot repeat what was
 * approved once, and each review carries its tool's schema.
 */
export function protect<Graph>(graph: { withConfig(config: never): Graph }): (config?: GraphConfig) => Graph {
  const own = toolSchemas(graph as unknown as Pregel);
  return (config) => {
    const { permits, released } = limitsIn(config ?? {});
    const watch = new Watch(new Permits(permits), released);
    // An interrupt is all that a client gets to see, so the schemas go into it on its way to the checkpoint.
    async function handleChainError(error: unknown): Promise<void> {
      for (const interrupt of isGraphInterrupt(error) ? error.interrupts : []) {
        const seen = watch.sightings.get(interrupt.id ?? "");
        const schemaOf = (name: string) => (seen?.isNested ? undefined : own.get(name)) ?? seen?.offered?.get(name);
        await addSchemas(interrupt as unknown as JsonObject, schemaOf);
      }
    }
    const callbacks = [
      ...(released ? [new RestartHandler(permits, released)] : []),
      new WatchHandler(watch),
      { name: "approvald-schemas", awaitHandlers: true, handleChainError },
    ];
    return graph.withConfig({ callbacks } as never);
  };
}
