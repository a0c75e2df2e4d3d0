// A scripted model in Vercel AI's interface, which Mastra takes too.
const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

export const toolCall = (toolName, toolCallId, args) => ({
  type: "tool-call",
  toolCallId,
  toolName,
  input: JSON.stringify(args),
});

/** Gives the parts of one turn after another, judging the turn by the prompt. A turn may be `{ error }`. */
export function scriptedModel(specificationVersion, turns) {
  const prompts = [];
  async function doGenerate({ prompt }) {
    prompts.push(JSON.stringify(prompt));
    const content = turns[prompt.filter(({ role }) => role === "assistant").length];
    if (content?.error) throw content.error;
    const finishReason = { unified: content ? "tool-calls" : "stop" };
    return { content: content ?? [{ type: "text", text: "done" }], finishReason, usage, warnings: [] };
  }
  async function doStream(call) {
    const { content, finishReason } = await doGenerate(call);
    return {
      stream: ReadableStream.from([
        ...content.filter(({ type }) => type !== "text"),
        { type: "finish", finishReason, usage },
      ]),
    };
  }
  return {
    specificationVersion,
    provider: "scripted",
    modelId: "scripted",
    supportedUrls: {},
    doGenerate,
    doStream,
    prompts,
  };
}
