import assert from "node:assert/strict";
import { test } from "node:test";
import { field, fromAngle, toAngle } from "../dist/index.js";
import { InputReceiver } from "../dist/input/receiver.js";
import { InputSender } from "../dist/input/sender.js";
import { Receiver } from "../dist/motion/receiver.js";
import { Sender } from "../dist/motion/sender.js";
import { mutate, seeded } from "./seeded.js";
import { bytes, hex, vectors } from "./vectors.js";

const named = ([x, y, z, w]) => ({ x, y, z, w });
const apart = (v, [x, y, z]) => Math.hypot(v.x - x, v.y - y, v.z - z);
const degrees = (q, [x, y, z, w]) => (Math.acos(Math.min(Math.abs(q.x * x + q.y * y + q.z * z + q.w * w) / Math.hypot(x, y, z, w), 1)) * 360) / Math.PI;

/** Requires a receiver to draw the frames that Go drew, and returns the widest gap. */
function replay(receiver, packets, frames, beforeFrame) {
  let [next, widest] = [0, 0];
  for (const [now, ...drawn] of frames) {
    beforeFrame?.(now / 1e6);
    for (; packets[next]?.[0] <= now; next++) receiver.receive(packets[next][0] / 1000, packets[next][1] / 1000, bytes(packets[next][2]));
    const pose = receiver.at(now / 1000);
    assert.equal(!!pose, drawn.length > 0, `at ${now}`);
    if (!pose) continue;
    widest = Math.max(widest, apart(pose.position, drawn));
    assert.ok(widest < 0.01 && degrees(pose.rotation, drawn.slice(3)) < 1, `at ${now}: ${JSON.stringify(pose)}, not ${drawn}`);
    assert.equal(+pose.teleport, drawn[7], `the teleport at ${now}`);
  }
  return widest;
}

function survives(samples, receiver) {
  const random = seeded(2);
  for (let i = 0; i < 1000; i++) {
    try {
      receiver.receive(i * 50, i * 50, mutate(bytes(samples[i % samples.length]), random));
    } catch (error) {
      assert.equal(error.code, "bad_value");
    }
    assert.ok(Object.values(receiver.at(i * 50 + 25)?.position ?? {}).every(Number.isFinite));
  }
}

test("poses are packed into the same bytes as Go's", () => {
  const { poses, malformed } = vectors("poses");
  for (const { name, precision, set, packet, shown } of poses) {
    const animation = { id: set.animation.id, speed: set.animation.speed, time: set.animation.time_ms };
    const pose = { position: named(set.position), velocity: named(set.velocity), rotation: named(set.rotation), animation, numbers: set.numbers, data: bytes(set.data) };
    assert.equal(hex(new Sender(20, { precision }).set(1000, pose)), packet, name);
    const receiver = new Receiver(20, { predict: true });
    receiver.receive(1000, 1000, bytes(packet));
    const got = receiver.at(1000);
    assert.ok(apart(got.position, shown.position) < 1e-3 && apart(got.velocity, shown.velocity) < 1e-3 && degrees(got.rotation, shown.rotation) < 0.1, name);
    assert.deepEqual([got.animation.id, got.animation.time, hex(got.data)], [shown.animation.id, shown.animation.time_ms, shown.data]);
  }
  for (const packet of malformed) assert.throws(() => new Receiver(20).receive(0, 0, bytes(packet)), { code: "bad_value" });
});

for (const { name, rate, top_speed: topSpeed, packets, views } of vectors("paths").paths) {
  test(`it draws what Go draws when ${name}`, (t) => {
    for (const { predict, delay_ms: delay, frames } of views) {
      let s;
      const carriers = () => ({ position: { x: 100 + 2 * s }, velocity: { x: 2 }, rotation: named([0, Math.sin(s / 8), 0, Math.cos(s / 8)]) });
      t.diagnostic(`within ${replay(new Receiver(rate, { predict, delay, topSpeed, carriers }), packets, frames, (now) => (s = now - 10)).toFixed(5)} m`);
    }
  });
}

test("a kart on a circle is predicted along its arc, and interpolated on it", () => {
  const kart = (ms) => [10 * Math.cos(ms / 1000), 10 * Math.sin(ms / 1000), 0];
  const [sender, ahead, behind] = [new Sender(20), new Receiver(20, { predict: true }), new Receiver(20)];
  const underWay = [];
  for (let frame = 0; frame < 300; frame++) {
    const now = (frame * 1000) / 60;
    const packet = sender.set(now, { position: named(kart(now)), rotation: fromAngle(now / 1000) });
    if (frame % 3 === 0) underWay.push([now + 100, now, packet]);
    if (underWay[0][0] <= now) for (const receiver of [ahead, behind]) receiver.receive(...underWay[0]);
    if (underWay[0][0] <= now) underWay.shift();
    const [predicted, interpolated] = [ahead.at(now), behind.at(now)];
    if (now < 1000) continue;
    assert.ok(apart(predicted.position, kart(now)) < 0.03 && apart(interpolated.position, kart(behind.time)) < 0.003, `frame ${frame}`);
    assert.ok(Math.abs(Math.sin(toAngle(predicted.rotation) - now / 1000)) < 0.02);
  }
});

test("an object at rest sends nothing, and a pose that is not finite is refused", () => {
  const sender = new Sender(20);
  assert.deepEqual([0, 16, 32].map((now) => !!sender.set(now, { position: { x: 1 } })), [true, false, false]);
  assert.throws(() => sender.set(48, { position: { x: NaN } }), { code: "bad_value", message: /position is NaN/ });
});

const rules = {
  body: { x: field.float(), y: field.float(), vx: field.float(), vy: field.float(), grounded: field.bool(), jumps: field.int() },
  input: { left: field.bool(), right: field.bool(), jump: field.bool() },
  tick: 20,
  delay: 150,
  step(body, { left, right, jump }) {
    body.vx = 5 * right - 5 * left;
    if (jump && body.grounded) Object.assign(body, { vy: 8, jumps: body.jumps + 1 });
    body.vy -= 0.5;
    body.x += body.vx * 0.02;
    body.y += body.vy * 0.02;
    body.grounded = body.y < 0.005;
    if (body.grounded) body.y = body.vy = 0;
  },
  pose: ({ x, y }) => ({ position: { x, y } }),
};

test("input sync sends the same bytes as Go's, and draws the same path", () => {
  const { sent, packets, frames, malformed } = vectors("inputs");
  let got;
  const sender = new InputSender(rules, (packet, written) => (got = [hex(packet), written * 1000]));
  for (const [now, left, right, jump, act, ...wanted] of sent) {
    got = ["", 0];
    if (act === "shove") sender.body.x += 1;
    if (act === "teleport") sender.teleport({ x: 50, y: 2 });
    sender.set(now / 1000, { left, right, jump });
    assert.deepEqual(got, wanted, `at ${now}`);
  }
  replay(new InputReceiver(rules), packets, frames);
  for (const packet of malformed) assert.throws(() => new InputReceiver(rules).receive(0, 0, bytes(packet)), { code: "bad_value" }, packet);
});

test("receivers survive any bytes", () => {
  survives(vectors("paths").paths.flatMap(({ packets }) => packets.map((row) => row[2])), new Receiver(20, { predict: true }));
  survives(vectors("inputs").packets.map((row) => row[2]), new InputReceiver(rules));
});
