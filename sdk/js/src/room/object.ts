import { declared, type Initial, type Stream } from "../declarations.js";
import { fail } from "../errors.js";
import type { Sample } from "../session/inbox.js";
import { encode } from "../wire/encode.js";
import { OpKind } from "../wire/frames.js";
import { Value } from "../wire/value.js";
import { nothing, type Writer } from "../wire/writer.js";
import { Holder } from "./holder.js";
import type { Peer } from "./peer.js";
import type { Replica } from "./replica.js";
import { assign } from "./suppose.js";

/** By default an object is its spawner's, anybody can take it, and it vanishes when its owner leaves. */
export interface SpawnOptions {
  /** The properties that it starts with. */
  with?: Initial<RoomObject>;
  /** The value that its stream starts with. */
  stream?: unknown;
  /** Places it in a level: it is made once, for the host's role, however many peers spawn it. */
  key?: string;
  /** Limits its stream to the peers who watch that zone. */
  zone?: string;
  /** Gives it to the host's role: it follows whoever is host. */
  forHost?: boolean;
  /** Passes it to the host's role when its owner leaves. */
  keep?: boolean;
  /** Keeps other peers from taking it. */
  locked?: boolean;
  /** Removes it when the round ends, and frees its key. */
  perRound?: boolean;
}

/** A thing in a room, with a kind, an owner, properties and a stream. Only its owner writes it. */
export class RoomObject extends Holder {
  /** False once it has been despawned. The rest stays readable. */
  exists = false;
  kind = "";
  /** That of a placed object, and otherwise empty. */
  key = "";
  zone = "";
  locked = false;
  /** @internal */
  keep = false;
  /** @internal */
  perRound = false;
  /** @internal Zero is the host's role. */
  ownerId = -1;
  /** @internal One that this peer has not heard of yet is taken from its first owner. */
  generation = 1;
  /** @internal */
  sample: Sample = { value: nothing, sequence: 0, written: 0, arrived: 0 };

  /** @internal */
  constructor(replica: Replica, readonly id: number) {
    super();
    this.replica = replica;
  }

  /** The peer that may write it: the host, if its role owns it. */
  get owner(): Peer | undefined {
    return this.replica.peers.get(this.ownerId || this.replica.host);
  }

  get mine(): boolean {
    return (this.ownerId || this.replica.host) === this.replica.self;
  }

  /** Whether the host's role owns it. */
  get forHost(): boolean {
    return !this.ownerId;
  }

  /** Whether this peer watches its zone. If not, its stream may have moved on. */
  get inSight(): boolean {
    return this.exists && this.replica.peer(this.replica.self).watches(this.zone);
  }

  /** The stream's newest value, as it travels. */
  get stream(): Value | undefined {
    return this.sample.value.length ? new Value(this.sample.value) : undefined;
  }

  /** The room time at which the owner wrote that. */
  get streamTime(): number {
    return this.sample.written;
  }

  /** The room time at which that reached this peer. */
  get streamArrival(): number {
    return this.sample.arrived;
  }

  /** The stream's newest value, or undefined if there is none or the object is of another kind. */
  getStream<T = unknown>(stream: Stream<T> | string = this.kind): T | undefined {
    const rules = declared(stream);
    return rules.key === this.kind ? this.replica.decode(rules, this.sample.value) : undefined;
  }

  /** Writes the stream. Call it every frame if you like: the newest value is sent at the room's rate. It throws if it cannot. */
  setStream<T>(stream: Stream<T> | string, value: NoInfer<T>): void {
    this.checkMine(declared(stream).key);
    this.replica.streams.publish(this, encode(value));
  }

  /** @internal */
  checkMine(kind: string, replica = this.replica): void {
    replica.checkPresent();
    if (!this.exists || replica !== this.replica) fail("not_found", `there is no object ${this.id} in this room`);
    if (!this.mine) fail("not_owner", `object ${this.id} belongs to another peer; take it first`);
    if (kind !== this.kind) fail("bad_request", `object ${this.id} is a "${this.kind}", not a "${kind}"`);
  }

  /** @internal On the wire, zero means none. */
  checkedId(): number {
    return this.id || fail("not_found", "there is no such object");
  }

  /** @internal */
  target(w: Writer): Writer {
    return w.uint(0, this.checkedId());
  }

  /** @internal */
  override moment(): number {
    return this.sample.value.length && this.replica.frameTime;
  }

  /** @internal */
  override writable(): boolean {
    return this.exists && this.mine;
  }

  /** For an op after which others must start from the stream's newest value. */
  #settled(kind: OpKind, fields: (w: Writer) => Writer): Promise<void> {
    return this.replica.updates.request(kind, (w) => {
      this.replica.streams.settle(this);
      return fields(w.uint(this.id));
    });
  }

  /** Makes this peer the owner. If several try at once, the rest get `taken`; a locked object gives `not_owner`. */
  take(): Promise<void> {
    return this.#settled(OpKind.Take, (w) => w.uint(this.generation));
  }

  give(to: Peer): Promise<void> {
    return this.#settled(OpKind.Give, (w) => w.uint(this.replica.idOf(to)));
  }

  giveToHost(): Promise<void> {
    return this.#settled(OpKind.Give, (w) => w.uint(0));
  }

  setZone(zone: string): Promise<void> {
    return this.#settled(OpKind.Move, (w) => w.text(zone));
  }

  setLocked(locked: boolean): Promise<void> {
    return this.replica.updates.request(OpKind.Lock, (w) => w.flags(locked).uint(this.id), (undo) => this.writable() && assign<RoomObject, "locked">(undo, this, "locked", locked));
  }

  despawn(): Promise<void> {
    return this.replica.updates.request(OpKind.Despawn, (w) => w.uint(this.id).moment(this.moment()), (undo) => this.writable() && assign<RoomObject, "exists">(undo, this, "exists", false));
  }
}
