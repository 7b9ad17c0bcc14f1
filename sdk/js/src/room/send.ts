import type { MessageOptions } from "../declarations.js";
import { asError, fail } from "../errors.js";
import { encode } from "../wire/encode.js";
import { Frame, OpKind } from "../wire/frames.js";
import { sizeOf } from "../wire/value.js";
import { frame, write, type Writer } from "../wire/writer.js";
import { Holder } from "./holder.js";
import type { RoomObject } from "./object.js";
import { Peer } from "./peer.js";
import type { Replica } from "./replica.js";
import { optional } from "./updates.js";

/**
 * Who gets a message. A reliable one to "host" takes effect once, whoever is host by then: all that its handler asks
 * for before its first `await` is one update, and its reads see the host's unconfirmed writes. If that update is refused
 * or the host is lost first, a handler runs again; so keep effects in the room, and not in variables.
 */
export type Target = "others" | "all" | "host" | "owner" | Peer | readonly Peer[] | { zone: string };

export interface SendOptions {
  /** "others" if it is left out. Undefined, as from a search that found no peer, fails with `bad_request`. */
  to?: Target;
  /** The object that the message is about, which makes it an RPC. */
  about?: RoomObject;
}

const audiences = ["others", "all", "host", "owner"];
const enum Audience { Peers = 4, Zone }

/** @internal */
export function send(replica: Replica, message: MessageOptions<unknown> & { key: string }, value: unknown, options: SendOptions): Promise<void> {
  const { about } = options;
  // A secret for a peer that was not found must not go to everybody else.
  const to = "to" in options ? options.to : "others";
  const { key, perRound, unreliable } = message;
  const { limits } = replica.session;

  function fields(w: Writer): Writer {
    const peers = to instanceof Peer || to instanceof Holder || Array.isArray(to) ? [to as Peer].flat() : undefined;
    const zone = (to as { zone?: string } | undefined)?.zone;
    const audience = peers ? Audience.Peers : zone !== undefined ? Audience.Zone : audiences.indexOf(to as string);
    const encoded = encode(value);
    if (audience < 0 || (to === "owner" && !about)) fail("bad_request", `message "${key}" has no such target: "to" is "others", "all", "host", a peer, peers, { zone }, or "owner" with "about"`);
    // The server drops an unreliable one without a word.
    if (unreliable) {
      if (!/^\P{Cc}+$/u.test(key)) fail("bad_request", "a message's name cannot be empty or hold control characters");
      limits.check("name_length", "the message's name", [...key].length);
      limits.check("unreliable_bytes", `message "${key}"`, sizeOf(encoded));
    }
    return w.flags(perRound).uint(audience).list(peers ?? [], (peer) => w.uint(replica.idOf(peer)))
      .text(zone).uint(about?.checkedId() ?? 0).text(key).bytes(encoded).moment(about?.moment() ?? 0);
  }

  if (!unreliable) return replica.updates.request(OpKind.Send, fields);
  return reporting(replica, async () => {
    replica.checkPresent();
    replica.session.cast(frame(Frame.Cast, fields(write().uint(replica.streams.outbox.visit, replica.round))));
  });
}

/** @internal For a request that is no update, but whose failure is a `refused` event all the same. */
export const reporting = <T>(replica: Replica, ask: () => Promise<T>): Promise<T> =>
  optional(ask().catch((thrown) => {
    replica.report("refused", { error: asError(thrown) });
    throw thrown;
  }));
