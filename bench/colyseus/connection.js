// The little of Colyseus's client protocol that the workload needs. The official SDK would fill
// the generator's core before the server fills its own.
//
// A client reserves a seat over HTTP and takes it over a WebSocket. Each message starts with a
// protocol code; raw bytes follow as [ROOM_DATA_BYTES][message type][bytes].
import { once } from "node:events";
import { Protocol } from "@colyseus/core";
import WebSocket from "ws";
import { ROOM_TYPE, UPDATES } from "./protocol.js";

const UPDATES_HEADER = Buffer.of(Protocol.ROOM_DATA_BYTES, UPDATES);

export class Connection {
  #socket;

  /**
   * @param {WebSocket} socket
   * @param {string} roomId
   */
  constructor(socket, roomId) {
    this.#socket = socket;
    this.roomId = roomId;
  }

  /** @param {Buffer} update */
  send(update) {
    this.#socket.send(Buffer.concat([UPDATES_HEADER, update]));
  }

  /** @param {(updates: Buffer) => void} listener */
  onUpdates(listener) {
    this.#socket.on("message", (/** @type {Buffer} */ message) => {
      if (message[0] === Protocol.ROOM_DATA_BYTES) listener(message.subarray(UPDATES_HEADER.length));
    });
  }
}

/** @param {number} port */
export function createRoom(port) {
  return connect(port, `create/${ROOM_TYPE}`);
}

/**
 * @param {number} port
 * @param {string} roomId
 */
export function joinRoom(port, roomId) {
  return connect(port, `joinById/${roomId}`);
}

/**
 * @param {number} port
 * @param {string} request
 */
async function connect(port, request) {
  const response = await fetch(`http://127.0.0.1:${port}/matchmake/${request}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: "{}",
  });
  if (!response.ok) throw new Error(`no seat for ${request}: ${await response.text()}`);
  const seat = /** @type {{processId: string, roomId: string, sessionId: string}} */ (await response.json());

  const socket = new WebSocket(`ws://127.0.0.1:${port}/${seat.processId}/${seat.roomId}?sessionId=${seat.sessionId}`, {
    perMessageDeflate: false,
  });
  socket.on("close", (code) => {
    throw new Error(`the server dropped a client, with close code ${code}`);
  });
  const [greeting] = await once(socket, "message");
  if (greeting[0] !== Protocol.JOIN_ROOM) throw new Error(`the server refused a client: ${greeting}`);
  socket.send(Buffer.of(Protocol.JOIN_ROOM));
  return new Connection(socket, seat.roomId);
}
