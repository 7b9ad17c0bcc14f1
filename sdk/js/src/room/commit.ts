import { max } from "../numbers.js";
import { Change } from "../wire/frames.js";
import { malformed, type Reader } from "../wire/reader.js";
import { Value } from "../wire/value.js";
import type { RoomEvents } from "./events.js";
import { readField, readFields, readSample, readSent, readSight } from "./fields.js";
import { RoomObject } from "./object.js";
import { type Peer, Player } from "./peer.js";
import type { Replica } from "./replica.js";
import { readClaim, readSettings, readTraits, seat } from "./snapshot.js";
import { put, type Undo } from "./suppose.js";

type Tell = <K extends keyof RoomEvents>(type: K, event: RoomEvents[K], moment?: number) => void;

/** Applies all of a Commit's changes before any handler runs, so that none sees half an update. */
export function commit(replica: Replica, r: Reader): void {
  if (r.uint() === replica.self) {
    for (const request of replica.requests.open.values()) {
      if (!request.ops) continue;
      request.ops = undefined;
      break;
    }
  }
  const events: (() => void)[] = [];
  r.list(() => apply(replica, r.uint(), r.nested(), events));
  for (const event of events) event();
}

/** Removes all that is per round, apart from objects, which have changes of their own. */
export function clearRound(replica: Replica, undo?: Undo, tell?: Tell): void {
  for (const holder of [replica.room, ...replica.players.values(), ...replica.objects.values()]) {
    for (const [key, { perRound }] of holder.fields) {
      if (!perRound) continue;
      put(undo, holder.fields, key);
      tell?.("propertyChanged", { key, ...whose(holder), by: replica.room.host });
    }
  }
  for (const table of [replica.claims, replica.placements]) {
    for (const [key, { id, perRound }] of table) {
      if (perRound && put(undo, table, key) && table === replica.claims) tell?.("released", { key, player: replica.player(id) });
    }
  }
}

const whose = (holder: unknown): { player?: Player; object?: RoomObject } =>
  holder instanceof Player ? { player: holder } : holder instanceof RoomObject ? { object: holder } : {};

function apply(replica: Replica, kind: Change, r: Reader, events: (() => void)[]): void {
  const { peers, players, objects, claims, streams, room } = replica;
  const tell: Tell = (type, event, moment) => events.push(() => replica.emit(type, event, moment));
  const find = <T>(table: Map<number, T>, id = r.uint()): T => table.get(id) ?? malformed();
  const issued = (): number => {
    const id = r.uint();
    replica.lastId = max(replica.lastId, id);
    return id;
  };
  const addPlayer = (peer: Peer): void => tell("playerJoined", { player: seat(peer, replica.player(issued()), r.text()) });
  const removePlayer = (player: Player): void => {
    player.exists = !players.delete(player.id);
    tell("playerLeft", { player });
  };
  const changingSight = (among: RoomObject[], change: () => void): void => {
    const before = among.map((object) => object.inSight);
    change();
    among.forEach((object, i) => object.inSight !== before[i] && tell("sightChanged", { object }));
  };

  switch (kind) {
    case Change.Joined: {
      const [headless, peer] = [r.flags()(0), replica.peer(issued())];
      peers.set(peer.id, Object.assign(peer, { exists: true, headless, name: r.text() }));
      tell("peerJoined", { peer });
      r.list(() => addPlayer(peer));
      peer.account = r.text();
      break;
    }
    case Change.Left: {
      const [kicked, peer] = [r.flags()(0), find(peers)];
      peer.exists = !peers.delete(peer.id);
      peer.players.forEach(removePlayer);
      return tell("peerLeft", { peer, kicked, reason: r.text() });
    }
    case Change.Appointed:
      [replica.host, replica.term] = [r.uint(), r.uint()];
      replica.errands.drop();
      return tell("hostChanged", { host: room.host });
    case Change.Written: {
      const [by, player, object, field] = [peers.get(r.uint()), r.uint(), r.uint(), readField(r)];
      const holder = player ? find(players, player) : object ? find(objects, object) : room;
      const value = field.value.length ? new Value(field.value) : undefined;
      put(undefined, holder.fields, field.key, value && field);
      return tell("propertyChanged", { key: field.key, value, ...whose(holder), by }, r.moment());
    }
    case Change.Spawned: {
      const object = replica.object(issued());
      object.ownerId = r.uint();
      readTraits(object, r);
      objects.set(object.id, object);
      if (object.key) replica.placements.set(object.key, object);
      tell("spawned", { object });
      for (const [key, { value }] of (object.fields = readFields(r))) tell("propertyChanged", { key, value: new Value(value), object });
      if (streams.restart(object, readSample(r, replica.time))) tell("streamed", { object });
      break;
    }
    case Change.Despawned: {
      const object = find(objects);
      object.exists = !objects.delete(object.id);
      streams.forget(object);
      return tell("despawned", { object }, r.moment());
    }
    case Change.Owned: {
      const object = Object.assign(find(objects), { ownerId: r.uint(), generation: r.uint() });
      tell("ownerChanged", { object, owner: object.owner });
      if (streams.restart(object, readSample(r, replica.time))) tell("streamed", { object });
      break;
    }
    case Change.Locked: {
      const locked = r.flags()(0);
      return tell("lockChanged", { object: Object.assign(find(objects), { locked }) });
    }
    case Change.Claimed: {
      const [key, claim] = [r.text(), readClaim(r)];
      claims.set(key, claim);
      return tell("claimed", { key, player: replica.player(claim.id) });
    }
    case Change.Released: {
      const key = r.text();
      tell("released", { key, player: room.claimant(key) ?? malformed() });
      claims.delete(key);
      break;
    }
    case Change.Sent: {
      const sent = readSent(r);
      if (!sent) break;
      // The same update may go on to remove them.
      const [from, about] = [peers.get(sent.from), objects.get(sent.object)];
      events.push(() => (sent.errand ? room.isHost && replica.errands.add(sent) : replica.receive(sent, from, about)));
      break;
    }
    case Change.RoundStarted:
      replica.errands.drop((errand) => errand.perRound);
      clearRound(replica, undefined, tell);
      return tell("roundStarted", { round: (replica.round = r.uint()) });
    case Change.Configured:
      readSettings(replica, r.nested());
      return tell("settingsChanged", {});
    case Change.Presence: {
      const away = r.flags()(0);
      return tell(away ? "peerAway" : "peerBack", { peer: Object.assign(find(peers), { away }) });
    }
    case Change.Watched: {
      const peer = find(peers);
      return changingSight(peer === room.self ? room.objects : [], () => (peer.zones = readSight(r)));
    }
    case Change.Moved: {
      const object = find(objects);
      tell("zoneChanged", { object });
      return changingSight([object], () => (object.zone = r.text()));
    }
    case Change.Sighted: {
      const object = find(objects);
      if (!object.mine && streams.refresh(object, readSample(r, replica.time))) tell("streamed", { object });
      break;
    }
    case Change.Seated:
      return addPlayer(find(peers));
    case Change.Unseated: {
      const player = find(players);
      player.peer.players = player.peer.players.filter((other) => other !== player);
      removePlayer(player);
    }
  }
}
