import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "../dist/tandem.min.js";
import { Bypass } from "../dist/link/bypass.js";
import { Reader } from "../dist/wire/reader.js";
import { frame, Stage, types, write } from "./stage.js";

const unknownType = 63;

test("an address never gets less security than it asks for", async () => {
  for (const [address, token] of [["game.example:7777"], ["ws://game.example#KEY"], ["wss://game.example#KEY"], ["ws://game.example", "jwt"], ["nonsense"], ["ftp://localhost"]]) {
    const network = new Stage();
    const failure = assert.rejects(connect(address, { network, token }).join("Dogs"), { code: token ? "unauthorized" : "bad_request" }, address);
    await network.run(5);
    await failure;
    assert.deepEqual(network.ends, []);
  }
});

test("a redirect is followed in plain only by a client that accepted plain", async () => {
  for (const [address, last, code] of [["ws://game.example", "node.example:7777#KEY", undefined], ["https://game.example", "https://game.example", "unreachable"]]) {
    const stage = new Stage();
    const { client } = await stage.enter(address);
    stage.end.say(frame(types.redirect, write().uint(0).text("node.example:7777#KEY").uint(0).bytes()));
    await stage.run(10);
    assert.deepEqual([stage.end.address, client.error?.code], [last, code]);
  }
});

/** Breaks the link, and gives the addresses that are dialled, in order, while each refuses. */
async function dialled(stage) {
  const addresses = new Set();
  while (true) {
    const count = stage.ends.length;
    stage.end.breaks();
    while (stage.ends.length === count) await stage.run(100);
    if (addresses.has(stage.end.address)) return [...addresses];
    addresses.add(stage.end.address);
  }
}

async function welcomed(stage, ...welcome) {
  await stage.run();
  stage.end.open();
  stage.end.welcome(...welcome);
}

test("three nodes of earlier Welcomes are standbys, until the region changes", async () => {
  const network = new Stage();
  const [entry, a, b, c, d, e] = [..."0abcde"].map((name) => `https://${name}.example`);
  connect(entry, { network });
  await welcomed(network, [a, b, c, d, e]);
  await dialled(network);
  await welcomed(network, [b]);
  assert.deepEqual(await dialled(network), [entry, b, a, c, d]);
  await welcomed(network, [e], "us");
  assert.deepEqual(await dialled(network), [entry, e]);
});

test("a client asks to hear of nodes as they come, and does not count that frame", async () => {
  const network = new Stage();
  const [entry, a, b] = [..."0ab"].map((name) => `https://${name}.example`);
  connect(entry, { network });
  await welcomed(network, [a]);
  network.end.say(frame(types.nodes, write().uint(1).text(b)), frame(unknownType, write()));
  assert.deepEqual(await dialled(network), [entry, b, a]);
  network.end.open();
  const [hello] = network.end.sent(types.hello);
  const features = hello.uint();
  for (const skipped of ["text", "text", "text", "text", "text", "text", "time", "bytes", "uint", "flags"]) hello[skipped]();
  assert.deepEqual({ features, taken: hello.uint() }, { features: 1, taken: 1 });
});

test("a login token goes to no node that is not verified, as a standby or by a redirect", async () => {
  const network = new Stage();
  const unverified = ["ws://node.example", "node.example:7777", "node.example:7777#KEY"];
  const client = connect("https://game.example", { network, token: "jwt" });
  await welcomed(network, unverified);
  assert.deepEqual(await dialled(network), ["https://game.example"]);
  network.end.open();
  network.end.say(frame(types.redirect, write().uint(0).text(unverified[0]).uint(0).bytes()));
  await network.run(10);
  assert.deepEqual([network.end.address, client.error.code], ["https://game.example", "unreachable"]);
  assert.match(client.error.message, /only with TLS/);
});

test("when WebTransport hangs, WebSocket is tried after a second", async () => {
  const network = new Stage(["webtransport", "websocket"]);
  const client = connect("localhost:7777", { network });
  await network.run(999);
  assert.equal(network.ends.length, 1);
  await network.run(2);
  network.end.open();
  network.end.welcome();
  assert.deepEqual([client.connected, client.stats.transport, network.ends[0].closed], [true, "websocket", true]);
});

test("a request outlives its link, and the session ends with the grace", async () => {
  const stage = new Stage();
  const { client, room } = await stage.enter();
  const failure = assert.rejects(room.set("level", 3), { code: "outcome_unknown" });
  stage.end.breaks();
  await stage.run(1100);
  assert.ok(client.reconnecting);
  stage.end.open();
  assert.deepEqual(stage.end.frames.map(([type]) => type), [types.hello, types.join, types.update]);
  const tenure = Buffer.from(write().uint(2 ** 60).done());
  assert.ok(Buffer.from(stage.end.frames[0][1]).includes(tenure));
  stage.end.breaks();
  await stage.run(13000);
  await failure;
  assert.equal(room.error.code, "unreachable");
});

for (const game of ["polls", "does not poll"]) {
  test(`in a hidden tab, a game that ${game} stays connected and gives up the host's role`, async () => {
    const stage = new Stage();
    const { client } = await stage.enter();
    await stage.run(100);
    if (game === "polls") client.poll();
    stage.hiddenTab = true;
    const stalled = [];
    for (let second = 0; second < 20; second++) {
      await stage.run(1001);
      stage.end.ack();
      stalled.push(stage.end.stalled);
    }
    assert.deepEqual([stalled.indexOf(true), stalled.at(-1), stage.ends.length], [2, true, 1]);
    stage.hiddenTab = false;
    if (game === "polls") client.poll();
    await stage.run(1000);
    assert.equal(stage.end.stalled, false);
  });
}

test("datagrams tell of exactly those that were lost, the last one too", () => {
  const counters = { roundTrip: 10, loss: 0 };
  const lost = [];
  let dropping = false;
  const far = new Bypass(counters, (bytes) => near.receive(0, new Reader(bytes)));
  const near = new Bypass(counters, (bytes) => dropping || far.receive(0, new Reader(bytes)));
  for (let n = 1; n <= 100; n++) {
    dropping = [3, 4, 40, 100].includes(n);
    near.send(0, Uint8Array.of(n), () => lost.push(n));
    if (n % 10 === 0) far.flush(0);
  }
  dropping = false;
  near.flush(500);
  far.flush(500);
  assert.deepEqual(lost, [3, 4, 40, 100]);
});
