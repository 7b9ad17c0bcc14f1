// Loads the Colyseus relay:
//   node load.js 127.0.0.1:PORT --clients 400 --room-size 8 --rate 20 --size 32 --duration 10s
//
// An update is the time of its write (float64), its sender (uint32) and zeros up to --size.
// A message holds one or more updates.
import { loopbackPort, numberFlag } from "./arguments.js";
import { createRoom, joinRoom } from "./connection.js";
import { Tally } from "./tally.js";

const FRAME_RATE = 60;
const SENDER_OFFSET = 8;
// Long enough for the server's JIT compiler to settle.
const WARM_UP_MS = 3000;
const DRAIN_MS = 500;

const port = loopbackPort();
const clientCount = numberFlag("--clients", "", 2, 100_000);
const roomSize = numberFlag("--room-size", "", 2, 1000);
const rate = numberFlag("--rate", "", 1, FRAME_RATE);
const updateSize = numberFlag("--size", "", SENDER_OFFSET + 4, 1200);
const durationMs = numberFlag("--duration", "s", 0.1, 3600) * 1000;
if (clientCount % roomSize !== 0) throw new Error("--clients must be a multiple of --room-size");

const tally = new Tally();

class Client {
  #id;
  #connection;
  #newest = Buffer.alloc(updateSize);
  // Grows by the rate each frame; a send costs FRAME_RATE.
  #sendCredit = Math.floor(Math.random() * FRAME_RATE);

  /**
   * @param {number} id
   * @param {import("./connection.js").Connection} connection
   */
  constructor(id, connection) {
    this.#id = id;
    this.#connection = connection;
    this.#newest.writeUInt32LE(id, SENDER_OFFSET);
    connection.onUpdates((updates) => this.#receive(updates));
  }

  playFrame() {
    const now = performance.now();
    this.#newest.writeDoubleLE(now);
    this.#sendCredit += rate;
    if (this.#sendCredit < FRAME_RATE) return;
    this.#sendCredit -= FRAME_RATE;
    this.#connection.send(this.#newest);
    tally.sent(now, roomSize - 1);
  }

  /** @param {Buffer} updates */
  #receive(updates) {
    const now = performance.now();
    for (let at = 0; at + updateSize <= updates.length; at += updateSize) {
      if (updates.readUInt32LE(at + SENDER_OFFSET) !== this.#id) tally.arrived(updates.readDoubleLE(at), now);
    }
  }
}

/** Fills the rooms. The clients come shuffled, so that the phases within a room are unrelated. */
async function connectClients() {
  /** @type {Client[]} */
  const clients = [];
  while (clients.length < clientCount) {
    const first = await createRoom(port);
    const others = await Promise.all(Array.from({ length: roomSize - 1 }, () => joinRoom(port, first.roomId)));
    for (const connection of [first, ...others]) {
      clients.splice(Math.floor(Math.random() * (clients.length + 1)), 0, new Client(clients.length, connection));
    }
  }
  return clients;
}

/**
 * The clients take turns, evenly spaced over a frame, which gives each a phase of its own.
 * @param {Client[]} clients
 */
function startFrames(clients) {
  const start = performance.now();
  let turnsTaken = 0;
  setInterval(() => {
    const due = ((performance.now() - start) / 1000) * FRAME_RATE * clients.length;
    // At most a frame between reads, so that a late generator still receives.
    const last = Math.min(due, turnsTaken + clients.length);
    while (turnsTaken < last) clients[turnsTaken++ % clients.length].playFrame();
  }, 1);
}

/** @param {number} time */
function sleepUntil(time) {
  return new Promise((resolve) => setTimeout(resolve, Math.max(0, time - performance.now())));
}

startFrames(await connectClients());
const from = performance.now() + WARM_UP_MS;
tally.countBetween(from, from + durationMs);
await sleepUntil(from);
console.error("measuring");
await sleepUntil(from + durationMs);
console.error("measured");
await sleepUntil(from + durationMs + DRAIN_MS);
process.stdout.write(JSON.stringify(tally) + "\n", () => process.exit(0));
