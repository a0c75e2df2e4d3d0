export type { Ignored, Progress } from "../progress.js";
export { run, stream } from "./attached.js";
export { resume, start, streamResume, type ResumeOptions } from "./detached.js";
export type { Graph, GraphConfig, GraphOptions, QuestionOptions } from "./graph.js";
export { protect } from "./protect.js";
export { GraphServerError, ServerGraph, type ServerOptions } from "./server.js";
