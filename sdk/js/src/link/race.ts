import { TandemError } from "../errors.js";
import { min } from "../numbers.js";
import { type Counters, Link } from "./link.js";
import type { Network, Place, Transport } from "./network.js";

/** How long a route has before the next is tried beside it. */
const headStart = 1000;
/** The whole of a handshake. A session that has had a link tries afresh sooner. */
const firstPatience = 10000;
const busyPause = 400;

const unused = (): TandemError => new TandemError("unreachable", "the link is not needed");

interface Attempt {
  open(): Link;
  link?: Link;
  giveUpAt: number;
  error?: TandemError;
}

/** Dials routes, best first, until one gives a link. */
export class Race {
  /** When it is over, it has one of these. */
  link?: Link;
  error?: TandemError;
  readonly #attempts: Attempt[];
  readonly #alone: boolean;
  readonly #patience: number;
  #nextAt = 0;

  constructor(network: Network, places: Place[], transports: Transport[], counters: Counters, stirred: () => void, patience = firstPatience) {
    this.#patience = patience;
    this.#alone = places.length < 2;
    this.#attempts = places.flatMap((place) =>
      transports.map((transport) => ({ giveUpAt: 0, open: () => new Link(network, transport, place, counters, { stirred }) })),
    );
  }

  /** Returns when to call it again. */
  advance(now: number): number {
    let deadline = Infinity;
    for (const attempt of this.#attempts) {
      if (!attempt.link) {
        if (deadline < Infinity && now < this.#nextAt) return min(deadline, this.#nextAt);
        attempt.link = attempt.open();
        attempt.giveUpAt = now + this.#patience;
        this.#nextAt = now + headStart;
      }
      if (!attempt.error) deadline = min(deadline, this.#judge(now, attempt));
      // An answer from the only server settles it.
      if (this.#alone && attempt.error?.code !== "unreachable") this.error = attempt.error;
      if (this.link ?? this.error) return this.cancel();
    }
    if (deadline === Infinity) this.error = this.#attempts.findLast(({ link }) => link!.place === this.#attempts[0]!.link!.place)!.error;
    return deadline;
  }

  #judge(now: number, attempt: Attempt): number {
    let link = attempt.link!;
    if (link.busy && now >= link.heardAt + busyPause && now < attempt.giveUpAt) link = attempt.link = attempt.open();
    if (link.opened) {
      this.link = link;
    } else if (now >= attempt.giveUpAt || (link.error && !link.busy)) {
      link.close(new TandemError("unreachable", `no answer from ${link.place.address}`));
      attempt.error = link.error;
      return Infinity;
    }
    return link.busy ? link.heardAt + busyPause : attempt.giveUpAt;
  }

  cancel(): number {
    for (const { link } of this.#attempts) if (link !== this.link) link?.close(unused());
    return Infinity;
  }
}
