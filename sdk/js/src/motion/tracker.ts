import { fail } from "../errors.js";
import type { RoomObject } from "../room/object.js";
import type { Room } from "../room/room.js";
import { Follower } from "./follower.js";
import { type MotionOptions, settle } from "./options.js";
import type { PoseInit } from "./pose.js";
import { Tracked } from "./tracked.js";

/** Each room's trackers, so that riders find carriers of any kind. */
const scenes = new WeakMap<Room, Tracker[]>();
/** Ends the search among carriers that ride on each other. */
const mostDepth = 8;
let depth = 0;

/** Starts to send and show the poses of one kind of object, on those objects' streams. */
export const track = (room: Room, kind: string, options: MotionOptions = {}): Tracker => new Tracker(room, kind, options);

function carrierIn(room: Room, id: number): PoseInit | undefined {
  const object = room.object(id);
  try {
    return ++depth > mostDepth ? undefined : scenes.get(room)?.find((tracker) => tracker.followed.has(object))?.get(object);
  } finally {
    depth--;
  }
}

export class Tracker extends Follower {
  /** @internal */
  constructor(room: Room, kind: string, options: MotionOptions) {
    const rate = 1000 / room.replica.streams.outbox.period;
    const carriers = (id: number): PoseInit | undefined => carrierIn(room, id) ?? options.carriers?.(id);
    settle(rate, options);
    super(room, kind, (object) => new Tracked(object, rate, { ...options, carriers }));
    scenes.set(room, [...(scenes.get(room) ?? []), this]);
  }

  /**
   * Gives the pose of an object that this peer owns. Call it in every frame, moving or not: only what is news is sent,
   * at the room's rate. Set a carrier before its riders. It throws if it cannot.
   */
  set(object: RoomObject, pose: PoseInit): void {
    if (pose.carrier === object.id) fail("bad_request", `object ${object.id} cannot be its own carrier`);
    (this.own(object) as Tracked).set(pose, object.replica.frameTime);
  }
}
