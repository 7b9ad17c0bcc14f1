import { asError, TandemError } from "./errors.js";
import type { Op } from "./room/updates.js";
import type { Session } from "./session/session.js";
import { Frame } from "./wire/frames.js";
import type { Reader } from "./wire/reader.js";
import { frame, write, type Writer } from "./wire/writer.js";

/** Gets a request's error, or a reader of its result. */
export type Finish = (error?: TandemError, result?: Reader) => void;

export interface OpenRequest {
  type: Frame;
  finish: Finish;
  /** An update's, until the room shows them. */
  ops?: Op[];
}

/** The requests that await an answer, oldest first. */
export class Requests {
  readonly open = new Map<number, OpenRequest>();
  readonly #session: Session;
  readonly #stir: () => void;
  #ended?: TandemError;

  constructor(session: Session, stir: () => void) {
    this.#session = session;
    this.#stir = stir;
  }

  /** Sends a request and returns its id. If it throws, `finish` will not be called. */
  ask(type: Frame, fields: Writer, finish: Finish, ops?: Op[]): number {
    const id = this.#session.asked + 1;
    this.tell(frame(type, write().uint(id).raw(fields.done())));
    this.open.set((this.#session.asked = id), { type, finish, ops });
    return id;
  }

  tell(bytes: Uint8Array): void {
    if (this.#ended) throw this.#ended;
    this.#session.write(bytes);
    this.#stir();
  }

  /** For a request whose result is all that matters. What `fields` throws is the rejection. */
  call<T>(type: Frame, fields: (w: Writer) => Writer, read: (result: Reader) => T): Promise<T> {
    return new Promise<Reader>((resolve, reject) => {
      this.ask(type, fields(write()), (error, result) => (error ? reject(error) : resolve(result!)));
    }).then(read);
  }

  /** Apart from those of the store, answers come in the order of their requests. */
  answer(id: number, error?: TandemError, result?: Reader): void {
    const request = this.open.get(id);
    if (!request) return;
    if (request.type < Frame.Save) this.abandon(id - 1);
    this.open.delete(id);
    request.finish(error, result);
  }

  /** Fails the requests up to an id, whose answers will not come. */
  abandon(through: number, crashed?: boolean): void {
    for (const [id, { type, finish }] of this.open) {
      if (id > through) return;
      if (type >= Frame.Save && !crashed) continue;
      this.open.delete(id);
      finish(unknownOutcome(crashed ? "the server crashed" : "this client fell too far behind"));
    }
  }

  end(why: TandemError): void {
    this.#ended = why;
    for (const [id, { type, finish }] of this.open) {
      this.open.delete(id);
      finish(type === Frame.Update || (type >= Frame.Save && this.#session.greeting) ? unknownOutcome(why.message) : why);
    }
  }
}

const unknownOutcome = (why: string): TandemError => asError(`the answer was lost: ${why}`, "outcome_unknown");
