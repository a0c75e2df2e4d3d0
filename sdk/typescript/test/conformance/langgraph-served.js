// The graphs of the driver's LangGraph Server.
import { served } from "approvald/langgraph";
import { reviewedAgent } from "./langchain-agents.js";

export const plain = served(reviewedAgent({}, "batched"));
export const retry = served(reviewedAgent({ retry: true }, "batched"));
export const subagent = served(reviewedAgent({ subagent: true }, "batched"));
