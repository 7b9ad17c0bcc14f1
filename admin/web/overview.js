import { download, get, post } from "./api.js";
import { button, card, confirmThen, element } from "./dom.js";
import { bytes, count, duration } from "./format.js";
import { Plot } from "./plot.js";
import { Table } from "./table.js";

/** @import { Row } from "./api.js" */

const plots = {
  sessions: new Plot("Clients", ["connected"], count),
  rooms: new Plot("Rooms", ["open"], count),
  memory: new Plot("Memory", ["in use"], bytes),
  packets: new Plot("Packets a second", ["sent", "received"], count),
  bytes: new Plot("Bytes a second", ["sent", "received"], bytes),
  trouble: new Plot("Trouble a second", ["packets lost", "frames dropped"], count),
};

/** @type {Record<string, string>} */
const tones = { up: "good", draining: "warn" };

const nodes = new Table(
  "There are no nodes.",
  {
    Node: (n) => n.id,
    Address: (n) => n.address,
    State: (n) => element("span", tones[n.state] ?? "bad", `● ${n.state}`),
    Clients: (n) => n.sessions,
    Rooms: (n) => n.rooms,
    Memory: (n) => n.memory_bytes && bytes(n.memory_bytes),
    "Up for": (n) => n.uptime_s && duration(n.uptime_s),
  },
  { Drain: (n) => confirmThen("Drain", `Have ${n.address || n.id} give up its rooms, and take no players until it restarts?`, {}, () => post("drain", { node: n.id })) },
);

/** @type {Map<string, Row>} */
let before = new Map();

/** Runs whichever view is shown, so that the plots have no gaps. */
export async function sampleNodes() {
  const page = await get("nodes");
  nodes.show(page);
  const answering = /** @type {Row[]} */ (page.rows).filter((n) => n.state !== "silent");
  const sum = (/** @type {string} */ field) => answering.reduce((total, n) => total + n[field], 0);
  // Node by node, so that one which comes, goes or restarts makes no spike.
  const rate = (/** @type {string} */ field) =>
    answering.reduce((total, n) => {
      const last = before.get(n.id);
      return last && n.uptime_s > last.uptime_s ? total + (n[field] - last[field]) / (n.uptime_s - last.uptime_s) : total;
    }, 0);
  plots.sessions.add(sum("sessions"));
  plots.rooms.add(sum("rooms"));
  plots.memory.add(sum("memory_bytes"));
  if (before.size > 0) {
    plots.packets.add(rate("packets_sent"), rate("packets_received"));
    plots.bytes.add(rate("bytes_sent"), rate("bytes_received"));
    plots.trouble.add(rate("packets_lost"), rate("dropped_in") + rate("dropped_out"));
  }
  before = new Map(answering.map((n) => [n.id, n]));
}

/** @type {import("./main.js").View} */
export function overview() {
  const name = `tandem-${new Date().toISOString().slice(0, 10)}.backup`;
  const backup = button("Back up", () => confirmThen("Download", "Download the saves, scores, bans and the server's private key?", {}, () => download("backup", {}, name)));
  return { nodes: [element("div", "columns", ...Object.values(plots).map((plot) => plot.node)), card("Nodes", [backup], nodes.node)], polls: [] };
}
