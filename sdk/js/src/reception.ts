import type { Client } from "./client.js";
import { asError, fail, type TandemError } from "./errors.js";
import { Lobby, type RoomOptions, writeJoin } from "./lobby.js";
import type { Finish, Requests } from "./requests.js";
import { commit } from "./room/commit.js";
import { readSent } from "./room/fields.js";
import { Replica } from "./room/replica.js";
import type { Room } from "./room/room.js";
import { catchUp, readSnapshot, reset } from "./room/snapshot.js";
import { Outbox } from "./session/outbox.js";
import type { Session } from "./session/session.js";
import { Frame } from "./wire/frames.js";
import { malformed, Reader } from "./wire/reader.js";
import { write, type Writer } from "./wire/writer.js";

export const enum JoinMode { Join, JoinOrCreate, Create, Quick }

/** Takes what the session has queued to the room, the lobby and the requests that it is for. */
export class Reception {
  readonly lobby: Lobby;
  /** The room whose frames are being read. It may have been left. */
  replica?: Replica;
  /** It has its room already, to hold stream values that overtake the snapshot. */
  #joining?: { id: number; replica: Replica; fields: Writer; finish: Finish };
  readonly #client: Client;
  readonly #session: Session;
  readonly #requests: Requests;

  constructor(client: Client, session: Session) {
    this.#client = client;
    this.#session = session;
    this.lobby = new Lobby((this.#requests = client.requests));
  }

  get #inRoom(): Replica | undefined {
    return this.replica?.ended ? undefined : this.replica;
  }

  join(mode: JoinMode, name: string, options: RoomOptions = {}): Promise<Room> {
    return new Promise((resolve, reject) => {
      if (this.#joining ?? this.replica?.present) fail("bad_request", "this client is in a room or joining one; leave it first");
      const session = this.#session;
      const visit = session.outbox.visit + 1;
      const fields = writeJoin(write().uint(visit, mode), name, options);
      const finish: Finish = (error) => {
        this.#joining = undefined;
        if (error ?? !replica.self) reject(error ?? asError("a join was answered with no room", "protocol_error"));
        else resolve(replica.room);
      };
      const id = this.#requests.ask(Frame.Join, fields, finish);
      session.outbox = new Outbox(visit);
      session.inbox.takeValues(0);
      const replica = new Replica(this.#client, session, this.#requests);
      this.#joining = { id, replica, fields, finish };
    });
  }

  /**
   * Applies what has come, and reports whether that was all. It stops for a pause, and after a join, so that the game
   * can add handlers before the first event. After a stall, unreliable messages have missed their moment.
   */
  read(now: number, stalled: boolean): boolean {
    const { inbox, pulse } = this.#session;
    if (this.replica?.catchingUp) catchUp(this.replica);
    this.#tend();
    for (let frame; !pulse.paused && !this.#client.error && (frame = inbox.take()); ) {
      const [type, body] = frame;
      if (!stalled || type !== Frame.Delivered) this.#readFrame(type, new Reader(body));
      if (type === Frame.Entered) return false;
      this.#tend();
    }
    if (pulse.paused) return false;
    // Streams come last, when the objects and owners that they follow are known.
    const replica = this.#joining?.replica ?? this.#inRoom;
    for (const value of inbox.takeValues(now)) {
      value.arrived += (replica?.time ?? 0) - now;
      replica?.streams.take(value);
    }
    this.#inRoom?.emit("polled", undefined);
    this.#inRoom?.reportProblems();
    return true;
  }

  #tend(): void {
    this.#inRoom?.errands.run();
    this.#inRoom?.reportProblems();
  }

  #readFrame(type: Frame, r: Reader): void {
    const replica = this.#inRoom;
    switch (type) {
      case Frame.Answer:
      case Frame.Reply: {
        const [id, error] = [r.uint(), r.error()];
        return this.#requests.answer(id, error, error ? undefined : r);
      }
      case Frame.Entered:
        return this.#enter(r);
      case Frame.Page:
        return this.lobby.takePage(r);
      case Frame.Redirect:
        return this.lobby.renew();
      case Frame.Commit:
        return commit(replica ?? malformed(), r);
      case Frame.Reset:
        return this.#requests.abandon(...reset(replica ?? malformed(), r));
      case Frame.Removed:
        return this.#remove(r.uint(), r.error(), r.flags()(0));
      case Frame.Delivered: {
        const sent = r.uint() === replica?.streams.outbox.visit && readSent(r);
        if (sent && replica.peers.has(sent.from) && (!sent.object || replica.objects.has(sent.object))) replica.receive(sent);
      }
    }
  }

  #enter(r: Reader): void {
    const joining = this.#joining;
    if (r.uint() !== joining?.id || this.#inRoom) return malformed();
    const replica = Object.assign(joining.replica, { created: r.flags()(0), self: r.uint(), origin: r.time(), clock: this.#session.clock });
    const beatZero = r.time();
    if (readSnapshot(replica, r.nested())) replica.streams.outbox.beatZero = beatZero;
    this.replica = replica;
    this.#requests.answer(joining.id);
  }

  #remove(decided: number, error: TandemError | undefined, crashed: boolean): void {
    const joining = this.#joining;
    if (!this.#inRoom && !crashed) malformed();
    this.replica?.end(error);
    // A join that a crash has lost is made again.
    if (crashed && joining && joining.id <= decided) {
      this.#requests.open.delete(joining.id);
      joining.id = this.#requests.ask(Frame.Join, joining.fields, joining.finish);
    }
    this.#requests.abandon(decided, crashed);
  }
}
