import { get } from "./api.js";
import { button, card, element } from "./dom.js";
import { bytes, duration } from "./format.js";
import { closeRoom, playerTable } from "./lists.js";

/** @import { Row } from "./api.js" */

const mostLines = 500;
const mostStateText = 200_000;

/** @type {(event: Row) => Node} */
function eventLine(event) {
  const about = ["peer", "player", "object"].filter((id) => event[id]).map((id) => `${id} ${event[id]}`);
  const value = "value" in event ? JSON.stringify(event.value) : event.bytes ? `(${bytes(event.bytes)})` : "";
  const parts = [["dim", (event.time_ms / 1000).toFixed(2)], ["first", event.event], ["", event.name], ["second", value], ["dim", about.join(", ")]];
  return element("div", "", ...parts.filter(([, text]) => text).map(([tone, text]) => element("span", tone, text)));
}

/** @type {(state: Row) => string} one line for each property, claim, player and object */
function stateText({ props, claims, players, objects }) {
  const keyed = (/** @type {Row} */ table) => Object.entries(table).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const listed = (/** @type {Row[]} */ rows) => rows.map(({ id, ...rest }) => `${id}: ${JSON.stringify(rest)}`);
  const parts = { Properties: keyed(props), Claims: keyed(claims), Players: listed(players), Objects: listed(objects) };
  const text = Object.entries(parts).map(([title, lines]) => [`${title} (${lines.length})`, ...lines].join("\n  ")).join("\n\n");
  return text.length > mostStateText ? `${text.slice(0, mostStateText)}\n… tandem admin room prints all of it.` : text;
}

/** @type {import("./main.js").View} */
export function room({ app, room }) {
  const title = element("bdi", "", room);
  const summary = element("span", "dim");
  const peers = playerTable({ Peer: (p) => (p.host ? `${p.peer}, host` : p.peer) });
  const state = Object.assign(element("pre", "log"), { id: "state" });
  const log = Object.assign(element("div", "log"), { id: "events" });
  let from = 0;

  async function pollState() {
    const answer = await get("room", { app, room });
    const r = answer.room;
    title.textContent = r.room || r.code;
    summary.textContent = `${r.app} · code ${r.code} · ${r.players} of ${r.max} players · round ${r.round} · ${bytes(r.bytes)} · ${duration(r.age_s)} old`;
    peers.show({ rows: answer.peers });
    const text = stateText(answer.state);
    if (state.textContent !== text) state.textContent = text;
  }

  async function pollEvents() {
    const { rows, next, missed } = await get("events", { app, room, from });
    const following = log.scrollTop + log.clientHeight >= log.scrollHeight - 4;
    if (from === 0) log.append(element("div", "dim", "Watching from now on."));
    if (missed) log.append(element("div", "warn", "Some events were missed."));
    log.append(...rows.map(eventLine));
    from = next;
    while (log.childElementCount > mostLines) log.firstChild?.remove();
    if (following) log.scrollTop = log.scrollHeight;
  }

  const close = button("Close room", () => closeRoom({ app, room: title.textContent, code: room }));
  return {
    nodes: [card(title, [summary, close], peers.node), element("div", "columns", card("State", [], state), card("Events", [], log))],
    polls: [pollState],
    quickPolls: [pollEvents],
  };
}
