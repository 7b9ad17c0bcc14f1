import { leaderboard, roomProperty } from "tandem-client/tandem.min.js";
import { print, props } from "./events.js";

const filterOf = (filter = {}) =>
  Object.fromEntries(Object.entries(filter).map(([key, test]) => [key, test?.min === undefined ? { equal: test } : test]));

const roomOptions = (r) => ({
  players: r.players,
  spectator: r.spectator,
  headless: r.headless,
  hostLoss: { wait: "waitForHost", close: "closeRoom" }[r.host_loss],
  password: r.password,
  filter: filterOf(r.filter),
  maxPlayers: r.max,
  load: r.load,
  hidden: r.hidden,
  anyoneWrites: r.anyone_writes,
  grace: r.grace_ms,
  with: Object.entries(r.props ?? {}).map(([key, value]) => [roomProperty(key, { listed: r.listed?.includes(key) }), value]),
});

const listOptions = (r) => ({ filter: filterOf(r.filter), joinable: r.joinable });

const describePage = ({ rooms }) => ({
  rooms: rooms.map((l) => ({ room: l.name, code: l.code, players: l.players, max: l.maxPlayers, closed: l.closed, has_password: l.hasPassword, props: props(l.properties) })),
});

const describeScore = ({ name, value, rank, mine, hasGhost }) => ({ name, value, rank, mine, has_ghost: hasGhost });

const boardOf = (r) => leaderboard(r.board, r.lower_wins ? "lowerWins" : "higherWins");

/** The ops that need no room. */
export function clientOps(client, entered) {
  const watches = [];

  async function enter(joining) {
    client.unpause();
    const room = await joining;
    entered(room);
    return { room: room.name, created: room.created, peer: room.self.id, players: room.self.players.map(({ id }) => id), code: room.code };
  }

  return {
    join: (r) => enter(client[r.create || r.load ? "joinOrCreate" : "join"](r.room, roomOptions(r))),
    create: (r) => enter(client.create(r.room, roomOptions(r))),
    quick: (r) => enter(client.quickJoin(roomOptions(r))),
    list: async (r) => describePage(await client.list(listOptions(r))),
    watch: (r) =>
      new Promise((resolve, reject) => {
        const watch = watches.length + 1;
        let pages = 0;
        const show = (page) => (pages++ ? print({ event: "rooms", watch, ...describePage(page) }) : resolve({ watch, ...describePage(page) }));
        watches.push(client.watchList(listOptions(r), show, reject));
      }),
    unwatch: (r) => watches[r.watch - 1](),
    saves: async () => ({ saves: await client.saves() }),
    unsave: (r) => client.deleteSave(r.slot),
    async score(r) {
      const { improved, best, total } = await boardOf(r).submit(client, r.value, r.ghost && Buffer.from(r.ghost, "base64"));
      return { improved, best: best.value, rank: best.rank, total };
    },
    async top(r) {
      const { scores, total, rank } = await boardOf(r).top(client, 0, r.limit);
      return { scores: scores.map(describeScore), total, rank: rank || undefined };
    },
    async ghost(r) {
      const { scores: [score] } = await boardOf(r).top(client, (r.rank ?? 1) - 1, 1);
      return { score: describeScore(score), ghost: Buffer.from(await boardOf(r).ghost(client, score)).toString("base64") };
    },
    drop() {
      client.flush();
      client.reconnect();
    },
    pause: () => client.pause(),
    unpause: () => client.unpause(),
    connection: () => ({ transport: client.stats.transport ?? "", region: client.region, reconnecting: client.reconnecting, account: client.account }),
    regions: async () => ({
      regions: (await client.regions()).map(({ name, address, ping, error }) => ({ name, address, ...(error ? { error: error.code } : { ping_ms: ping }) })),
    }),
  };
}
