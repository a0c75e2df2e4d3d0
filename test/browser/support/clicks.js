// Clicks that come too fast. Nothing here depends on how fast the machine is.
import { leadsOn } from "./page.js";

export async function middleOf(target) {
  await target.evaluate((element) => element.scrollIntoView({ block: "nearest" }));
  const { x, y, width, height } = await target.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Plays with the clock of the tab's animations stopped, so that every click comes as its page appears. */
export async function inAnInstant(page, play) {
  const session = await page.context().newCDPSession(page);
  await session.send("Animation.enable");
  await session.send("Animation.setPlaybackRate", { playbackRate: 0 });
  await play();
  await session.send("Animation.setPlaybackRate", { playbackRate: 1 });
}

/** Lists the paths that a page posts to from now on. */
export function watchPosts(page) {
  const posts = [];
  page.on("request", (request) => request.method() === "POST" && posts.push(new URL(request.url()).pathname));
  return posts;
}

/** Waits until a page takes clicks, without making one. */
export const ready = (target) => target.click({ trial: true });

/** A double click whose second half lands on the next page, at worst: right on `unseen`. */
export async function doubleClickThrough(page, first, unseen) {
  await ready(first);
  const place = await middleOf(first);
  await inAnInstant(page, async () => {
    await leadsOn(page, () => page.mouse.click(...place));
    await page.mouse.click(...(await middleOf(unseen)));
  });
  await ready(unseen);
}

/** A double click whose first half the server has acted on, though its reply has not reached the browser. */
export async function doubleClickBeforeTheReply(page, button) {
  await ready(button);
  const place = await middleOf(button);
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  const actedOn = new Promise((resolve) => {
    page.route("**", async (route) => {
      const request = route.request();
      const headers = { "Content-Type": request.headers()["content-type"], cookie };
      resolve({ route, reply: await fetch(request.url(), { method: "POST", headers, body: request.postData(), redirect: "manual" }) });
    }, { times: 1 });
  });
  await page.route("/no-such-page", () => {}); // Without any route, the request that is being held would be let go.
  await inAnInstant(page, () => leadsOn(page, async () => {
    await page.mouse.click(...place);
    const { route, reply } = await actedOn;
    await page.mouse.click(...place);
    await route.fulfill({ status: reply.status, headers: Object.fromEntries(reply.headers), body: await reply.text() });
  }));
}
