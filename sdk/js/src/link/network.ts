import type { TandemError } from "../errors.js";

/** A way to carry a session. */
export type Transport = "webtransport" | "websocket";

/** @internal What a socket tells of. Nothing follows `ended`. */
export interface SocketEvents {
  message(bytes: Uint8Array): void;
  datagram(bytes: Uint8Array): void;
  ended(why: TandemError): void;
}

/** @internal */
export interface Socket {
  send(message: Uint8Array<ArrayBuffer>): void;
  sendDatagram?(datagram: Uint8Array<ArrayBuffer>): void;
  close(): void;
}

/** @internal All that the client has of the world, so that a test can stand in for it. */
export interface Network {
  /** Best first. */
  transports: Transport[];
  now(): number;
  /** Returns a function that cancels the call. */
  after(ms: number, call: () => void): () => void;
  hidden(): boolean;
  /** Has `call` called when the page goes away, until that is cancelled. */
  onUnload(call: () => void): () => void;
  open(transport: Transport, place: Place, events: SocketEvents): Socket;
}

/** @internal A server. */
export interface Place {
  address: string;
  /** With http or https, and no slash at the end. */
  base: string;
  /** The address was host:port, so WebTransport is there too. */
  bare: boolean;
  /** Nobody on the way can read what is sent. */
  guarded: boolean;
}
