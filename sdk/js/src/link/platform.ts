import type { Network } from "./network.js";
import { openWebSocket } from "./websocket.js";
import { openWebTransport } from "./webtransport.js";

/** The real sockets and clock of a page, a worker or Node. */
export const platform = (): Network => ({
  transports: "WebTransport" in globalThis ? ["webtransport", "websocket"] : ["websocket"],
  now: () => performance.now(),
  after(ms, call) {
    const timer = setTimeout(call, Math.ceil(ms));
    return () => clearTimeout(timer);
  },
  hidden: () => !!globalThis.document?.hidden,
  onUnload(call) {
    const abort = new AbortController();
    globalThis.addEventListener?.("pagehide", (event) => event.persisted || call(), { signal: abort.signal });
    return () => abort.abort();
  },
  open: (transport, place, events) => (transport === "websocket" ? openWebSocket : openWebTransport)(place, events),
});
