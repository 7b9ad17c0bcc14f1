import { TandemError } from "../errors.js";
import type { Place, Socket, SocketEvents } from "./network.js";

export function openWebSocket(place: Place, events: SocketEvents): Socket {
  const socket = new WebSocket(`${place.base.replace("http", "ws")}/ws`, "tandem.v1.plain");
  socket.binaryType = "arraybuffer";
  // Text counts as an empty message, which is as wrong.
  socket.onmessage = ({ data }) => events.message(new Uint8Array(data instanceof ArrayBuffer ? data : new ArrayBuffer(0)));
  socket.onclose = socket.onerror = () =>
    events.ended(new TandemError("unreachable", `no WebSocket to ${place.address}; check that the server runs, that any certificate is trusted, and that its origins allow this page`));
  return { send: (message) => socket.send(message), close: () => socket.close(1000) };
}
