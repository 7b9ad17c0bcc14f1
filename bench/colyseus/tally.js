const BUCKETS_PER_MS = 100;
const BUCKETS = 10_000 * BUCKETS_PER_MS;

/** Counts the updates written in the measured time, and their ages on arrival. Times are in milliseconds. */
export class Tally {
  #from = Infinity;
  #until = Infinity;
  #expected = 0;
  #delivered = 0;
  #ages = new Uint32Array(BUCKETS);

  /**
   * @param {number} from
   * @param {number} until
   */
  countBetween(from, until) {
    this.#from = from;
    this.#until = until;
  }

  /**
   * @param {number} writtenAt
   * @param {number} receivers
   */
  sent(writtenAt, receivers) {
    if (this.#counts(writtenAt)) this.#expected += receivers;
  }

  /**
   * @param {number} writtenAt
   * @param {number} now
   */
  arrived(writtenAt, now) {
    if (!this.#counts(writtenAt)) return;
    this.#ages[Math.min(Math.floor((now - writtenAt) * BUCKETS_PER_MS), BUCKETS - 1)]++;
    this.#delivered++;
  }

  toJSON() {
    return {
      expected: this.#expected,
      delivered: this.#delivered,
      age_ms: { p50: this.#age(0.5), p99: this.#age(0.99) },
    };
  }

  /** @param {number} writtenAt */
  #counts(writtenAt) {
    return writtenAt >= this.#from && writtenAt < this.#until;
  }

  /** @param {number} quantile */
  #age(quantile) {
    let bucket = 0;
    for (let seen = this.#ages[0]; seen < quantile * this.#delivered; ) seen += this.#ages[++bucket];
    return bucket / BUCKETS_PER_MS;
  }
}
