import { setTimeout as delay } from "node:timers/promises";

export const GIVE_UP_MS = 60_000;

/** Returns the first truthy value of `check`. */
export async function until(what, check) {
  for (const giveUpAt = Date.now() + GIVE_UP_MS; Date.now() < giveUpAt; await delay(15)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** Gives a function whose first caller waits for the second. */
export function meeting() {
  let arrivals = 0;
  return () => (arrivals++, until("the other caller", () => arrivals > 1));
}
