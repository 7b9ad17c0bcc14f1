// A network in virtual time, on which a test plays the server.

import { connect, TandemError } from "../dist/tandem.min.js";
import { encode } from "../dist/wire/encode.js";
import { assembler } from "../dist/session/inbox.js";
import { Reader } from "../dist/wire/reader.js";
import { frame, write } from "../dist/wire/writer.js";

export { frame, write };
export const types = { ping: 2, hello: 16, welcome: 17, answer: 18, entered: 19, commit: 20, removed: 21, redirect: 27, nodes: 30, join: 64, update: 66 };
const settle = () => new Promise(setImmediate);

/** The server's end of a socket. */
class End {
  frames = [];
  datagrams = [];
  closed = false;
  #counted = 0;
  #assemble = assembler((type, body) => this.frames.push([type, body]));

  constructor(transport, place, events) {
    Object.assign(this, { transport, address: place.address, events });
  }

  send(message) {
    if (message[0] === 0) this.#assemble(message.subarray(1));
    if (message[0] === 1) this.datagrams.push(message.subarray(1));
    if (message[0] < 3) this.#counted++;
  }

  close() { this.closed = true; }
  open() { this.events.message(Uint8Array.of(6)); }
  ack() { this.events.message(write().uint(3, this.#counted, 0, 0).done()); }
  say(...frames) { this.events.message(Uint8Array.from([0, ...frames.flatMap((bytes) => [...bytes])])); }
  breaks() { this.events.ended(new TandemError("unreachable", "broken")); }
  sent(type) { return this.frames.filter(([each]) => each === type).map(([, body]) => new Reader(body)); }

  welcome(nodes = [], region = "") {
    const w = write().uint(0).time(0).time(0).time(0).uint(0).uint(2 ** 60, 1);
    this.say(frame(types.welcome, w.list(nodes, (node) => w.text(node)).text("ada").text(region).uint(0)));
  }

  /** Whether the last ping said that the game is stalled. */
  get stalled() {
    const ping = new Reader(this.datagrams.findLast(([type]) => type === types.ping).subarray(2));
    ping.uint();
    return ping.flags()(0);
  }
}

export class Stage {
  ends = [];
  hiddenTab = false;
  connect = connect;
  #now = 0;
  #timers = new Set();

  constructor(transports = ["websocket"]) { this.transports = transports; }
  now() { return this.#now; }
  hidden() { return this.hiddenTab; }
  onUnload() { return () => {}; }
  open(...socket) { return this.ends[this.ends.push(new End(...socket)) - 1]; }
  get end() { return this.ends.at(-1); }

  after(ms, call) {
    const timer = { at: this.#now + Math.max(ms, 1), call };
    this.#timers.add(timer);
    return () => this.#timers.delete(timer);
  }

  /** Lets time pass. A hidden tab gets no timers. */
  async run(ms = 0) {
    await settle();
    for (const until = this.#now + ms; ; await settle()) {
      const [timer] = this.hiddenTab ? [] : [...this.#timers].sort((a, b) => a.at - b.at);
      if (!(timer?.at <= until)) return void (this.#now = until);
      this.#now = Math.max(timer.at, this.#now);
      this.#timers.delete(timer);
      timer.call();
    }
  }

  /** Connects Ada, who is peer 1 and the host, to a room that also has Bo, who is peer 3. */
  async enter(address = "localhost:7777", spoil = (bytes) => bytes) {
    const client = this.connect(address, { network: this });
    const joining = client.create("Dogs");
    await this.run();
    this.end.open();
    this.end.welcome();
    this.end.say(spoil(entered));
    return { client, room: await Promise.race([joining, settle()]) };
  }
}

const peer = (id, name) => write().uint(id).text(name).uint(0, 0, 0, 1, id + 1).text(name).uint(0).text(name).done();
const settings = write().uint(0, 8, 20).time(5000).time(0).uint(0);
const header = write().text("Dogs").text("CODE").bytes(settings.done()).u64(1).u64(1).u64(1).u64(4).uint(1);
const snapshot = write().uint(1).bytes(header.done()).uint(0, 2).bytes(peer(1, "Ada")).bytes(peer(3, "Bo")).uint(0, 0, 0);
const entered = frame(types.entered, write().uint(1, 1, 1).time(0).time(0).bytes(snapshot.done()));

export const commit = (by, ...changes) => frame(types.commit, changes.reduce((w, change) => w.raw(change), write().uint(by, changes.length)));
export const answer = (id, code) => frame(types.answer, (code ? write().uint(id).text(code).text("no").text() : write().uint(id, 0)).uint(0));
export const written = (key, value) => frame(4, write().uint(1, 0, 0).text(key).uint(0).bytes(encode(value)));
export const spawned = (id, owner) => frame(5, write().uint(id, owner, 0).text("dog").text().text().uint(0).bytes());
export const owned = (id, owner, value) => frame(7, write().uint(id, owner, 2).bytes(value).u64(0).time(0));
export const despawned = (id, moment) => frame(6, write().uint(id).moment(moment));
export const errand = (number, value) => frame(11, write().uint(0, number, 3, 0).text("coin").bytes(encode(value)));
export const streamed = (object, sequence, value, at = 0) =>
  Uint8Array.of(1, ...frame(1, write().uint(1, 0).moment(at).uint(object, 1, sequence).int(0).bytes(encode(value))));
