import { floor } from "../numbers.js";
import { malformed, type Reader } from "../wire/reader.js";
import { readFields, readSample, readSight } from "./fields.js";
import type { Holder } from "./holder.js";
import type { RoomObject } from "./object.js";
import type { Peer, Player } from "./peer.js";
import type { Keyed, Replica } from "./replica.js";
import { Value } from "../wire/value.js";

const snapshotVersion = 1;

/** Returns whether the room has a beat. */
export function readSettings(replica: Replica, r: Reader): boolean {
  const flag = r.flags();
  replica.settings = { maxPlayers: r.uint(), hidden: flag(0), closed: flag(1), hasPassword: flag(2) };
  replica.streams.outbox.period = floor(1e6 / (r.uint() || malformed())) / 1000;
  replica.session.grace = r.time();
  return !flag(4);
}

export function readTraits(object: RoomObject, r: Reader): void {
  const flag = r.flags();
  Object.assign(object, { exists: true, keep: flag(0), locked: flag(1), perRound: flag(2), kind: r.text(), key: r.text(), zone: r.text() });
}

export const readClaim = (r: Reader): Keyed => ({ perRound: r.flags()(1), id: r.uint() });

export function seat(peer: Peer, player: Player, name: string): Player {
  peer.replica.players.set(player.id, Object.assign(player, { exists: true, name, peer }));
  peer.players = [...peer.players, player];
  return player;
}

/** Empties a table, and returns what it held. */
function vacate<T extends { exists: boolean }>(table: Map<number, T>): Map<number, T> {
  const old = new Map(table);
  for (const item of old.values()) item.exists = false;
  table.clear();
  return old;
}

/** Replaces the state. What is still there keeps its identity. Returns whether the room has a beat. */
export function readSnapshot(replica: Replica, r: Reader, crashed?: boolean): boolean {
  const { streams, time, epoch } = replica;
  const written = new Set([...replica.objects.values()].filter((object) => object.mine && object.stream));
  if (r.uint() !== snapshotVersion) malformed();
  const header = r.nested();
  Object.assign(replica, { name: header.text(), code: header.text() });
  const beats = readSettings(replica, header.nested());
  Object.assign(replica, { epoch: header.u64(), term: header.u64(), round: header.u64(), lastId: header.u64(), host: header.uint() });
  replica.room.fields = readFields(r);

  const [peers, players, objects] = [vacate(replica.peers), vacate(replica.players), vacate(replica.objects)];
  for (const p of r.list(() => r.nested())) {
    const [id, name, flag] = [p.uint(), p.text(), p.flags()];
    const peer = Object.assign(peers.get(id) ?? replica.peer(id), { exists: true, name, headless: flag(0), away: flag(1), zones: readSight(p), players: [] });
    p.list(() => {
      const playerId = p.uint();
      seat(peer, players.get(playerId) ?? replica.player(playerId), p.text()).fields = readFields(p);
    });
    peer.account = p.text();
    replica.peers.set(id, peer);
  }
  if (!replica.peers.has(replica.self)) malformed();

  for (const o of r.list(() => r.nested())) {
    const id = o.uint();
    const object = objects.get(id) ?? replica.object(id);
    const { generation, sample: shown } = object;
    Object.assign(object, { ownerId: o.uint(), generation: o.u64() });
    readTraits(object, o);
    object.sample = readSample(o, time);
    object.fields = readFields(o);
    replica.objects.set(id, object);
    const stillWritten = written.has(object) && object.mine;
    if (generation !== object.generation) streams.outbox.retire(id);
    else if (epoch === replica.epoch && (stillWritten || shown.sequence > object.sample.sequence)) object.sample = shown;
    streams.catchUp(object);
    // A checkpoint's values are older than their writer's own.
    if (crashed && stillWritten) streams.publish(object, shown.value, shown.written);
  }
  for (const object of objects.values()) if (!object.exists) streams.forget(object);

  replica.claims.clear();
  replica.placements.clear();
  r.list(() => replica.claims.set(r.text(), readClaim(r)));
  r.list(() => replica.placements.set(r.text(), { perRound: r.flags()(0), id: r.uint() }));
  return beats;
}

/** Tells a new peer what is in the room. */
export function catchUp(replica: Replica): void {
  const { room } = replica;
  const properties = (holder: Holder, whose?: { player?: Player; object?: RoomObject }): void => {
    for (const [key, { value }] of holder.fields) replica.emit("propertyChanged", { key, value: new Value(value), ...whose });
  };
  properties(room);
  for (const peer of room.peers) {
    replica.emit("peerJoined", { peer });
    for (const player of peer.players) {
      replica.emit("playerJoined", { player });
      properties(player, { player });
    }
  }
  for (const object of room.objects) {
    replica.emit("spawned", { object });
    properties(object, { object });
    if (object.stream) replica.emit("streamed", { object });
  }
  for (const [key, player] of room.claims) replica.emit("claimed", { key, player });
  for (const peer of room.peers) if (peer.away) replica.emit("peerAway", { peer });
  replica.catchingUp = false;
}

/** Returns the id of the last request that was decided, and whether the server crashed. */
export function reset(replica: Replica, r: Reader): [decided: number, crashed: boolean] {
  const [decided, snapshot, crashed] = [r.uint(), r.nested(), r.flags()(0)];
  const { term, round } = replica;
  readSnapshot(replica, snapshot, crashed);
  // The server gives its errands again, but has yet to decide the runs under way.
  replica.errands.drop((errand, open) => !open || errand.update! <= decided || term !== replica.term || (errand.perRound && round !== replica.round));
  replica.emit("reset", { crashed });
  return [decided, crashed];
}
