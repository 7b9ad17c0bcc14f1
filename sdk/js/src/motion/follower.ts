import type { Remove } from "../emitter.js";
import { asError, fail, guard } from "../errors.js";
import type { RoomObject } from "../room/object.js";
import type { Replica } from "../room/replica.js";
import type { Room } from "../room/room.js";
import { encode } from "../wire/encode.js";
import type { Pose } from "./pose.js";

/** @internal What is kept of one object. */
export interface Followed {
  /** Takes in a change of owner or of sight. After a reset, it starts afresh. */
  follow(reset?: boolean): void;
  /** Takes the stream's new value. */
  receive(packet: Uint8Array): void;
  show(now: number): Pose | undefined;
  /** The room time that its pose stands for. */
  time(now: number): number;
  /** Follows each poll. */
  tend?(now: number): void;
  close?(now: number): void;
}

/** Bounds the calls that wait. Beyond it the oldest are made early. */
const mostWaiting = 4096;

/** @internal */
export const packetOf = (object: RoomObject): Uint8Array | undefined =>
  object.getStream({ key: object.kind, check: (value) => value instanceof Uint8Array });

/** @internal */
export const publish = (object: RoomObject, packet: Uint8Array | undefined, written: number, urgent?: boolean): void =>
  packet && object.replica.streams.publish(object, encode(packet), written, urgent);

/** @internal Has `take` read a packet from another peer. What it throws is a `badValue` event. */
export function offer(object: RoomObject, take: (packet: Uint8Array) => void): void {
  try {
    const packet = packetOf(object);
    if (packet) take(packet);
  } catch (thrown) {
    object.replica.report("badValue", { name: object.kind, error: asError(thrown, "bad_value") });
  }
}

/** Shows the objects of one kind. With polls, it shows them as of the last one, so they hold still through a frame. */
export abstract class Follower {
  /** @internal */
  readonly followed = new Map<RoomObject, Followed>();
  readonly #replica: Replica;
  readonly #kind: string;
  readonly #make: (object: RoomObject) => Followed;
  #removers: Remove[];
  #waiting: { object: RoomObject; moment: number; call(): void }[] = [];

  /** @internal */
  constructor(room: Room, kind: string, make: (object: RoomObject) => Followed) {
    this.#replica = room.replica;
    this.#kind = kind;
    this.#make = make;
    this.#removers = [
      ...(["spawned", "ownerChanged", "sightChanged"] as const).map((type) => room.on(type, ({ object }) => this.find(object))),
      room.on("streamed", ({ object }) => {
        const followed = this.find(object);
        if (followed) offer(object, (packet) => followed.receive(packet));
      }),
      room.on("reset", () => {
        for (const waiting of this.#waiting) waiting.moment = 0;
        for (const [object, followed] of this.followed) if (object.exists) followed.follow(true);
        for (const object of room.objects) this.find(object);
      }),
      room.on("polled", () => this.#tend()),
    ];
    for (const object of room.objects) this.find(object);
  }

  /** @internal It brings that up to date, since a game's handler may hear of a change first. */
  find(object: RoomObject): Followed | undefined {
    if (object.exists && object.kind === this.#kind && object.replica === this.#replica && this.#removers.length) {
      if (!this.followed.has(object)) this.followed.set(object, this.#make(object));
      this.followed.get(object)!.follow();
    }
    return this.followed.get(object);
  }

  /** @internal */
  own(object: RoomObject): Followed {
    object.checkMine(this.#kind, this.#replica);
    return this.find(object) ?? fail("closed", `"${this.#kind}" objects are no longer followed`);
  }

  /** The pose to draw, unless the object has none yet or is out of sight. */
  get(object: RoomObject): Pose | undefined {
    return this.find(object)?.show(this.#replica.frameTime);
  }

  /** Each object that has a pose to draw, this peer's too. */
  *[Symbol.iterator](): Iterator<[RoomObject, Pose]> {
    for (const [object, followed] of [...this.followed]) {
      const pose = followed.show(this.#replica.frameTime);
      if (pose) yield [object, pose];
    }
  }

  /** The room time that the object's pose stands for. */
  time(object: RoomObject): number {
    const now = this.#replica.frameTime;
    return this.followed.get(object)?.time(now) ?? now;
  }

  /**
   * For a handler of an object's message, property change or despawn: makes the call in the frame in which the drawn
   * object reaches the moment at which that was sent. A despawned object is drawn until then.
   */
  inStep(object: RoomObject, call: () => void): void {
    const { moment, frameTime } = this.#replica;
    // An object that vanished with its owner is drawn to the end of its path.
    this.#waiting.push({ object, moment: Math.min(moment || (object.exists ? 0 : object.streamTime), frameTime), call });
  }

  #tend(): void {
    for (const [object, followed] of this.followed) if (object.exists && this.#replica.present) followed.tend?.(this.#replica.frameTime);
    // The calls of one object keep their order.
    const awaited = new Set<RoomObject>();
    this.#waiting.splice(0).forEach((waiting, i, all) => {
      const { object, moment } = waiting;
      if (all.length - i > mostWaiting || (!awaited.has(object) && moment <= Math.max(this.time(object), 0))) return void guard(waiting.call);
      awaited.add(object);
      this.#waiting.push(waiting);
    });
    for (const object of this.followed.keys()) if (!object.exists && !awaited.has(object)) this.followed.delete(object);
  }

  /** Stops following the room. That is not needed once the room has ended. */
  close(): void {
    for (const remove of this.#removers.splice(0)) remove();
    for (const [object, followed] of this.followed) if (object.writable() && this.#replica.present) followed.close?.(this.#replica.frameTime);
    this.followed.clear();
  }
}
