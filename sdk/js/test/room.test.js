import assert from "node:assert/strict";
import { test } from "node:test";
import { field, fromListing, leaderboard, message, roomProperty, syncInputs, track, Value } from "../dist/tandem.min.js";
import * as modules from "../dist/index.js";
import { encode } from "../dist/wire/encode.js";
import { InputSender } from "../dist/input/sender.js";
import { Receiver } from "../dist/motion/receiver.js";
import { Sender } from "../dist/motion/sender.js";
import { mutate, seeded } from "./seeded.js";
import { answer, commit, despawned, errand, frame, owned, spawned, Stage, streamed, types, write, written } from "./stage.js";

async function enter() {
  const stage = new Stage();
  const { client, room } = await stage.enter();
  await stage.run(1);
  return { stage, server: stage.end, client, room };
}

test("handlers that are added after a join hear what was there", async () => {
  const stage = new Stage();
  const { room } = await stage.enter();
  const names = [];
  room.on("playerJoined", ({ player }) => names.push([player.name, room.catchingUp]));
  stage.end.say(commit(1, written("level", 3)));
  await stage.run(1);
  assert.deepEqual([names, room.get("level")], [[["Ada", true], ["Bo", true]], 3]);
});

test("a misspelt event is refused", async () => {
  const { client, room } = await enter();
  for (const [source, type] of [[room, "playerJoin"], [room, "toString"], [client, "playerJoined"]]) {
    assert.throws(() => source.on(type, assert.fail), { code: "bad_request", message: new RegExp(`no event "${type}"`) });
  }
});

test("once a game polls, the room changes only inside poll", async () => {
  const { stage, server, client, room } = await enter();
  client.poll();
  server.say(commit(1, written("level", 3)));
  await stage.run(100);
  assert.equal(room.get("level"), undefined);
  client.poll();
  assert.equal(room.get("level"), 3);
});

test("a value that fails its check, and a request that nobody awaits, are events", async () => {
  const { stage, server, room } = await enter();
  const heard = [];
  for (const type of ["badValue", "refused"]) room.on(type, ({ error }) => heard.push(error.code));
  room.onProperty(roomProperty("level", { check: Number.isInteger }), (level) => heard.push(level));
  room.set("level", 4);
  server.say(commit(3, written("level", "three"), written("level", 3)), answer(2, "not_host"));
  await stage.run();
  assert.deepEqual(heard, [3, "bad_value", "not_host"]);
});

test("a check that gives null or zero has failed", async () => {
  const { stage, server, room } = await enter();
  const heard = [];
  room.onProperty(roomProperty("at", { check: (at) => at && typeof at.x === "number" }), (at) => heard.push(at));
  server.say(commit(3, written("at", null), written("at", 0), written("at", { x: 1 })));
  await stage.run();
  assert.deepEqual(heard, [{ x: 1 }]);
});

test("a plain name reads a stream and adds to a counter", async () => {
  const { stage, server, room } = await enter();
  server.say(commit(3, spawned(5, 1)));
  room.object(5).setStream("dog", [3, 4]);
  assert.deepEqual([room.object(5).getStream("dog"), room.object(5).getStream("cat")], [[3, 4], undefined]);
  room.add("gold", 2);
  await stage.run();
  assert.ok(Buffer.from(server.sent(types.update)[0].take()).includes("gold"));
});

test("a slip that the compiler would have caught is named, and sends nothing", async () => {
  const { stage, server, client, room } = await enter();
  server.say(commit(3, spawned(5, 1)));
  const [, bo] = room.players;
  for (const request of [room.kick(bo), room.handOver(bo), room.object(5).give(bo), ...[bo, [bo], room.object(5)].map((to) => room.send("hi", 1, { to }))]) {
    await assert.rejects(request, { code: "bad_request", message: /player\.peer/ });
  }
  await stage.run();
  assert.deepEqual(server.sent(types.update), []);
  room.leave();
  await assert.rejects(client.create("Cats", { hostLoss: "wait" }), { code: "bad_request", message: /hostLoss "wait"/ });
});

test("an async update is refused, since only its start would be all or nothing", async () => {
  const { stage, server, room } = await enter();
  const updating = room.update(async () => [await room.set("a", 1), await room.set("b", 2)]);
  await stage.run();
  assert.deepEqual(server.sent(types.update), []);
  await assert.rejects(updating, { code: "bad_request", message: /async/ });
});

test("an update with a part that cannot be sent sends nothing", async () => {
  const { stage, server, room } = await enter();
  await assert.rejects(room.update(() => [room.set("a", 1), room.set("b", Symbol())]), { code: "bad_value" });
  await stage.run();
  assert.deepEqual(server.sent(types.update), []);
});

test("the host reads through its unconfirmed writes, and runs again what a refusal undid", async () => {
  const { stage, server, room } = await enter();
  const sums = [];
  room.onMessage(message("coin"), (coins) => {
    room.set("coins", (room.get("coins") ?? 0) + coins);
    sums.push(room.get("coins"));
  });
  server.say(commit(3, errand(1, 1), errand(2, 2)));
  assert.deepEqual([sums, room.get("coins")], [[1, 3], undefined]);
  assert.deepEqual([...server.frames.at(-1)[1].slice(-2)], [1, 2], "the second needs the first");
  server.say(commit(3, written("coins", 10)), answer(2, "conflict"), answer(3, "conflict"));
  await stage.run();
  assert.deepEqual(sums, [1, 3, 11, 13]);
});

test("a stream's value that overtakes its spawn waits for it", async () => {
  const { server, room } = await enter();
  const seen = [];
  room.onStream("dog", (value) => seen.push(value));
  server.events.message(streamed(5, 2, "new"));
  server.say(commit(3, spawned(5, 3)));
  server.events.message(streamed(5, 1, "old"));
  assert.deepEqual(seen, ["new"]);
});

test("streams leave once a beat, however often they are written", async () => {
  const { stage, server, room } = await enter();
  server.say(commit(1, spawned(5, 1)));
  for (let i = 0; i < 100; i++) {
    room.object(5).setStream("dog", `at ${i}`);
    await stage.run(5);
  }
  await stage.run(50);
  const values = server.datagrams.flatMap((bytes) => Buffer.from(bytes).toString("latin1").match(/at \d+$/) ?? []);
  assert.deepEqual([values.length, values.at(-1)], [10, "at 99"]);
});

test("a new owner of a synced body carries on from the last one's", async () => {
  const { stage, server, room } = await enter();
  const rules = ({ float, bool }) => ({ body: { x: float() }, input: { right: bool() }, step: (body, { right }) => (body.x += right / 60), pose: (position) => ({ position }) });
  const dogs = syncInputs(room, "dog", rules(field));
  server.say(commit(3, spawned(5, 3)));
  let packet;
  new InputSender(rules(modules.field), (bytes) => (packet = bytes)).set(0, { right: true });
  server.events.message(streamed(5, 1, packet));
  await stage.run(1000);
  const dog = room.object(5);
  const drawn = dogs.get(dog).position.x;
  assert.ok(drawn > 0.7 && drawn < 0.85, `${drawn}`);
  assert.throws(() => dogs.set(dog, {}), { code: "not_owner" });
  server.say(commit(1, owned(5, 1, encode(packet))));
  dogs.set(dog, {});
  assert.ok(Math.abs(dogs.body(dog).x - 1.02) < 0.02 && Math.abs(dogs.get(dog).position.x - drawn) < 0.02);
});

test("an object that is no longer set is told to have stopped", async () => {
  const { stage, server, room } = await enter();
  const dogs = track(room, "dog");
  server.say(commit(1, spawned(5, 1)));
  const dog = room.object(5);
  const speed = () => {
    const receiver = new Receiver(20, { predict: true });
    receiver.receive(0, 0, dog.stream.decode());
    return Math.round(receiver.at(0).velocity.x);
  };
  for (let i = 0; i < 10; i++) {
    dogs.set(dog, { position: { x: i / 10 } });
    await stage.run(20);
  }
  assert.equal(speed(), 5);
  await stage.run(300);
  assert.equal(speed(), 0);
});

test("a despawn that is shown in step waits for the drawn object", async () => {
  const { stage, server, room } = await enter();
  const dogs = track(room, "dog", { delay: 300 });
  let poofAt;
  room.on("despawned", ({ object }) => dogs.inStep(object, () => (poofAt = room.time)));
  await stage.run(500);
  server.say(commit(3, spawned(5, 3)));
  server.events.message(streamed(5, 1, new Sender(20).set(500, { position: { x: 1 } }), 500));
  server.say(commit(3, despawned(5, 500)));
  await stage.run(250);
  assert.deepEqual([[...dogs].length, poofAt], [1, undefined]);
  await stage.run(150);
  assert.ok(![...dogs].length && poofAt >= 800 && poofAt <= 860, `${poofAt}`);
});

test("a join that a crash has lost is made again", async () => {
  const { stage, server, client, room } = await enter();
  room.leave();
  const failure = assert.rejects(client.join("Cats"), { code: "room_not_found" });
  server.say(frame(types.removed, write().uint(3, 0).flags(true)));
  await stage.run();
  assert.deepEqual(server.sent(types.join).map((join) => join.uint()), [1, 3, 4]);
  server.say(answer(4, "room_not_found"));
  await failure;
});

test("a handler that closes the client is the last, and its requests still go out", async () => {
  const { stage, server, client, room } = await enter();
  const levels = [];
  room.onProperty("level", (level) => {
    levels.push(level);
    room.send("bye", 0);
    client.close();
  });
  server.say(commit(3, written("level", 1)), commit(3, written("level", 2)));
  await stage.run(100);
  assert.deepEqual([levels, server.sent(types.update).length, server.closed], [[1], 1, false]);
  server.ack();
  assert.ok(server.closed);
});

test("whatever a server sends, the client goes on or ends with protocol_error", async () => {
  const random = seeded(3);
  const samples = [commit(3, spawned(5, 3), written("level", [1]), errand(1, 1), owned(5, 1, encode(1))), answer(1, "taken")];
  const outcomes = new Set();
  for (let i = 0; i < 300; i++) {
    const stage = new Stage();
    try {
      const { client } = await stage.enter(undefined, i % 3 ? undefined : (bytes) => mutate(bytes, random));
      await stage.run(1);
      stage.end.say(mutate(samples[i % 2], random));
      stage.end.events.message(Uint8Array.of(1, ...mutate(streamed(5, 1, 1).subarray(1), random)));
      await stage.run(2);
      outcomes.add(client.error?.code);
    } catch (error) {
      assert.equal(error.name, "TandemError");
    }
  }
  assert.deepEqual(outcomes, new Set([undefined, "protocol_error"]));
});

test("a secret for a peer that was not found goes to nobody", async () => {
  const { room } = await enter();
  const to = room.peers.find((peer) => peer.name === "Nobody");
  await assert.rejects(room.send("hand", [1, 2], { to }), { code: "bad_request", message: /no such target/ });
});

test("a listed property reads as undefined unless it is there, is CBOR and passes its check", () => {
  const Level = roomProperty("level", { check: Number.isInteger });
  const read = (encoded) => fromListing(Level, { properties: new Map(encoded && [["level", new Value(encoded)]]) });
  assert.deepEqual([encode(3), encode("three"), Uint8Array.of(0x18), undefined].map(read), [3, undefined, undefined, undefined]);
});

test("a misspelled direction does not start another board", () => {
  assert.throws(() => leaderboard("laps", "lowest"), /"lowerWins", not "lowest"/);
});
