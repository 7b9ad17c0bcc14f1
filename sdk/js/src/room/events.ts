import type { TandemError } from "../errors.js";
import type { Value } from "../wire/value.js";
import type { RoomObject } from "./object.js";
import type { Peer, Player } from "./peer.js";

/**
 * What happens in a room. Handlers see the room as it was right after: for an update of several changes, after all of
 * them. A peer's first events tell it what is there already; see `catchingUp`.
 */
export interface RoomEvents {
  /** Comes before the `playerJoined` of the peer's players. */
  peerJoined: { peer: Peer };
  /** Comes after their `playerLeft`. */
  peerLeft: { peer: Peer; kicked: boolean; reason: string };
  /** The peer has fallen silent. `peerBack` or `peerLeft` follows. */
  peerAway: { peer: Peer };
  peerBack: { peer: Peer };
  playerJoined: { player: Player };
  playerLeft: { player: Player };
  /** The new host can act as host inside the handler. */
  hostChanged: { host?: Peer };
  /** It is the room's unless it names a player or an object. There is no value if it was deleted. */
  propertyChanged: { key: string; value?: Value; player?: Player; object?: RoomObject; by?: Peer };
  /** The object has its first properties already. Their events follow. */
  spawned: { object: RoomObject };
  despawned: { object: RoomObject };
  ownerChanged: { object: RoomObject; owner?: Peer };
  lockChanged: { object: RoomObject };
  zoneChanged: { object: RoomObject };
  /** The object has come into this peer's sight, or gone out of it. */
  sightChanged: { object: RoomObject };
  /** A new value of the object's stream, from another peer or with a spawn or a change of owner. */
  streamed: { object: RoomObject };
  claimed: { key: string; player: Player };
  released: { key: string; player: Player };
  /** A message. With `toHost`, the handlers run as one transaction. */
  received: { name: string; value: Value; from: Peer; object?: RoomObject; toHost: boolean };
  /** Follows the events for all that the last round's end cleared. */
  roundStarted: { round: number };
  settingsChanged: object;
  /** Events were lost, and the room has been replaced by its present state. Rebuild what you keep of it. */
  reset: { crashed: boolean };
  /** The last event. There is no error if this peer asked to leave. */
  closed: { error?: TandemError };
  /** A request to this room has failed, whether or not anybody awaits it. */
  refused: { error: TandemError };
  /** A value from another peer is not of its declared type. */
  badValue: { name: string; error: TandemError };
  /** @internal The end of a poll. */
  polled: undefined;
}
