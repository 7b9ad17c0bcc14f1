import { asError, fail } from "../errors.js";
import { malformed, Reader } from "../wire/reader.js";
import { nothing, write } from "../wire/writer.js";
import { Message } from "./link.js";
import type { Place, Socket, SocketEvents } from "./network.js";

const offerVersion = 1;
const closingTime = 1000;
/** Chromium keeps one datagram each way by default, and so drops those that come during a frame. */
const keptDatagrams = 256;
/** When the browser drops a datagram that it has not sent. */
const staleDatagram = 250;

type Outlet = WritableStreamDefaultWriter<Uint8Array>;

const ignore = (): void => undefined;

async function fetchOffer(place: Place, signal: AbortSignal): Promise<[string, WebTransportOptions]> {
  const response = await fetch(`${place.base}/webtransport`, { signal, cache: "no-store", redirect: "error" });
  const r = new Reader(new Uint8Array(await response.arrayBuffer()));
  if (r.byte() !== Message.Open || r.byte() !== Message.Offer || r.byte() !== offerVersion) malformed();
  const own = new URL(place.base);
  const [host, port] = [r.text(), r.uint()];
  const serverCertificateHashes = r.list(() => ({ algorithm: "sha-256", value: r.take(32).slice() }));
  if (!serverCertificateHashes.length) fail("unreachable", "the server has none");
  const name = place.bare || !host ? own.hostname : host.includes(":") ? `[${host}]` : host;
  return [`https://${name === "localhost" ? "127.0.0.1" : name}:${place.bare ? own.port || 80 : port}/tandem.v1`, { serverCertificateHashes }];
}

async function drain(stream: ReadableStream<Uint8Array>, take: (bytes: Uint8Array) => void): Promise<void> {
  for (const reader = stream.getReader(); ; ) {
    const { value } = await reader.read();
    if (!value) fail("unreachable", "it has ended");
    take(value);
  }
}

/** `ready` can hang for good, so the dial that opens this gives up on it by its own clock. */
export function openWebTransport(place: Place, events: SocketEvents): Socket {
  const abort = new AbortController();
  let session: WebTransport | undefined;
  let stream: Outlet | undefined;
  let datagrams: Outlet | undefined;
  const send = (message: Uint8Array): void =>
    void stream?.write(write().raw([message.length >> 8, message.length]).raw(message).done()).catch(ignore);

  async function run(): Promise<void> {
    const offer = await fetchOffer(place, abort.signal);
    abort.signal.throwIfAborted();
    session = new WebTransport(...offer);
    session.closed.catch(ignore);
    await session.ready;
    const both = await session.createBidirectionalStream();
    // The quotes keep the build from shortening the name.
    const lane: WebTransportDatagramDuplexStream & { "createWritable"?(): WritableStream } = session.datagrams;
    for (const way of ["incoming", "outgoing"]) {
      const newerName = `${way}MaxBufferedDatagrams`;
      Reflect.set(lane, newerName in lane ? newerName : `${way}HighWaterMark`, keptDatagrams);
    }
    lane.outgoingMaxAge = staleDatagram;
    stream = both.writable.getWriter();
    // Safari has only the first, and the others only the second.
    datagrams = (lane.createWritable?.() ?? lane.writable).getWriter();
    send(Uint8Array.of(Message.Open));
    drain(lane.readable, (bytes) => events.datagram(bytes)).catch(ignore);
    let rest = nothing;
    await drain(both.readable, (bytes) => {
      rest = write().raw(rest).raw(bytes).done();
      for (let end; (end = 2 + ((rest[0]! << 8) | rest[1]!)) <= rest.length; rest = rest.subarray(end)) events.message(rest.subarray(2, end));
    });
  }

  // Whatever the cause, WebSocket may still work, and will tell of a refusal.
  run().catch((thrown) => events.ended(asError(`no WebTransport to ${place.address}: ${asError(thrown).message}`, "unreachable")));
  return {
    send,
    sendDatagram: (datagram) => void datagrams?.write(datagram).catch(ignore),
    close() {
      abort.abort();
      stream?.close().catch(ignore);
      setTimeout(() => session?.close(), stream ? closingTime : 0);
    },
  };
}
