// What the person sees is what runs, and what they leave alone stays as it was.
import assert from "node:assert/strict";
import { action, requestFor, scenario } from "./support/workspace.js";
import { assertNoSidewaysScrolling, choose, field, pathOf, press, sees, send } from "./support/page.js";

const phone = { viewport: { width: 360, height: 740 } };

/** Counts the lines of an element's text, and those that the window or a box around them cuts off. */
function measureLines(element) {
  const range = document.createRange();
  range.selectNodeContents(element);
  const lines = [...range.getClientRects()];
  const frames = [{ left: 0, right: innerWidth, top: -Infinity, bottom: Infinity }];
  for (let box = element; box !== document.body; box = box.parentElement) {
    if (getComputedStyle(box).overflow !== "visible") frames.push(box.getBoundingClientRect());
  }
  const outside = (line, frame) => line.left < frame.left - 1 || line.right > frame.right + 1 || line.top < frame.top - 1 || line.bottom > frame.bottom + 1;
  return { lines: lines.length, cutOff: lines.filter((line) => frames.some((frame) => outside(line, frame))).length };
}

export default () => {
  scenario("invisible characters are shown as code points, with a warning", async (workspace) => {
    const id = await workspace.ask(action("run_shell", { command: "ls\u200b /tmp #\u202e fr- mr\u{e0041}\u001b[2K" }));
    const page = await workspace.reviewer("rui");
    const invisible = /[\u200b\u202e\u{e0041}]|\p{Cc}(?<!\s)/u;
    await page.goto("/");
    assert.doesNotMatch(await page.content(), invisible);
    await page.goto(pathOf(id));
    await sees(page, "This request has hidden characters");
    const shown = await page.locator(".data .code-point").allInnerTexts();
    assert.deepEqual(shown.join(" ").match(/U\+\w+/g), ["U+200B", "U+202E", "U+E0041", "U+001B"]);
    assert.doesNotMatch(await page.content(), invisible); // That takes in the edit form.
  });

  scenario("a command of 5,000 characters wraps in full", async (workspace) => {
    const command = "echo ".padEnd(4990, "x") + ";rm -rf ~/";
    const id = await workspace.ask(action("run_shell", { command }));
    const page = await workspace.reviewer("rui");
    await page.goto(pathOf(id));
    for (const size of [page.viewportSize(), phone.viewport]) {
      await page.setViewportSize(size);
      const shown = page.locator(".data").getByText(command, { exact: true });
      const { lines, cutOff } = await shown.evaluate(measureLines);
      assert.ok(lines > 20 && cutOff === 0, `at ${size.width} px, ${cutOff} of ${lines} lines are cut off`);
      await assertNoSidewaysScrolling(page, `at ${size.width} px, the page`);
    }
  });

  scenario("the material under review is on the page, with nothing to unfold", async (workspace) => {
    const draft = Array.from({ length: 60 }, (_, line) => `Line ${line + 1} of the draft.`).join("\n");
    const requests = [
      requestFor(action("write_report", {}, { stage: "after", result: draft })),
      requestFor(action("write_report", {}, { kind: "task", stage: "after", result: { report: { body: draft } }, allowed: ["approve"] })),
      requestFor(action("write", {}, { kind: "node", stage: "after", result: draft })),
      { thread_id: "t1", interrupt: { id: "i1", value: { question: "Is this good?", draft } } },
    ];
    const page = await workspace.reviewer("rui", phone);
    for (const request of requests) {
      await page.goto(pathOf(await workspace.post(request)));
      const shown = page.locator(".action-body").getByText("Line 1 of the draft.");
      assert.equal(await shown.innerText(), draft);
      assert.equal(await shown.isVisible(), true);
      assert.equal((await shown.evaluate(measureLines)).cutOff, 0);
    }
  });

  scenario("an edit of one field leaves every other byte for byte", async (workspace) => {
    const args = (note) =>
      String.raw`{"id":1234567890123456789,"ratio":1.0,"nul":"a\u0000b","crlf":"a\r\nb","lead":"\nb","lines":"a\nb\n",` +
      String.raw`"padded":" a ","digits":"007","nested":{"ids":[9007199254740993,1e2]},"note":"${note}"}`;
    const id = await workspace.post(JSON.stringify(requestFor(action("update_record", "ARGS"))).replace('"ARGS"', args("old")));
    const page = await workspace.reviewer("rui");
    await page.goto(pathOf(id));
    await sees(page.locator(".data"), "1234567890123456789");
    await choose(page, "Edit");
    await field(page, "note").fill("new");
    await send(page);
    await press(page, "Keep editing"); // Each trip through a form is a chance to be respelt.
    await send(page);
    assert.deepEqual(await page.locator(".change-path").allInnerTexts(), ["note"]);
    await press(page, "Confirm and send");
    const { text } = await workspace.read(id);
    assert.ok(text.slice(text.indexOf('"resume":')).includes(args("new")), text);
  });
};
