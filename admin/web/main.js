import { get, refusals, token } from "./api.js";
import { byId, explain } from "./dom.js";
import { bans, boards, players, recordings, rooms, scores } from "./lists.js";
import { overview, sampleNodes } from "./overview.js";
import { room } from "./room.js";

/** @typedef {() => Promise<void>} Poll */
/** @typedef {(parameters: Record<string, string>) => { nodes: Node[], polls: Poll[], quickPolls?: Poll[] }} View */

const views = new Map(Object.entries({ overview, rooms, room, players, boards, scores, bans, recordings }));
const parents = new Map(Object.entries({ room: "rooms", scores: "boards" }));
const tokenInput = /** @type {HTMLInputElement} */ (byId("token"));

let shown = new AbortController();
/** @type {Map<Poll, string>} */
const problems = new Map();

/** @type {(poll: Poll, interval: number, signal: AbortSignal) => Promise<void>} */
async function repeat(poll, interval, signal) {
  while (!signal.aborted) {
    const problem = await poll().then(() => "", explain);
    if (signal.aborted) return;
    problems.set(poll, problem);
    byId("problem").textContent = [...problems.values()].find(Boolean) ?? "";
    await new Promise((resolve) => setTimeout(resolve, problem ? 2000 : interval));
  }
}

function show() {
  shown.abort();
  shown = new AbortController();
  problems.clear();
  const signedIn = token.get() !== "";
  byId("login").hidden = signedIn;
  byId("dashboard").hidden = !signedIn;
  if (!signedIn) {
    byId("view").replaceChildren();
    tokenInput.focus();
    return;
  }
  const [name, query] = (location.hash.slice(1) || "overview").split("?");
  const { nodes, polls, quickPolls = [] } = (views.get(name) ?? overview)(Object.fromEntries(new URLSearchParams(query)));
  byId("view").replaceChildren(...nodes);
  for (const tab of document.querySelectorAll("a")) tab.ariaCurrent = String(tab.hash === `#${parents.get(name) ?? name}`);
  for (const poll of [...polls, sampleNodes]) repeat(poll, 1000, shown.signal);
  for (const poll of quickPolls) repeat(poll, 250, shown.signal);
}

/** @param {string} why */
function signOut(why) {
  token.set("");
  byId("refusal").textContent = why;
  show();
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  token.set(tokenInput.value.trim());
  tokenInput.value = "";
  get("nodes").then(show, (error) => signOut(explain(error)));
};
byId("sign-out").onclick = () => signOut("");
byId("unencrypted").hidden = isSecureContext;
refusals.addEventListener("refused", (event) => signOut(/** @type {CustomEvent} */ (event).detail));
addEventListener("hashchange", show);
show();
