// The graphs of the driver's LangGraph Server.
import { protect } from "approvald/langgraph";
import { reviewedAgent } from "./langchain-agents.js";

export const plain = protect(reviewedAgent({}, "batched"));
export const retry = protect(reviewedAgent({ retry: true }, "batched"));
export const subagent = protect(reviewedAgent({ subagent: true }, "batched"));
