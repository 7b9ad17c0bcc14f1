// A relay on Colyseus: node server.js 127.0.0.1:PORT --room-size 8 --tick 50ms
//
// With a tick of 0ms each update is forwarded at once.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { loopbackPort, numberFlag } from "./arguments.js";
import { ROOM_TYPE, UPDATES } from "./protocol.js";

const roomSize = numberFlag("--room-size", "", 2, 1000);
const tickMs = numberFlag("--tick", "ms", 0, 1000);

class RelayRoom extends Room {
  onCreate() {
    this.maxClients = roomSize;
    if (tickMs > 0) this.forwardEachTick();
    else this.forwardAtOnce();
    this.patchRate = null;
  }

  forwardAtOnce() {
    this.onMessageBytes(UPDATES, (sender, /** @type {Uint8Array} */ update) => {
      this.broadcastBytes(UPDATES, update, { except: sender });
    });
    // A room with neither patches nor a timestep would run its clock 60 times a second.
    this.setTimestep(() => {}, 1000);
  }

  forwardEachTick() {
    /** @type {Uint8Array[]} */
    const batch = [];
    this.onMessageBytes(UPDATES, (_sender, /** @type {Uint8Array} */ update) => {
      batch.push(update);
    });
    this.setTimestep(() => {
      if (batch.length === 0) return;
      // Encoded once for the whole room; a client skips its own update.
      this.broadcastBytes(UPDATES, Buffer.concat(batch), {});
      batch.length = 0;
    }, tickMs);
  }
}

const server = new Server({
  transport: new WebSocketTransport({ perMessageDeflate: false }),
  greet: false,
});
server.define(ROOM_TYPE, RelayRoom);
await server.listen(loopbackPort(), "127.0.0.1");
console.error("listening");
