import { max, min, sqrt } from "../numbers.js";
import type { MotionSettings } from "./options.js";
import { played, type Pose } from "./pose.js";
import { slerp } from "./rotation.js";
import { continues, point, pointTime, reckon, resting, type State, type Update } from "./update.js";
import { add, distance, dot, length, scale, sub, type Vec3, zero } from "./vector.js";

/** Holds the longest delay at the highest rate. */
const mostUpdates = 512;
/** Between points this close a line is near enough, and unlike a curve it never dips through the floor at a bounce. */
const straightSpan = 20.0001;

/** Appends a later update, and drops those that the time being shown has passed. */
export function extend(path: Update[], u: Update, shown: number, period: number): void {
  while (path[1] && (path[1].at <= shown || path.length > mostUpdates - 2)) path.shift();
  const rest = path.at(-1);
  if (rest && resting(rest)) {
    const at = setOff(u, rest, period);
    if (at > rest.at) path.push({ ...rest, at, trail: [], cues: [], animation: played(rest.animation, at - rest.at) });
  }
  path.push(u);
}

/** About when an object left its rest, which may be long after it was last heard of. */
function setOff(u: Update, rest: Update, period: number): number {
  const points = u.trail.length;
  const velocity = velocityAt(u, points);
  const speed = length(velocity);
  if (speed < 1e-9 || !continues(u, rest)) return pointTime(u, points) - period;
  // It has come the distance while gaining speed as it does now.
  const gain = points ? ((length(velocityAt(u, points - 1)) - speed) * 1000) / u.step : dot(u.acceleration, velocity) / speed;
  const way = distance(point(u, points), rest.position);
  const took = (2000 * way) / (speed + sqrt(max(speed * speed - 2 * gain * way, 0)));
  return pointTime(u, points) - max(min(took, 4 * period), points ? u.step : period);
}

/** The velocity at a point of the trail: that of the parabola through it and its two nearest. */
function velocityAt(u: Update, back: number): Vec3 {
  const perStep = 1000 / u.step;
  if (!back) return u.velocity;
  if (back < u.trail.length) return scale(sub(point(u, back - 1), point(u, back + 1)), perStep / 2);
  if (back === 1) return sub(scale(sub(u.position, point(u, 1)), 2 * perStep), u.velocity);
  return scale(sub(add(scale(point(u, back - 1), 4), point(u, back), -3), point(u, back - 2)), perStep / 2);
}

/** The updates before and after a time. */
export function around(path: Update[], at: number): [before?: Update, after?: Update] {
  const i = path.findLastIndex((u) => u.at < at);
  return [path[i], path[i + 1]];
}

/** The movement at a time. The path must not be empty. */
export function locate(path: Update[], at: number, settings: MotionSettings): State {
  const [earlier, after] = around(path, at);
  const before = earlier && after && continues(after, earlier) ? earlier : undefined;
  if (!after || (earlier && !before && at < pointTime(after, after.trail.length))) return reckon(earlier!, at, settings);
  const rotation = before ? slerp(before.rotation, after.rotation, (at - before.at) / (after.at - before.at)) : after.rotation;
  const state = (position: Vec3, velocity: Vec3): State => ({ from: after, position, velocity, rotation });
  let back = 0;
  while (back < after.trail.length && pointTime(after, back + 1) > at) back++;
  const [endAt, end, endVelocity] = [pointTime(after, back), point(after, back), velocityAt(after, back)];
  const fromTrail = back < after.trail.length && !(before && pointTime(after, back + 1) <= before.at);
  const [from, fromBack] = fromTrail ? [after, back + 1] : [before, 0];
  if (!from) return state(end, at === endAt ? endVelocity : zero);

  const start = point(from, fromBack);
  const chord = sub(end, start);
  const span = endAt - pointTime(from, fromBack);
  const t = 1 - (endAt - at) / span;
  // Rounding would swamp the velocity over a sliver of a frame.
  if (span <= straightSpan) return state(add(start, chord, t), span < straightSpan / 4 ? endVelocity : scale(chord, 1000 / span));
  // A cubic Hermite curve. A tangent of over three chords overshoots, as that of a runner against a wall would.
  const tangent = (velocity: Vec3): Vec3 => scale(velocity, min(span / 1000, (3 * length(chord)) / length(velocity) || 0));
  const [out, into] = [tangent(velocityAt(from, fromBack)), tangent(endVelocity)];
  return state(
    add(add(add(start, chord, t * t * (3 - 2 * t)), out, t * (1 - t) ** 2), into, t * t * (t - 1)),
    scale(add(add(scale(chord, 6 * t * (1 - t)), out, (1 - t) * (1 - 3 * t)), into, t * (3 * t - 2)), 1000 / span),
  );
}

/** The animation, numbers and data at a time. `from` is the update that the movement comes from. */
export function dress(from: Update, at: number, before?: Update, after?: Update): Pick<Pose, "animation" | "numbers" | "data"> {
  const blends = before && after?.cuts === before.cuts;
  if (blends && at < after.at) from = before;
  let animation = played(from.animation, max(at - from.at, 0));
  let numbers = from.numbers;
  const cues = after?.cues.filter((cue) => !before || cue.at > before.at - 1) ?? [];
  for (const cue of cues) if (cue.at <= at) animation = played(cue.animation, at - cue.at);
  if (blends) {
    const blend = (a: number, b: number): number => a + ((b - a) * (at - before.at)) / (after.at - before.at);
    if (!cues.length && before.animation.id === after.animation.id) animation = { ...animation, time: blend(before.animation.time, after.animation.time) };
    numbers = before.numbers.map((n, i) => blend(n, after.numbers[i]!));
  }
  return { animation, numbers, data: from.data };
}
