import { sameNumbers } from "../numbers.js";
import { newer, type Sample, type StreamValue } from "../session/inbox.js";
import type { Outbox } from "../session/outbox.js";
import { sizeOf } from "../wire/value.js";
import type { RoomObject } from "./object.js";
import type { Replica } from "./replica.js";

/** Keeps a room's stream values, which are outside its order, in step with its state. */
export class Streams {
  readonly #replica: Replica;
  /** Values that overtook their spawn or their change of owner. */
  readonly #early = new Map<number, StreamValue>();

  constructor(replica: Replica, readonly outbox: Outbox) {
    this.#replica = replica;
  }

  publish(object: RoomObject, value: Uint8Array, written?: number, urgent?: boolean): void {
    const { session, client, time } = this.#replica;
    session.limits.check("stream_bytes", "the stream's value", sizeOf(value));
    const sample = (object.sample = { value, sequence: 0, written: written ?? time, arrived: time });
    sample.sequence = this.outbox.publish(client.network.now(), session.clock.uplink, object.id, object.generation, sample, urgent);
    client.stir();
  }

  /** Gets an object's newest value to the server before the next request. */
  settle(object: RoomObject): void {
    const frame = this.#replica.present && this.outbox.settle(object.id);
    if (frame) this.#replica.requests.tell(frame);
  }

  /** Settles what will outlive this peer. */
  settleKept(): void {
    for (const object of this.#replica.objects.values()) if (object.keep || object.forHost) this.settle(object);
  }

  /** Applies a value, or keeps one that is ahead of the state. */
  take(value: StreamValue): void {
    const replica = this.#replica;
    const object = replica.objects.get(value.object);
    if (object ? value.generation > object.generation : value.object > replica.lastId) {
      const kept = this.#early.get(value.object);
      if (newer(value, kept) && (kept ?? this.#early.size < 2 * replica.session.limits.of("room_objects"))) this.#early.set(value.object, value);
    } else if (object && this.refresh(object, value, value.generation)) {
      replica.emit("streamed", { object });
    }
  }

  /** Reports whether the sample was news. */
  refresh(object: RoomObject, sample: Sample, generation = object.generation): boolean {
    const news = generation === object.generation && sample.sequence > object.sample.sequence && sample.value.length > 0;
    if (news) object.sample = sample;
    return news;
  }

  /** Applies the value that was waiting for the object, if any. */
  catchUp(object: RoomObject): void {
    const value = this.#early.get(object.id);
    if (!value || value.generation > object.generation) return;
    this.#early.delete(object.id);
    // It may have come before there was any room time.
    this.refresh(object, { ...value, arrived: this.#replica.time }, value.generation);
  }

  /**
   * Starts a generation, and reports whether that shows another value. If this peer wrote the last one and writes
   * this one, its own newest value still stands.
   */
  restart(object: RoomObject, sample: Sample): boolean {
    const shown = object.sample;
    object.sample = sample;
    if (this.outbox.retire(object.id) && object.mine && !sameNumbers(shown.value, sample.value)) this.publish(object, shown.value, shown.written);
    this.catchUp(object);
    return !sameNumbers(shown.value, object.sample.value);
  }

  forget(object: RoomObject): void {
    this.outbox.retire(object.id);
    this.#early.delete(object.id);
  }
}
