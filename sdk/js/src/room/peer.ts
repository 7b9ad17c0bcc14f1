import { fail } from "../errors.js";
import { OpKind } from "../wire/frames.js";
import type { Writer } from "../wire/writer.js";
import { Holder } from "./holder.js";
import type { Replica } from "./replica.js";
import { put } from "./suppose.js";

/** One client in a room. There is one such object for as long as the peer stays, so it can be compared and be a key. */
export class Peer {
  /** False once it has left. The rest stays readable. */
  exists = false;
  name = "";
  /** The id by which the server knows who plays on the peer. It is no secret. */
  account = "";
  /** Its connection is lost, and its seat is being held. */
  away = false;
  /** It is a dedicated host. */
  headless = false;
  /** A spectator has none. */
  players: readonly Player[] = [];
  /** @internal */
  zones?: string[];

  /** @internal */
  constructor(
    /** @internal */
    readonly replica: Replica,
    readonly id: number,
  ) {}

  /** Whether the peer gets the streams of a zone. */
  watches(zone: string): boolean {
    return !zone || (this.zones?.includes(zone) ?? true);
  }
}

export interface ClaimOptions {
  /** The claim ends when its player leaves. Otherwise it lasts until it is released. */
  held?: boolean;
  perRound?: boolean;
}

/** One seat in a room. */
export class Player extends Holder {
  /** False once it has left. The rest stays readable. */
  exists = false;
  name = "";
  /** The client that the player plays on. */
  peer: Peer;

  /** @internal */
  constructor(replica: Replica, readonly id: number) {
    super();
    this.replica = replica;
    this.peer = replica.peer(0);
  }

  /** Whether the player plays on this peer. */
  get mine(): boolean {
    return this.peer.id === this.replica.self;
  }

  /** @internal */
  target(w: Writer): Writer {
    return w.uint(this.id || fail("not_found", "there is no such player; a spectator has none"), 0);
  }

  /** @internal */
  override writable(): boolean {
    return this.exists;
  }

  /** Claims a key: an orb, a square, a seat on a mount. Exactly one claim succeeds, and the rest get `taken`. */
  claim(key: string, { held, perRound }: ClaimOptions = {}): Promise<void> {
    const { updates, claims } = this.replica;
    return updates.request(
      OpKind.Stake,
      (w) => w.text(key).flags(held, perRound).uint(this.id || fail("not_found", "a spectator has no player to claim for")),
      (undo) => !claims.has(key) && put(undo, claims, key, { id: this.id, perRound }),
    );
  }

  /** Gives up the seat. For a peer's last player it fails with `conflict`: leave the room. */
  leave(): Promise<void> {
    return this.replica.updates.request(OpKind.RemovePlayer, (w) => w.uint(this.id));
  }
}
