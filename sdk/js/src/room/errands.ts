import { asError, type TandemError } from "../errors.js";
import { OpKind } from "../wire/frames.js";
import { frame, write } from "../wire/writer.js";
import type { Sent } from "./fields.js";
import type { Replica } from "./replica.js";
import { rollBack, type Undo } from "./suppose.js";
import { type Batch, newBatch, type Op } from "./updates.js";

/** Bounds the updates that each handler has to read through. */
const mostOpen = 128;
/** An errand whose update the server keeps refusing, though it looked right here, is given up after this many runs. */
const mostRuns = 3;

export interface Errand extends Sent {
  runs?: number;
  /** The request that carries its last run, and those that the run read through. */
  update?: number;
  needs?: number[];
  /** One of those has failed. */
  blameless?: boolean;
  /** Why it is being given up. */
  refusal?: TandemError;
  dropped?: boolean;
}

/** Reliable messages to the host. Each one's handlers run inside an update that also marks it, on top of the unconfirmed updates. */
export class Errands {
  readonly #replica: Replica;
  #open: Errand[] = [];
  /** These run again, ahead of the waiting ones, once nothing is open. */
  #refused: Errand[] = [];
  #waiting: Errand[] = [];

  constructor(replica: Replica) {
    this.#replica = replica;
  }

  /** Forgets the errands that the server has taken back. */
  drop(gone: (errand: Errand, open: boolean) => boolean = () => true): void {
    const keep = (list: Errand[]): Errand[] => list.filter((errand) => !(errand.dropped = gone(errand, list === this.#open)));
    [this.#open, this.#refused, this.#waiting] = [keep(this.#open), keep(this.#refused), keep(this.#waiting)];
  }

  /** A reset may bring back one that is still open. */
  add(errand: Errand): void {
    if (!this.#open.some((open) => open.errand === errand.errand)) this.#waiting.push(errand);
    this.run();
  }

  noteRefusal(update: number): void {
    for (const errand of this.#open) errand.blameless ||= errand.needs?.includes(update);
  }

  run(): void {
    if (!this.#open.length && this.#refused.length) this.#waiting.unshift(...this.#refused.splice(0).sort((a, b) => a.errand - b.errand));
    while (this.#waiting.length && !this.#refused.length && this.#open.length < mostOpen && this.#replica.present) {
      this.#runOne(this.#waiting.shift()!);
    }
  }

  #runOne(errand: Errand): void {
    const undo: Undo = [];
    // An update that fails before it is even sent, or that looked wrong here, would fail the same way again.
    let doubted = false;
    let sent = false;
    const batch: Batch = { ...newBatch(), suppose: (op) => void (doubted = !supposeAll(undo, [op]) || doubted) };
    batch.ops.push({ bytes: frame(OpKind.Handled, write().uint(errand.errand)), suppose: () => true, forsaken: () => !!errand.dropped });
    if (!errand.refusal) this.#transact(errand, batch, undo);
    batch.parts.push((error) => errand.dropped || this.#answered(errand, error, doubted || !sent));
    this.#open.push(Object.assign(errand, { needs: batch.needs, blameless: false }));
    errand.update = this.#replica.updates.send(batch);
    sent = true;
  }

  #transact(errand: Errand, batch: Batch, undo: Undo): void {
    const replica = this.#replica;
    for (const [id, { ops }] of replica.requests.open) {
      if (ops?.some((op) => op.suppose) && !ops[0]!.forsaken?.() && supposeAll(undo, ops)) batch.needs.push(id);
    }
    replica.updates.batch = batch;
    if (!replica.receive(errand)) batch.error ??= asError(`the handler of "${errand.name}" threw`);
    replica.updates.batch = undefined;
    rollBack(undo);
  }

  #answered(errand: Errand, error: TandemError | undefined, hopeless: boolean): void {
    this.#open = this.#open.filter((other) => other !== errand);
    if (!error) return errand.refusal && this.#replica.report("refused", { error: errand.refusal });
    if (!errand.blameless && error.limit !== "send_queue_bytes") {
      // A run from before a reset has marked it.
      if (errand.refusal && error.code === "not_found") return;
      if (hopeless || (errand.runs = (errand.runs ?? 0) + 1) >= mostRuns) errand.refusal ??= error;
    }
    this.#refused.push(errand);
  }
}

/** Applies all of the ops, or none. */
function supposeAll(undo: Undo, ops: Op[]): boolean {
  const start = undo.length;
  const succeeds = ops.every((op) => op.suppose?.(undo) ?? true);
  if (!succeeds) rollBack(undo, start);
  return succeeds;
}
