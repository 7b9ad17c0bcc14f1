import { fail } from "../errors.js";
import type { Place } from "./network.js";

/**
 * Reads an address. This client has no Noise, so it refuses one that promises more than TLS or loopback give.
 * `entry` is set for an address that a server gave: it must be as safe as the user's own, and its key does not count.
 */
export function locate(address: string, entry?: Place): Place {
  const bare = !/:\/\//.test(address);
  const spelled = bare ? `http://${address}` : address.replace(/^ws/i, "http");
  const url = URL.canParse(spelled) ? new URL(spelled) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || (bare && !/^[^/]+:\d+(#|$)/.test(address))) {
    return fail("bad_request", `"${address}" is no address; give https://host, ws://host:port or localhost:port`);
  }
  const loopback = /^(localhost|127(\.\d+){3}|\[::1])$/.test(url.hostname);
  const guarded = loopback || url.protocol === "https:";
  if (entry ? entry.guarded && !guarded : !loopback && (bare || url.hash)) {
    fail(entry ? "unreachable" : "bad_request", `this client encrypts only with TLS, so it cannot use ${address}; serve with --domain or a proxy and use https://, or use ws:// to accept no encryption`);
  }
  return { address, base: url.origin + url.pathname.replace(/(\/ws)?\/?$/, ""), bare, guarded };
}
