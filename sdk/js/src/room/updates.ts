import { asError, fail, type TandemError } from "../errors.js";
import { Frame, type OpKind } from "../wire/frames.js";
import { frame, write, type Writer } from "../wire/writer.js";
import type { Replica } from "./replica.js";
import type { Suppose } from "./suppose.js";

export interface Op {
  bytes: Uint8Array;
  suppose?: Suppose;
  /** Set on a mark: whether its errand has been taken back, so that the server will refuse it. */
  forsaken?(): boolean;
}

/** Requests that go to the server as one update. */
export interface Batch {
  ops: Op[];
  /** Each takes its op's result from the front of the list, if it has one. */
  parts: ((error: TandemError | undefined, results: number[]) => void)[];
  needs: number[];
  error?: TandemError;
  /** Set in the run of an errand, whose failure is no `refused` event. */
  suppose?(op: Op): void;
}

export const newBatch = (): Batch => ({ ops: [], parts: [], needs: [] });

/** A game need not await a request to its room, since it hears of a failure through `refused`. */
export function optional<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => undefined);
  return promise;
}

/** Turns a room's requests into updates. */
export class Updates {
  batch?: Batch;
  readonly #replica: Replica;

  constructor(replica: Replica) {
    this.#replica = replica;
  }

  /** `result` is for an op that gives one. */
  request<T = void>(kind: OpKind, fields: (w: Writer) => Writer, suppose?: Suppose, result?: (n: number) => T): Promise<T> {
    return this.#join((batch) => {
      const op = { bytes: frame(kind, fields(write())), suppose };
      batch.ops.push(op);
      batch.suppose?.(op);
    }, result);
  }

  update(change: () => void): Promise<void> {
    // What follows its first await would be sent apart.
    return this.#join(() => (change.constructor.name === "AsyncFunction" ? fail("bad_request", "an update's function cannot be async") : change()));
  }

  #join<T>(add: (batch: Batch) => void, result?: (n: number) => T): Promise<T> {
    const outer = this.batch;
    const batch = (this.batch ??= newBatch());
    let thrown: unknown;
    try {
      add(batch);
    } catch (error) {
      batch.error ??= asError((thrown = error));
    }
    const done = new Promise<T>((resolve, reject) => {
      batch.parts.push((error, results) => (error ? reject(thrown ?? error) : resolve(result?.(results.shift() ?? 0) as T)));
    });
    if (!(this.batch = outer)) this.send(batch);
    return optional(done);
  }

  /** Returns the update's id, or zero if it has failed already. */
  send(batch: Batch): number {
    const replica = this.#replica;
    let id = 0;
    const finish = (error: TandemError | undefined, results: number[] = []): void => {
      if (error && id) replica.errands.noteRefusal(id);
      if (error && !batch.suppose) replica.report("refused", { error });
      for (const part of batch.parts) part(error, results);
    };
    try {
      replica.checkPresent();
      if (batch.error) throw batch.error;
      const w = write().uint(replica.term, replica.round);
      w.list(batch.ops, (op) => w.raw(op.bytes)).list(batch.needs, (need) => w.uint(need));
      id = replica.requests.ask(Frame.Update, w, (error, r) => finish(error, r?.list(() => r.int())), batch.ops);
    } catch (thrown) {
      finish(asError(thrown));
    }
    return id;
  }
}
