import { message, roomCounter, roomProperty, TandemError, track } from "tandem-client/tandem.min.js";
import { describeObject, describeSettings, plain, props } from "./events.js";

const describeState = (room) => ({
  round: room.round,
  settings: describeSettings(room.settings),
  peers: room.peers.map(({ id, name }) => ({ id, name })),
  state: {
    room: room.name,
    host: room.host?.id ?? null,
    props: props(room.properties()),
    claims: Object.fromEntries([...room.claims].map(([key, { id }]) => [key, id])),
    players: room.players.map((p) => ({ id: p.id, peer: p.peer.id, name: p.name, away: p.peer.away, props: props(p.properties()) })),
    objects: room.objects.map((object) => ({ id: object.id, ...describeObject(object), stream: plain(object.stream) })),
  },
});

export function roomOps(room, trackers) {
  const object = (r) => room.object(r.object);
  const holder = (r) => (r.player ? room.player(r.player) : r.object ? object(r) : room);

  function target({ to, zone }) {
    if (zone !== undefined) return { zone };
    return typeof to === "number" ? room.peer(to) : Array.isArray(to) ? to.map((id) => room.peer(id)) : (to ?? "others");
  }

  function trackerOf(r) {
    if (!trackers.has(object(r).kind)) throw new TandemError("not_found", "there is no such object of a kind that is tracked");
    return trackers.get(object(r).kind);
  }

  const ops = {
    leave: () => room.leave(),
    state: () => describeState(room),
    time: () => ({ time_ms: room.time }),
    seat: async (r) => ({ player: (await room.addPlayer(r.name)).id }),
    unseat: (r) => room.player(r.player).leave(),
    set(r) {
      const property = roomProperty(r.key, { perRound: r.per_round, listed: r.listed });
      return "expect" in r ? holder(r).compareAndSet(property, r.expect, r.value) : holder(r).set(property, r.value);
    },
    delete: (r) => holder(r).delete(r.key),
    add: async (r) => ({ value: await holder(r).add(roomCounter(r.key, r.min, r.max, { shared: r.shared }), r.amount) }),
    claim: (r) => room.me.claim(r.key, { held: r.hold, perRound: r.per_round }),
    release: (r) => room.release(r.key),
    // The update's own failure is the answer.
    update: (r) => room.update(() => void Promise.allSettled(r.ops.map((part) => ops[part.op](part)))),
    async spawn(r) {
      const { id } = await room.spawn(r.kind, { ...r, with: r.props, forHost: r.for_host, perRound: r.per_round });
      return { object: id || null };
    },
    take: (r) => object(r).take(),
    despawn: (r) => object(r).despawn(),
    give: (r) => (r.to === "host" ? object(r).giveToHost() : object(r).give(room.peer(r.to))),
    lock: (r) => object(r).setLocked(r.locked ?? true),
    stream: (r) => object(r).setStream(object(r).kind, r.value),
    move: (r) => object(r).setZone(r.zone),
    zones: (r) => (r.zones ? room.watchZones(...r.zones) : room.watchAllZones()),
    send: (r) => room.send(message(r.name, { unreliable: r.unreliable }), r.value, { to: target(r), about: r.object && object(r) }),
    round: () => room.nextRound().then(() => ({ round: room.round })),
    kick: (r) => room.kick(room.peer(r.peer), r.reason),
    hand_over: (r) => room.handOver(room.peer(r.peer)),
    configure: (r) =>
      room.update(() => {
        if ("max" in r) room.setMaxPlayers(r.max);
        if ("hidden" in r) room.setHidden(r.hidden);
        if ("closed" in r) room.setClosed(r.closed);
        if ("password" in r) room.setPassword(r.password);
      }),
    tally(r) {
      room.on("received", ({ toHost, name, value }) => toHost && name === r.name && room.set(r.key, (room.get(r.key) ?? 0) + value.decode()));
    },
    save: (r) => room.save(r.slot),
    track(r) {
      trackers.get(r.kind)?.close();
      trackers.set(r.kind, track(room, r.kind, { predict: r.predict, delay: r.delay_ms }));
    },
    pose(r) {
      const named = ([x, y, z, w]) => ({ x, y, z, w });
      trackerOf(r).set(object(r), { position: named(r.position), rotation: r.rotation && named(r.rotation), teleport: r.teleport });
      return { time_ms: trackerOf(r).time(object(r)) };
    },
    shown(r) {
      const pose = trackerOf(r).get(object(r));
      if (!pose) return { position: null };
      const { position: p, rotation: q } = pose;
      return { position: [p.x, p.y, p.z], rotation: [q.x, q.y, q.z, q.w], time_ms: trackerOf(r).time(object(r)) };
    },
  };
  return ops;
}
