// The vectors reach into the modules, so these hold the minified file, whose names are shortened, to the modules.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as modules from "../dist/index.js";
import * as minified from "../dist/tandem.min.js";
import { commit, spawned, Stage, streamed } from "./stage.js";

/** Moves Ada's dog, and plays its packets back as Bo's. It gives what was sent and drawn in each frame. */
async function play(build, follow, move) {
  const stage = Object.assign(new Stage(), { connect: build.connect });
  const { client, room } = await stage.enter();
  await stage.run(1);
  stage.end.say(commit(1, spawned(5, 1), spawned(6, 3)));
  const [dogs, mine, theirs] = [follow(build, room), room.object(5), room.object(6)];
  const frames = [];
  for (let frame = 1; frame <= 120; frame++) {
    client.poll();
    dogs.set(mine, move(build, frame));
    const packet = mine.stream?.decode();
    if (packet && frame % 3 === 0) stage.end.events.message(streamed(6, frame, packet, mine.streamTime));
    frames.push({ packet, mine: dogs.get(mine), theirs: dogs.get(theirs) });
    await stage.run(16);
  }
  assert.ok(frames.at(-1).theirs.position.x > 0.1, "Bo's dog has moved");
  return frames;
}

const trot = ({ fromAngle }, frame) => ({
  position: { x: 5 * Math.sin(frame / 50), y: 5 * Math.cos(frame / 50) },
  rotation: fromAngle(frame / 50),
  animation: { id: frame >> 5, time: frame * 16, speed: 1 },
  numbers: [frame],
  teleport: frame === 70,
});

const rules = ({ float, bool }) => ({
  body: { x: float() },
  input: { right: bool() },
  step: (body, { right }) => (body.x += right / 60),
  pose: (position) => ({ position }),
});

for (const [what, ...game] of [
  ["interpolated poses", ({ track }, room) => track(room, "dog"), trot],
  ["predicted poses", ({ track }, room) => track(room, "dog", { predict: true, tolerance: 0.01 }), trot],
  ["synced inputs", ({ syncInputs, field }, room) => syncInputs(room, "dog", rules(field)), (_, frame) => ({ right: frame % 40 < 25 })],
]) {
  test(`the minified file sends and draws ${what} as the modules do`, async () => {
    assert.deepEqual(await play(minified, ...game), await play(modules, ...game));
  });
}

test("what a game holds has no shortened name, which a field of the game's could overwrite", async () => {
  const { client, room } = await new Stage().enter();
  for (const held of [client, room, room.self, room.me, room.object(5), minified.track(room, "dog"), minified.syncInputs(room, "cat", rules(minified.field))]) {
    for (let layer = held; layer; layer = Object.getPrototypeOf(layer)) {
      assert.deepEqual(Object.getOwnPropertyNames(layer).filter((name) => name.length < 3 && !["id", "me", "on"].includes(name)), []);
    }
  }
});
