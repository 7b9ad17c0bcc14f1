import { Follower } from "../motion/follower.js";
import type { RoomObject } from "../room/object.js";
import type { Room } from "../room/room.js";
import { compile, type Rules } from "./rules.js";
import type { InputSender } from "./sender.js";
import type { Shape, Shaped } from "./shape.js";
import { Synced } from "./synced.js";

/** Starts to move the objects of a kind by their owners' input, and takes over their streams. */
export function syncInputs<const B extends Shape, const I extends Shape>(room: Room, kind: string, rules: Rules<B, I>): InputSync<B, I> {
  compile(rules);
  const sync = new InputSync<B, I>(room, kind, (object) => new Synced(object, rules));
  // An object is drawn until the moment of its end.
  room.on("despawned", ({ object }) => sync.followed.has(object) && sync.inStep(object, () => undefined));
  return sync;
}

/** The methods that move an object are for one that this peer owns, and throw if they cannot. */
export class InputSync<B extends Shape, I extends Shape> extends Follower {
  #sender(object: RoomObject): InputSender<B, I> {
    return (this.own(object) as Synced<B, I>).drive(object.replica.frameTime);
  }

  /** Runs the ticks that are due; call it every frame. A key that is pressed and let go between two ticks is held for one. */
  set(object: RoomObject, input: Partial<Shaped<I>>): void {
    this.#sender(object).set(object.replica.frameTime, input);
  }

  /** Like `set`, for an engine that keeps the fixed tick: it runs exactly one. */
  step(object: RoomObject, input: Partial<Shaped<I>>): void {
    this.#sender(object).step(object.replica.frameTime, input);
  }

  /** Starts or restarts an object. Everybody cuts to the new body, in which fields that are left out are zero. */
  teleport(object: RoomObject, body: Partial<Shaped<B>>): void {
    this.#sender(object).teleport(body);
  }

  /** An object's body. Its owner may change it, as for a knock-back, and the others are corrected. They get a copy of what is shown. */
  body(object: RoomObject): Shaped<B> | undefined {
    if (object.writable()) return this.#sender(object).body;
    return this.get(object) && (this.find(object) as Synced<B, I>).receiver.body;
  }
}
