import { download, get, post } from "./api.js";
import { button, card, confirmThen, element, link } from "./dom.js";
import { bytes, date, duration } from "./format.js";
import { Table } from "./table.js";

/** @import { Row } from "./api.js" */
/** @import { View } from "./main.js" */

const reason = "Reason, which players see";
const banFields = { for: "For how long, such as 72h (empty: no end)", reason };

/** @type {(title: string, route: string, table: Table, ...tools: Node[]) => ReturnType<View>} */
function searchable(title, route, table, ...tools) {
  const find = Object.assign(element("input", ""), { type: "search", placeholder: "Find", ariaLabel: "Find" });
  return { nodes: [card(title, [find, ...tools], table.node)], polls: [async () => table.show(await get(route, { find: find.value }))] };
}

/** @type {(text: string, value: number, poor: number, bad: number) => Node} */
const graded = (text, value, poor, bad) => element("span", value >= bad ? "bad" : value >= poor ? "warn" : "", text);

/** @type {(first: import("./table.js").Columns) => Table} */
export const playerTable = (first) =>
  new Table(
    "Nobody is connected.",
    {
      Name: (p) => p.name,
      ...first,
      Account: (p) => p.account,
      Address: (p) => p.address,
      Link: (p) => (p.away ? element("span", "warn", "away") : p.transport),
      "Round trip": (p) => graded(`${p.rtt_ms.toFixed(1)} ms`, p.rtt_ms, 120, 250),
      Jitter: (p) => graded(`${p.jitter_ms.toFixed(1)} ms`, p.jitter_ms, 20, 50),
      Loss: (p) => graded(`${(100 * p.loss).toFixed(1)}%`, p.loss, 0.02, 0.1),
    },
    {
      Kick: ({ app, account, name }) => confirmThen("Kick", `Kick ${name || account}?`, { reason }, (more) => post("kick", { app, account, ...more })),
      Ban: ({ app, account, name }) => confirmThen("Ban", `Ban ${name || account} from ${app}?`, banFields, (more) => post("ban", { app, account, ...more })),
    },
  );

/** @type {(room: Row) => Node | undefined} */
const roomLink = ({ app, room, code }) => code && link(room || code, "room", { app, room: code });

/** @type {(room: Row) => void} */
export const closeRoom = ({ app, room, code }) =>
  confirmThen("Close room", `Put everybody out of ${room}?`, { reason }, async (more) => {
    await post("close", { app, room: code, ...more });
    location.hash = "rooms";
  });

/** @type {View} */
export const players = () => searchable("Players", "players", playerTable({ App: (p) => p.app, Room: roomLink }));

/** @type {View} */
export function rooms() {
  const table = new Table(
    "There are no rooms.",
    {
      Room: roomLink,
      Code: (r) => r.code,
      App: (r) => `${r.app} ${r.version}`,
      Players: (r) => `${r.players} of ${r.max}`,
      Objects: (r) => r.objects,
      State: (r) => bytes(r.bytes),
      Age: (r) => duration(r.age_s),
      Options: (r) => ["hidden", "closed", "has_password", "recorded"].filter((flag) => r[flag]).join(", ").replace("has_", ""),
      Node: (r) => r.node,
    },
    { Close: closeRoom },
  );
  return searchable("Rooms", "rooms", table);
}

/** @type {View} */
export function bans() {
  const table = new Table(
    "Nobody is banned.",
    { Who: (b) => b.account ?? b.address, App: (b) => b.app ?? "all apps", Reason: (b) => b.reason, Since: (b) => date(b.since), Until: (b) => (b.until ? date(b.until) : "no end") },
    { Lift: ({ app, account, address }) => confirmThen("Lift", `Let ${account ?? address} in again?`, {}, () => post("unban", { app, account, address })) },
  );
  const fields = { account: "Account", address: "Or an address, or a range such as 203.0.113.0/24", app: "App (empty: all apps)", ...banFields };
  return searchable("Bans", "bans", table, button("New ban", () => confirmThen("Ban", "Keep somebody out", fields, (values) => post("ban", values))));
}

/** @type {View} */
export function boards() {
  const table = new Table(
    "There are no scores yet.",
    {
      Board: ({ app, board, lower_wins }) => link(board, "scores", { app, board, lower_wins }),
      App: (b) => b.app,
      Best: (b) => (b.lower_wins ? "lowest" : "highest"),
      Scores: (b) => b.scores,
    },
    { Clear: ({ app, board, lower_wins }) => confirmThen("Clear", `Delete every score on ${board}, for good?`, {}, () => post("clear-board", { app, board, lower_wins })) },
  );
  return searchable("Leaderboards", "boards", table);
}

/** @type {View} */
export function scores({ app, board, lower_wins }) {
  const id = { app, board, lower_wins };
  const table = new Table(
    "There are no scores here.",
    { Rank: (s) => s.rank, Name: (s) => s.name, Score: (s) => s.value, Account: (s) => s.account, Ghost: (s) => (s.ghost ? "yes" : "") },
    { Delete: ({ account, guest, name }) => confirmThen("Delete", `Delete the score of ${name || account}?`, {}, () => post("delete-score", { ...id, account, guest })) },
  );
  const rank = Object.assign(element("input", ""), { type: "number", min: "1", placeholder: "From rank", ariaLabel: "From rank" });
  const poll = async () => table.show(await get("scores", { ...id, offset: Math.max(Math.floor(rank.valueAsNumber || 1) - 1, 0) }));
  return { nodes: [card(`${board} in ${app}`, [rank], table.node)], polls: [poll] };
}

/** @type {View} */
export function recordings() {
  const table = new Table(
    "No room has been recorded.",
    { File: (r) => r.name, Size: (r) => bytes(r.bytes), Written: (r) => date(r.written), Node: (r) => r.node },
    { Download: ({ node, name }) => confirmThen("Download", `Download ${name}?`, {}, () => download("recording", { node, name }, name)) },
  );
  return searchable("Recordings", "recordings", table);
}
