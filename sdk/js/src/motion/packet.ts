// The pose packet: docs/protocol-motion.md.

import { fail } from "../errors.js";
import { abs, ceil, max, min, round, sqrt } from "../numbers.js";
import { malformed } from "../wire/reader.js";
import { axesOf, BitReader, BitWriter, stepsOf, wholeOf } from "./bits.js";
import { stepOf } from "./options.js";
import type { Animation } from "./pose.js";
import { identity, quat } from "./rotation.js";
import { newUpdate, point, type Update } from "./update.js";
import { add, dot, parts, scale, sub, vec, type Vec3 } from "./vector.js";

const version = 1;
const millimetre = 12;
/** The units of velocity and acceleration, in steps of the precision. */
export const velocitySteps = 16;
const accelerationSteps = 256;
const rotationStep = 1 / 1440;
const spinStep = 1 / 64;
const speedStep = 1 / 256;
const numberStep = 0.001;
/** A trail's step is in 1/3600 s, which the usual frame rates divide. */
export const unitsInMs = 3.6;
const usualUnits = 60;

/** Where the trail's next point would be, going by those after it. */
function expectedPoint(u: Update): Vec3 {
  const [h, i] = [u.step / 1000, u.trail.length];
  return i ? add(sub(scale(point(u, i), 2), point(u, i - 1)), u.acceleration, h * h) : add(add(u.position, u.velocity, -h), u.acceleration, (h * h) / 2);
}

export function pack(u: Update, grain: number): Uint8Array {
  const w = new BitWriter();
  const precision = stepOf(grain);
  w.bits(version, 2);
  if (w.flag(grain !== millimetre)) w.bits(grain, 5);
  w.bits(u.cuts, 4);
  w.sparse(wholeOf(u.position, precision));
  const ring = [...parts(u.rotation), u.rotation.w];
  const largest = ring.findIndex((part) => abs(part) === max(...ring.map(abs)));
  w.bits(largest, 2);
  w.sparse(wholeOf(vec(...[...ring, ...ring].slice(largest + 1)), Math.sign(ring[largest]!) * rotationStep));
  packMovement(w, u, precision);
  if (w.flag(u.carrier)) [u.carrier / 2 ** 32, u.carrier % 2 ** 32].forEach((half) => w.natural(half));
  packOutfit(w, u);
  return Uint8Array.from(w.bytes);
}

function packMovement(w: BitWriter, u: Update, precision: number): void {
  const velocity = wholeOf(u.velocity, precision * velocitySteps);
  const acceleration = wholeOf(u.acceleration, precision * accelerationSteps);
  const spin = wholeOf(u.spin, spinStep);
  // Each point is coded against what the receiver will have.
  const seen: Update = {
    ...u,
    position: scale(wholeOf(u.position, precision), precision),
    velocity: scale(velocity, precision * velocitySteps),
    acceleration: scale(acceleration, precision * accelerationSteps),
    trail: [],
  };
  const surprises = u.trail.map((position) => {
    const surprise = wholeOf(sub(position, expectedPoint(seen)), precision);
    seen.trail.push(add(expectedPoint(seen), surprise, precision));
    return surprise;
  });
  const axes = [velocity, acceleration, ...surprises].reduce((all, v) => all | axesOf(v), 0);
  if (!w.flag(axes || axesOf(spin))) return;
  w.bits(u.course, 2);
  w.bits(axes, 3);
  w.vector(velocity, axes);
  w.vector(acceleration, axes);
  w.sparse(spin);
  w.bits(surprises.length, 3);
  const units = round(u.step * unitsInMs);
  if (surprises.length && w.flag(units !== usualUnits)) w.natural(units);
  for (const surprise of surprises) w.vector(surprise, axes);
}

function packOutfit(w: BitWriter, u: Update): void {
  const animation = ({ id, time, speed }: Animation): void => {
    w.natural(id);
    w.integer(stepsOf(time, 1));
    if (w.flag(speed !== 1)) w.integer(stepsOf(speed, speedStep));
  };
  const animated = u.cues.length || Object.values(u.animation).some(Boolean);
  if (!w.flag(animated || u.numbers.some(Boolean) || u.data.length)) return;
  if (w.flag(animated)) {
    animation(u.animation);
    w.bits(u.cues.length, 2);
    for (const cue of u.cues) {
      w.natural(ceil(u.at - cue.at));
      animation(cue.animation);
    }
  }
  for (const n of u.numbers) if (w.flag(stepsOf(n, numberStep))) w.integer(stepsOf(n, numberStep));
  w.natural(u.data.length);
  for (const byte of u.data) w.bits(byte, 8);
}

export function unpack(packet: Uint8Array, at: number): Update {
  const r = new BitReader(packet);
  const u = newUpdate(at);
  try {
    if (r.bits(2) !== version) malformed();
    const precision = stepOf(r.flag() ? r.bits(5) : millimetre);
    u.cuts = r.bits(4);
    u.position = scale(r.sparse(), precision);
    const [largest, lesser] = [r.bits(2), scale(r.sparse(), rotationStep)];
    const ring = [sqrt(1 - dot(lesser, lesser)), ...parts(lesser)];
    const [x, y, z, w] = [...ring, ...ring].slice(4 - largest);
    u.rotation = dot(lesser, lesser) > 1 ? identity : quat(vec(x, y, z), w!);
    if (r.flag()) unpackMovement(r, u, precision);
    if (r.flag()) u.carrier = r.natural() * 2 ** 32 + r.natural();
    if (r.flag()) unpackOutfit(r, u);
  } catch {
    fail("bad_value", `the packet is no pose of version ${version}`);
  }
  return u;
}

const atMost = (n: number, most: number): number => (abs(n) > most ? malformed() : n);

function unpackMovement(r: BitReader, u: Update, precision: number): void {
  u.course = r.bits(2);
  const axes = r.bits(3);
  u.velocity = scale(r.vector(axes), precision * velocitySteps);
  u.acceleration = scale(r.vector(axes), precision * accelerationSteps);
  u.spin = scale(r.sparse(), spinStep);
  const points = r.bits(3);
  u.step = atMost(points && r.flag() ? r.natural() || malformed() : usualUnits, 3600) / unitsInMs;
  while (u.trail.length < points) u.trail.push(add(expectedPoint(u), r.vector(axes), precision));
}

function unpackOutfit(r: BitReader, u: Update): void {
  const animation = (): Animation => ({ id: atMost(r.natural(), 65535), time: atMost(r.integer(), 2 ** 40), speed: r.flag() ? atMost(r.integer() * speedStep, 1000) : 1 });
  if (r.flag()) {
    u.animation = animation();
    u.cues = Array.from({ length: r.bits(2) }, () => ({ at: u.at - min(r.natural(), 60000), animation: animation() }));
  }
  u.numbers = u.numbers.map(() => (r.flag() ? r.integer() * numberStep : 0));
  u.data = Uint8Array.from({ length: atMost(r.natural(), 255) }, () => r.bits(8));
}
