import { declared, type Initial, type Property } from "./declarations.js";
import { asError, checkRange, fail, guard, type TandemError } from "./errors.js";
import type { Requests } from "./requests.js";
import { readFields, valuesOf, writeInitial } from "./room/fields.js";
import type { Room } from "./room/room.js";
import { encode } from "./wire/encode.js";
import { Frame } from "./wire/frames.js";
import { malformed, type Reader } from "./wire/reader.js";
import type { Value } from "./wire/value.js";
import { frame, write, type Writer } from "./wire/writer.js";

/** Tests of a room's listed properties, by key. Bounds are inclusive. */
export type Filter = Record<string, { equal: unknown } | { min?: number; max?: number }>;

/** How to enter a room. By default that seats one player, in a room of 8 that anybody can find. */
export interface RoomOptions {
  /** Names this peer's players, for couch play. All get a seat, or none does. An empty name is the client's. */
  players?: string[];
  /** Enters with no player. */
  spectator?: boolean;
  /** Enters with no player, to be the host. The client needs a `hostKey`. */
  headless?: boolean;
  /** Opens the room, or locks one that is created. */
  password?: string;
  /** Limits which rooms `quickJoin` picks. A room that it creates gets the properties that must be equal. */
  filter?: Filter;
  /** One of this player's slots, for the room to start from. This and the rest count only if the room is created. */
  load?: string;
  /** Like `load`, for a file from `export` or `exportSave`. */
  saved?: Uint8Array;
  maxPlayers?: number;
  /** Keeps the room out of lists and quick joins. */
  hidden?: boolean;
  /** Lets every peer with a player set the room's properties. */
  anyoneWrites?: boolean;
  /** The properties that the room starts with. */
  with?: Initial<Room>;
  /** How often streams are sent in a second: 20 by default, 240 at most. */
  sendRate?: number;
  /** Has the server pass on each stream value at once. */
  noBeat?: boolean;
  /** For how many milliseconds the seat of a peer that is away is held; 30,000 by default. */
  grace?: number;
  /** For how many milliseconds the room outlives its last peer. */
  linger?: number;
  /** What the room does while it has no headless host. */
  hostLoss?: "appointPlayer" | "waitForHost" | "closeRoom";
  /** Has the server record the room. */
  record?: boolean;
}

export interface ListOptions {
  filter?: Filter;
  /** Leaves out rooms that are full or closed. */
  joinable?: boolean;
  pageSize?: number;
  /** The `next` of the page before. */
  after?: number;
}

/** What the lobby shows of a room. */
export interface Listing {
  name: string;
  code: string;
  players: number;
  maxPlayers: number;
  closed: boolean;
  hasPassword: boolean;
  /** Those that are listed. `fromListing` reads one. */
  properties: Map<string, Value>;
}

/** A listed property's value, or undefined if it is not set or fails its check. */
export function fromListing<T = unknown>(property: Property<Room, T> | string, listing: Listing): T | undefined {
  const rules = declared(property);
  try {
    const value = listing.properties.get(rules.key)?.decode();
    return !rules.check || rules.check(value) ? (value as T) : undefined;
  } catch {
    // One stranger's room must not break the whole list.
    return undefined;
  }
}

/** Part of the room list, oldest room first. */
export interface Page {
  rooms: Listing[];
  /** Zero on the last page. */
  next: number;
}

const writeFilter = (w: Writer, filter: Filter = {}): Writer =>
  w.list(Object.entries(filter), ([key, test]) => {
    if (typeof test !== "object" || !test) fail("bad_request", `the filter of "${key}" needs equal, min or max`);
    if ("equal" in test) w.text(key).bytes(encode(test.equal));
    else w.text(key).bytes().f64(test.min ?? -Infinity).f64(test.max ?? Infinity);
  });

/** @internal A Join from its flags on. */
export function writeJoin(w: Writer, name: string, o: RoomOptions): Writer {
  const roles = [o.players?.length, o.spectator, o.headless].filter(Boolean).length;
  if (roles > 1) fail("bad_request", "a peer has players, or is a spectator, or is headless");
  if (o.saved && (o.load || !o.saved.length)) fail("bad_request", "a room starts from load, or from a saved file that is not empty");
  const duration = (name: string, ms = 0): number => checkRange(name, ms, 0, 2 ** 40);
  const hostLoss = ["appointPlayer", "waitForHost", "closeRoom"].indexOf(o.hostLoss ?? "appointPlayer");
  if (hostLoss < 0) fail("bad_request", `there is no hostLoss "${o.hostLoss}"`);
  const settings = write().flags(o.hidden, 0, 0, o.anyoneWrites, o.noBeat, o.record).uint(o.maxPlayers ?? 0, o.sendRate ?? 0)
    .time(duration("grace", o.grace)).time(duration("linger", o.linger)).uint(hostLoss);
  w.flags(o.headless).text(name).text(o.password).list(roles ? (o.players ?? []) : [""], (player) => w.text(player));
  return writeInitial(writeFilter(w, o.filter).bytes(settings.done()), o.with).text(o.load).bytes(o.saved);
}

interface Watch {
  options: ListOptions;
  live: boolean;
  show(page: Page): void;
  failed(error: TandemError): void;
  id: number;
  /** The last page's, by serial. */
  rooms?: Map<number, Listing>;
}

/** @internal The pages of the room list that are asked for or watched. */
export class Lobby {
  readonly #requests: Requests;
  readonly #watches = new Map<number, Watch>();

  constructor(requests: Requests) {
    this.#requests = requests;
  }

  watch(options: ListOptions, live: boolean, show: Watch["show"], failed: Watch["failed"]): () => void {
    const watch = { options, live, show, failed, id: 0 };
    this.#start(watch);
    return () => this.#stop(watch);
  }

  #start(watch: Watch): void {
    const { filter, joinable, pageSize = 0, after = 0 } = watch.options;
    try {
      const fields = writeFilter(write().flags(watch.live, joinable).uint(after, pageSize), filter);
      const id = (watch.id = this.#requests.ask(Frame.List, fields, (error) => error && this.#fail(id, error)));
      this.#watches.set(id, watch);
    } catch (thrown) {
      watch.failed(asError(thrown));
    }
  }

  #fail(id: number, error: TandemError): void {
    const watch = this.#watches.get(id);
    if (this.#watches.delete(id)) guard(() => watch?.failed(error));
  }

  #stop({ id }: Watch): void {
    try {
      if (this.#watches.delete(id)) this.#requests.tell(frame(Frame.Unwatch, write().uint(id)));
    } catch {
      // Pages keep coming, and are ignored.
    }
  }

  /** Follows a move to another node, which knows nothing of them. */
  renew(): void {
    for (const watch of [...this.#watches.values()]) {
      this.#stop(watch);
      this.#start(watch);
    }
  }

  end(why: TandemError): void {
    for (const id of this.#watches.keys()) this.#fail(id, why);
  }

  takePage(page: Reader): void {
    const [id, next] = [page.uint(), page.uint()];
    const watch = this.#watches.get(id);
    this.#requests.answer(id);
    if (!watch) return;
    const rooms = (watch.rooms = new Map(page.list((): [number, Listing] => {
      const r = page.nested();
      const [serial, flag] = [r.uint(), r.flags()];
      if (flag(0)) return [serial, watch.rooms?.get(serial) ?? malformed()];
      const [name, code, players, maxPlayers] = [r.text(), r.text(), r.uint(), r.uint()];
      return [serial, { name, code, players, maxPlayers, closed: flag(1), hasPassword: flag(2), properties: valuesOf(readFields(r)) }];
    })));
    if (!watch.live) this.#watches.delete(id);
    guard(() => watch.show({ rooms: [...rooms.values()], next }));
  }
}
