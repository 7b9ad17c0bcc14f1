import { abs, clamp, max, min, pushWithin, quantile } from "../numbers.js";

const window = 64;
/** Readings expire, because two crystals drift apart. */
const oldest = 30000;
/** A smaller error is worked off unnoticeably. A larger one is jumped over, or waited out at a crawl. */
const largeError = 100;
const slewTime = 400;
/** A lone reading may be of a Hello that an outage held up. */
const fewReadings = 8;
const longestFirstDelay = 400;
/** Browsers round their clocks to as much as a millisecond. */
const roundingSlack = 2;

/** An estimate of the server's clock: docs/protocol.md, "The clock". */
export class Clock {
  /** What to add to the client's clock for the server's when a packet arrives. */
  uplink = 0;
  #readings: { at: number; up: number; down: number }[] = [];
  #learned = 0;
  #offset?: number;
  #target = 0;
  #slewed = 0;
  #crawling = false;

  get learning(): boolean {
    return this.#learned < window * 0.75;
  }

  observe(now: number, pinged: number, received: number, sent: number): void {
    let up = received - pinged;
    let down = now - sent;
    if (up + down < -largeError || pinged > now + roundingSlack) return;
    if (this.#offset !== undefined) this.now(now);
    const readings = (this.#readings = this.#readings.filter(({ at }) => now - at <= oldest));
    pushWithin(readings, { at: now, up, down }, window);
    this.#learned++;
    for (let i = readings.length - 1; i--; ) {
      const older = readings[i]!;
      // No round trip is shorter than nothing, unless a clock has stood still since.
      if (min(up, older.up) + min(down, older.down) < -roundingSlack) {
        readings.splice(0, i + 1);
        this.#learned = readings.length;
        break;
      }
      up = min(up, older.up);
      down = min(down, older.down);
    }
    this.#target = min((up - down) / 2, readings.length < fewReadings ? longestFirstDelay - down : Infinity);
    // A jittery peer sends earlier, rather than keep a whole room waiting.
    this.uplink = min(quantile(readings.slice(-24).map((reading) => reading.up), 0.7), up + largeError);
    if (this.#target - (this.#offset ?? Infinity) > largeError) this.#offset = this.#target;
  }

  /** It never runs backwards. */
  now(now: number): number {
    this.#offset ??= this.#target;
    const gap = this.#target - this.#offset;
    this.#crawling = gap < -largeError || (this.#crawling && gap < 0);
    const most = max(now - this.#slewed, 0) * (this.#crawling ? 0.9 : clamp(abs(gap) / slewTime, 0.0005, 0.05));
    this.#slewed = now;
    return now + (this.#offset += clamp(gap, -most, most));
  }
}
