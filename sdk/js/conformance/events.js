export const print = (line) => process.stdout.write(`${JSON.stringify(line)}\n`);

export const failure = (error) => ({ error: error.code, detail: error.message, limit: error.limit });

export const plain = (value) => value?.decode() ?? null;

export const props = (values) => Object.fromEntries([...values].map(([key, value]) => [key, value.decode()]));

export const describeSettings = ({ maxPlayers, hidden, closed, hasPassword }) => ({ max: maxPlayers, hidden, closed, has_password: hasPassword });

export const describeObject = (object) => ({
  kind: object.kind,
  owner: object.owner?.id ?? null,
  props: props(object.properties()),
  key: object.key || undefined,
  zone: object.zone || undefined,
  locked: object.locked || undefined,
});

/** Prints a room's events. What was there before the join is for `state` to show. */
export function follow(room, trackers) {
  const on = (type, event, describe) =>
    room.on(type, (e) => {
      if (!room.catchingUp) for (const fields of [describe(e) || []].flat()) print({ event, ...fields });
    });
  const eachPlayer = ({ peer }) => peer.players.map(({ id }) => ({ player: id }));
  const claim = ({ key, player }) => ({ key, player: player.id });
  on("playerJoined", "joined", ({ player }) => ({ player: player.id, peer: player.peer.id, name: player.name }));
  on("playerLeft", "left", ({ player }) => ({ player: player.id }));
  on("peerAway", "away", eachPlayer);
  on("peerBack", "back", eachPlayer);
  on("hostChanged", "host", ({ host }) => ({ peer: host?.id ?? null }));
  on("propertyChanged", "set", ({ key, value, player, object, by }) => by && { key, value: plain(value), player: player?.id, object: object?.id, deleted: !value || undefined });
  on("claimed", "claimed", claim);
  on("released", "released", claim);
  on("received", "message", ({ name, value, from, object }) => ({ name, value: plain(value), from: from.id, object: object?.id }));
  on("spawned", "spawned", ({ object }) => ({ object: object.id, ...describeObject(object) }));
  on("ownerChanged", "owner", ({ object, owner }) => ({ object: object.id, peer: owner?.id ?? null }));
  on("lockChanged", "locked", ({ object }) => ({ object: object.id, locked: object.locked }));
  on("despawned", "despawned", ({ object }) => ({ object: object.id }));
  on("streamed", "stream", ({ object }) => !trackers.has(object.kind) && { object: object.id, value: plain(object.stream) });
  on("zoneChanged", "zone", ({ object }) => ({ object: object.id, zone: object.zone }));
  on("sightChanged", "sight", ({ object }) => ({ object: object.id, in_sight: object.inSight, stream: plain(object.stream) }));
  on("roundStarted", "round", ({ round }) => ({ round }));
  on("settingsChanged", "settings", () => describeSettings(room.settings));
  on("reset", "reset", ({ crashed }) => ({ crashed: crashed || undefined }));
  on("closed", "closed", ({ error }) => error && failure(error));
}
