import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { guardTools } from "approvald";
import { resume, run, start } from "approvald/vercel-ai";
import { z } from "zod";
import { approve, edit, failureOf, openDesk, reject } from "./support/desk.js";
import { scriptedModel, toolCall } from "./support/language-model.js";

const refundOf = (id, fields) => ({ ...toolCall("refund", `call_${id}`, { id }), ...fields });

for (const [version, name, specification] of [
  [6, "ai6", "v3"],
  [7, "ai", "v4"],
]) {
  const ai = await import(name);

  function billing(turns, { needsApproval = true, tool, ...settings } = {}) {
    const runs = [];
    const execute = ({ id }) => (id === "broken" ? Promise.reject(new Error("The bank is down.")) : runs.push(id));
    const inputSchema = z.object({ id: z.string().refine((id) => id !== "forbidden") });
    const tools = { refund: ai.tool({ inputSchema, needsApproval, execute, ...tool }) };
    const call = { model: scriptedModel(specification, turns), tools, stopWhen: ai.stepCountIs(5), ...settings };
    return { runs, call, tools, generate: (messages) => ai.generateText({ ...call, messages }) };
  }

  describe(`Vercel AI ${version}`, () => {
    test("an MCP tool's error is a failure, and without tools it is not taken for a success", async (t) => {
      const desk = await openDesk(t);
      // As in @ai-sdk/mcp.
      const tool = {
        execute: () => ({ isError: true, content: [{ type: "text", text: "No." }] }),
        toModelOutput: ({ output }) => ({ type: "content", value: output.content }),
      };
      for (const isWatched of [true, false]) {
        const { generate, tools } = billing([[refundOf("A")]], { tool });
        await Promise.all([run(generate, "Go.", { ...desk.options, ...(isWatched && { tools }) }), desk.answer("yes")]);
      }
      assert.deepEqual(await desk.outcomes(), [["failed"], ["unknown"]]);
    });

    for (const method of ["generateText", "streamText"]) {
      test(`${method} runs what is approved over two turns, and without tools offers no edit`, async (t) => {
        const desk = await openDesk(t);
        const { runs, call } = billing([[refundOf("A"), refundOf("B")], [refundOf("broken")]]);
        const running = run((messages) => ai[method]({ ...call, messages }), "Refund them.", desk.options);
        const asked = await desk.answer([approve, reject("Too large.")]);
        await desk.answer("yes");
        assert.equal(await (await running).result.finishReason, "stop");
        assert.deepEqual([runs, asked.review_configs[0].allowed_decisions], [["A"], ["approve", "reject", "respond"]]);
        assert.match(call.model.prompts[1], /Too large\./);
        assert.deepEqual(await desk.outcomes(), [["succeeded", "not_approved"], ["failed"]]);
      });
    }

    for (const toolCallId of ["", "call_1__thought__".padEnd(16384, "Ab+/")]) {
      test(`a call id of ${toolCallId.length} bytes is answered, turn after turn`, async (t) => {
        const desk = await openDesk(t);
        const { runs, generate } = billing(["A", "B", "broken"].map((id) => [refundOf(id, { toolCallId })]));
        const running = run(generate, "Refund them.", desk.options);
        for (const reply of ["yes", "no", "yes"]) await desk.answer(reply);
        await running;
        assert.deepEqual([runs, await desk.outcomes()], [["A"], [["succeeded"], ["not_approved"], ["failed"]]]);
      });
    }

    test("a request is refused if the framework would run another call for it", async (t) => {
      const desk = await openDesk(t);
      const calls = ["A", "B"].map((id) => refundOf(id, { toolCallId: "" }));
      const { runs, generate } = billing([calls]);
      const prompt = { role: "user", content: "Refund them." };
      const { content, response } = await generate([prompt]);
      const { approvalId, toolCall } = content.find(({ type }) => type === "tool-approval-request");
      const approval = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
      await generate([prompt, ...response.messages, approval]);
      assert.deepEqual([toolCall.input.id, runs], ["B", ["A"]]);

      const interrupt = JSON.parse(JSON.stringify(content));
      await assert.rejects(desk.client.create({ thread_id: "raw", interrupt }), /call id "" twice/);
    });

    test("the same history twice does not run the tool twice on one approval", async (t) => {
      const desk = await openDesk(t);
      const { runs, generate } = billing([[refundOf("A")]]);
      const options = { ...desk.options, threadId: "orders" };
      const running = run(generate, "Refund it.", options);
      await desk.answer("yes");
      const { messages } = await running;
      await run(generate, messages, options);
      await run(generate, messages.slice(0, -1), options);

      const endingInApproval = messages.slice(0, 3);
      assert.equal(endingInApproval[2].content[0].approved, true);
      const replaying = run(generate, endingInApproval, options);
      await desk.answer("no");
      await replaying;
      assert.deepEqual([runs, await desk.outcomes()], [["A"], [["succeeded"], ["not_approved"]]]);
    });

    test("the answer about a provider's own tool reaches the provider", async (t) => {
      const desk = await openDesk(t);
      const hosted = refundOf("A", { toolName: "mcp.drop", providerExecuted: true, dynamic: true });
      const { call, generate } = billing([
        [hosted, { type: "tool-approval-request", approvalId: "mcp_1", toolCallId: "call_A" }],
      ]);
      const running = run(generate, "Drop it.", desk.options);
      await desk.answer("yes");
      await running;
      assert.match(call.model.prompts[1], /"tool-approval-response","approvalId":"mcp_1","approved":true/);
    });

    test("guardTools gates a tool, and can offer an edit", async (t) => {
      const desk = await openDesk(t);
      const { runs, call } = billing([[refundOf("A")]], { needsApproval: false });
      const running = ai.generateText({
        ...call,
        tools: guardTools(call.tools, { refund: true }, desk.options),
        prompt: "Go.",
      });
      await desk.answer([edit({ id: "B" })]);
      await running;
      assert.deepEqual(runs, ["B"]);
    });

    test("an edit that a refinement refuses does not run, and a response may be any JSON", async (t) => {
      const desk = await openDesk(t);
      const { runs, call, tools, generate } = billing([["A", "B", "C"].map((id) => refundOf(id))]);
      const running = run(generate, "Go.", { ...desk.options, tools });
      await desk.answer([edit({ id: "forbidden" }), edit({ id: "D" }), { type: "respond", value: { paid: 1 } }]);
      await running;
      assert.deepEqual(runs, ["D"]);
      assert.match(call.model.prompts[1], /edit cannot be used/);
      assert.match(call.model.prompts[1], /"type":"json","value":\{"paid":1\}/);
    });

    test("no edit is offered where a transform or a signature would undo it", async (t) => {
      const desk = await openDesk(t);
      const inputSchema = z.object({ id: z.string().transform((id) => `order-${id}`) });
      for (const settings of [{ tool: { inputSchema } }, { experimental_toolApprovalSecret: "made-up" }]) {
        const { runs, tools, generate } = billing([[refundOf("A")]], settings);
        const running = run(generate, "Go.", { ...desk.options, tools });
        const asked = await desk.answer("yes");
        await running;
        assert.deepEqual(asked.review_configs[0].allowed_decisions, ["approve", "reject", "respond"]);
        assert.deepEqual(runs, [asked.action_requests[0].args.id]);
      }
    });

    test("a tool of free text is reviewed", async (t) => {
      const desk = await openDesk(t);
      const tool = { inputSchema: z.string(), execute: (text) => `noted ${text}` };
      const { call, tools, generate } = billing([[refundOf("A", { input: '"pay them all"' })]], { tool });
      const running = run(generate, "Go.", { ...desk.options, tools });
      assert.deepEqual((await desk.answer("yes")).action_requests[0].args, { input: "pay them all" });
      await running;
      assert.match(call.model.prompts[1], /noted pay them all/);
    });

    test("a generate that tries again after the model's error does not run the tool again", async (t) => {
      const desk = await openDesk(t);
      const turns = [[refundOf("A")], { error: new Error("The model is down.") }];
      const { runs, tools, generate } = billing(turns);
      const retrying = (messages) => generate(messages).catch(() => turns.pop() && generate(messages));
      const running = run(retrying, "Go.", { ...desk.options, tools });
      await desk.answer("yes");
      assert.deepEqual([(await running).result.text, runs, await desk.outcomes()], ["done", ["A"], [["succeeded"]]]);
    });

    for (const method of ["generateText", "streamText"]) {
      test(`without tools, messages that are sent to ${method} again run nothing`, async (t) => {
        const desk = await openDesk(t);
        const { runs, call } = billing([[refundOf("A")], { error: new Error("The model is down.") }]);
        const tidy = (messages) => ai.pruneMessages({ messages, toolCalls: "before-last-5-messages" });
        async function generate(messages) {
          let failure;
          const settings = { prepareStep: (step) => ({ messages: tidy(step.messages) }), messages: tidy(messages) };
          const result = await ai[method]({ ...call, ...settings, onError: ({ error }) => (failure = error) });
          await result.consumeStream?.();
          if (failure) throw failure;
          return result;
        }
        const retrying = (messages) => generate(messages).catch(() => generate(messages));
        const failure = failureOf(run(retrying, "Go.", desk.options));
        await desk.answer("yes");
        assert.match((await failure).message, /have used their approval/);
        assert.deepEqual(runs, ["A"]);
      });
    }

    test("when a run fails while a provider holds an approval, only that call is asked about again", async (t) => {
      const desk = await openDesk(t);
      const hosted = refundOf("B", { toolName: "mcp.drop", providerExecuted: true, dynamic: true });
      const request = { type: "tool-approval-request", approvalId: "mcp_1", toolCallId: "call_B" };
      const turns = [[refundOf("A"), hosted, request], { error: new Error("The model is down.") }];
      const { runs, call, tools, generate } = billing(turns);
      const options = { ...desk.options, tools, store: new Map() };
      await start(generate, "Go.", options);
      const approval = await desk.answer([approve, approve]);
      await assert.rejects(resume(generate, approval, options), /The model is down/);
      turns.pop();
      await resume(generate, approval, options);
      const { status } = await resume(generate, await desk.answer([reject()]), options);
      assert.deepEqual([status, runs], ["finished", ["A"]]);
      assert.match(call.model.prompts.at(-1), /"approvalId":"mcp_1","approved":false/);
    });

    test("a history that gives two requests one id is refused", async (t) => {
      const desk = await openDesk(t);
      const content = ["A", "B"].flatMap((id) => [
        refundOf(id, { input: { id } }),
        { type: "tool-approval-request", approvalId: "same", toolCallId: `call_${id}` },
      ]);
      await assert.rejects(run(billing([]).generate, [{ role: "assistant", content }], desk.options), /exactly one/);
    });

    test("a stored stream carries on after a later step fails, with its files and a streaming tool's result", async (t) => {
      const desk = await openDesk(t);
      const runs = [];
      async function* execute({ id }) {
        yield "working";
        yield runs.push(id);
      }
      const tool = { execute, toModelOutput: ({ output }) => ({ type: "text", value: `refund number ${output}` }) };
      const turns = [
        [refundOf("A")],
        [refundOf("B", { toolName: "look" })],
        { error: new Error("The model is down.") },
      ];
      const { call, tools } = billing(turns, { tool });
      tools.look = ai.tool({ inputSchema: z.object({}), execute: () => "seen" });
      const generate = (messages) => ai.streamText({ ...call, messages, onError() {} });
      const options = { ...desk.options, tools, store: new Map() };
      const file = { type: "file", mediaType: "application/pdf", data: new Uint8Array([1, 2]) };
      await start(generate, [{ role: "user", content: [file] }], options);
      const approval = await desk.answer("yes");
      await assert.rejects(resume(generate, approval, options), /The model is down/);
      turns.pop();
      const { status, result } = await resume(generate, approval, options);
      assert.deepEqual([status, runs, result.messages[0].content], ["finished", ["A"], [file]]);
      assert.match(call.model.prompts.at(-1), /refund number 1/);
    });

    if (version === 7) {
      test("what the framework decides by itself is not asked", async (t) => {
        const desk = await openDesk(t);
        const toolApproval = { refund: ({ id }) => ({ A: "approved", B: "denied", C: "user-approval" })[id] };
        const turns = [["A", "B", "C"].map((id) => refundOf(id))];
        const { runs, generate } = billing(turns, { needsApproval: false, toolApproval });
        const running = run(generate, "Refund them.", desk.options);
        assert.deepEqual(
          (await desk.answer("yes")).action_requests.map(({ args }) => args.id),
          ["C"],
        );
        await running;
        assert.deepEqual(runs, ["A", "C"]);

        const interrupt = JSON.parse(JSON.stringify((await generate([{ role: "user", content: "Again." }])).content));
        const untouched = await desk.client.create({ thread_id: "raw", interrupt });
        assert.deepEqual(
          untouched.action_requests.map(({ args }) => args.id),
          ["C"],
        );
      });
    }
  });
}
