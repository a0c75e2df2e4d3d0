// Every page works without this. It keeps times, the queue and an open approval up to date.
const POLL_MS = 2000;
// After a touch, a scroll or a key, the person is taken to be about to act for this long.
const SETTLE_MS = 3000;

const toast = document.getElementById("toast");

function say(text, label, act) {
  if (toast.dataset.text === text) return;
  toast.dataset.text = text;
  toast.replaceChildren(text);
  if (!label) return;
  const button = Object.assign(document.createElement("button"), { className: "button", textContent: label });
  button.addEventListener("click", act);
  toast.append(button);
}

function hush() {
  delete toast.dataset.text;
  toast.replaceChildren();
}

function span(ms) {
  const seconds = Math.max(Math.floor(ms / 1000), 0);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  return seconds < 48 * 3600 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor((seconds + 3600) / 86400)} days`;
}

// A phone's clock can be wrong, and deadlines go by the server's.
const clockError = Date.now() - Date.parse(document.body.dataset.now);
const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

function showTimes() {
  for (const time of document.querySelectorAll("time")) {
    const moment = new Date(time.dateTime);
    const { relative } = time.dataset;
    const since = Date.now() - clockError - moment.getTime();
    const text = relative ? `${span(relative === "ago" ? since : -since)} ${relative}` : localTime.format(moment);
    if (relative) time.title = localTime.format(moment);
    if (time.textContent !== text) time.textContent = text;
  }
}

async function get(url) {
  const response = await fetch(url, { redirect: "manual", headers: { "X-Requested-With": "fetch" }, signal: AbortSignal.timeout(10_000) });
  if (!response.ok) throw Object.assign(new Error("no news"), { signedOut: response.status === 401 || response.type === "opaqueredirect" });
  return response.text();
}

// A page that has silently stopped updating would pass for an empty queue.
function poll(check) {
  let failures = 0;
  const round = async () => {
    try {
      if (failures > 1) hush();
      await check();
      failures = 0;
    } catch (error) {
      if (error.signedOut) say("You have been signed out.", "Sign in", () => window.open("/", "_blank"));
      else if (++failures > 1) say("The service cannot be reached. Trying again…");
      if (error.signedOut) failures = 2;
    }
    setTimeout(round, document.hidden ? 10 * POLL_MS : POLL_MS);
  };
  setTimeout(round, POLL_MS);
}

function keepQueueLive() {
  const live = () => document.getElementById("live");
  const title = document.title;
  let change = live().dataset.change;
  let fresh = null;
  let lastActive = -SETTLE_MS;

  const showCount = ({ dataset }) => (document.title = dataset.waiting === "0" ? title : `(${dataset.waiting}) ${title}`);
  const rowIds = (list) => [...list.querySelectorAll(".rows > li")].map((row) => row.id);
  const canHover = matchMedia("(hover: hover)").matches;
  let pointer = null;
  const pointing = () => pointer !== null && live().querySelector(".rows") !== null && live().contains(document.elementFromPoint(pointer.x, pointer.y));
  const inUse = () => pointing() || (canHover && live().querySelector(".rows:hover")) || live().contains(document.activeElement) ||
    performance.now() - lastActive < SETTLE_MS;

  function apply() {
    if (fresh) live().replaceWith(fresh);
    fresh = null;
    hush();
    showTimes();
  }

  // Rows stay where they are, and only say that they have closed.
  function announce() {
    const [before, after] = [rowIds(live()), rowIds(fresh)];
    // Beyond the last row that is still here, one may only have moved to the next page.
    const known = fresh.querySelector(".more") ? before.findLastIndex((id) => after.includes(id)) : before.length;
    before.forEach((id, at) => document.getElementById(id).classList.toggle("gone", at < known && !after.includes(id)));
    const added = after.filter((id) => !before.includes(id)).length;
    if (added > 0) say(added === 1 ? "1 new request" : `${added} new requests`, "Show", apply);
  }

  for (const type of ["touchstart", "touchmove", "wheel"]) addEventListener(type, () => (lastActive = performance.now()), { passive: true });
  addEventListener("pointermove", (event) => (pointer = event.pointerType === "mouse" ? { x: event.clientX, y: event.clientY } : null));
  document.documentElement.addEventListener("pointerleave", () => (pointer = null));
  showCount(live());
  poll(async () => {
    if ((await get("/changes")) !== change) {
      const page = new DOMParser().parseFromString(await get(location.href), "text/html");
      fresh = page.getElementById("live");
      change = fresh.dataset.change;
      showCount(fresh);
    }
    if (fresh && inUse()) announce();
    else if (fresh) apply();
  });
}

// Sending the form back, and not just reloading, has the server return what was typed.
function reload() {
  const form = document.getElementById("ballot");
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "step", value: "back" }));
  if (form.querySelector("button")) form.submit();
  else location.assign(form.getAttribute("action"));
}

// The inputs that say what is decided. Edit and a grant's terms are not among them, since they only lead to a page that asks again.
const DECISIONS = '[type="radio"]:not([value="edit"]), [name$="-discard"]';

// A draft outlives the back button and a new sign-in. It is only ever put into the version that it was for,
// and it holds no decision, which one stray click would send.
function keepDraft(form) {
  const key = `draft ${form.dataset.draft}`;
  const owner = ["version", "shown-to"].map((name) => form.elements[name].value).join(" ");
  const inputs = [...form.querySelectorAll("input:not([type=hidden]), select, textarea")].filter((input) => !input.matches(DECISIONS));
  const isTicked = (input) => input.type === "radio" || input.type === "checkbox";
  const nameOf = (input) => (isTicked(input) ? `${input.name}=${input.value}` : input.name);
  const draft = JSON.parse(sessionStorage.getItem(key));
  const values = draft?.owner === owner ? draft.values : {};
  for (const input of inputs) {
    const saved = values[nameOf(input)];
    const property = isTicked(input) ? "checked" : "value";
    if (saved === undefined || saved === input[property]) continue;
    input[property] = saved;
    input.closest(".panel")?.classList.add("drafted");
  }
  form.addEventListener("input", () => {
    for (const input of inputs) values[nameOf(input)] = isTicked(input) ? input.checked : input.value;
    sessionStorage.removeItem(key); // If the next line runs out of room, an older draft must not stay.
    sessionStorage.setItem(key, JSON.stringify({ owner, values }));
  });
}

// The page itself is never changed, so nothing moves and nothing typed is lost.
function watchApproval({ dataset }) {
  poll(async () => {
    const news = JSON.parse(await get(dataset.news));
    if (news.progress === dataset.progress) return;
    if (String(news.version) !== dataset.version) say(`This has changed: ${news.text}`, "Read it again", reload);
    else if (news.pending) say(news.text);
    else say(news.text, "Show", reload);
  });
}

function guideBallot(form) {
  const send = form.querySelector("#send");
  const general = send?.textContent;
  const nameButton = () => {
    const chosen = [...form.querySelectorAll(".choice :checked")];
    if (chosen.some((input) => input.value === "edit")) send.textContent = "Check changes";
    else if (form.querySelector("#grant:checked") && chosen.some((input) => input.value === "approve")) send.textContent = "Check the grant";
    else if (form.querySelector(".choices") === null) send.textContent = "Send answer";
    else if (chosen.length === 1 && form.querySelectorAll(".controls").length === 1) send.textContent = chosen[0].closest("label").textContent;
    else send.textContent = general;
  };
  if (!send) return;
  form.addEventListener("change", nameButton);
  nameButton();

  // The browser can bring a page back exactly as it was left.
  addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    for (const input of form.querySelectorAll(DECISIONS)) input.checked = false;
    nameButton();
  });
}

// The reply to a second post would take the place of the first one's, which may show a secret.
function sendOnce(form) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (performance.now() - sentAt < SETTLE_MS) event.preventDefault();
    else sentAt = performance.now();
  });
  addEventListener("pageshow", () => (sentAt = -Infinity));
}

// The Enter that sent the form may still be held, so it sends nothing from here until the field is changed.
function focusFault(input) {
  input.focus();
  if (input.matches("textarea")) return;
  const ignoreEnter = (event) => event.key === "Enter" && event.preventDefault();
  input.addEventListener("keydown", ignoreEnter);
  input.addEventListener("input", () => input.removeEventListener("keydown", ignoreEnter));
}

// A page that the browser brings back pauses as a new one does, and Enter finds no button on it.
function pauseAgain() {
  if (document.activeElement.matches("button, input")) document.activeElement.blur();
  const pause = document.querySelector(".pause");
  pause?.replaceWith(pause.cloneNode());
}

showTimes();
setInterval(showTimes, 1000);
if (document.getElementById("live")) keepQueueLive();
if (document.querySelector("[data-news]")) watchApproval(document.querySelector("[data-news]"));
try {
  sessionStorage.removeItem(`draft ${new URLSearchParams(location.search).get("done")}`);
  if (document.querySelector("[data-draft]")) keepDraft(document.querySelector("[data-draft]"));
} catch {
  // A browser that refuses storage only goes without drafts.
}
if (document.getElementById("ballot")) guideBallot(document.getElementById("ballot"));
document.querySelectorAll('main form[method="post"]').forEach(sendOnce);
const fault = document.querySelector("[aria-invalid]:not(#source)");
if (fault) focusFault(fault);
addEventListener("pageshow", ({ persisted }) => persisted && pauseAgain());
