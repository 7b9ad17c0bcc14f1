import { asError, TandemError } from "./errors.js";
import { locate } from "./link/address.js";
import { newCounters } from "./link/link.js";
import type { Network } from "./link/network.js";
import { Race } from "./link/race.js";
import { max, min } from "./numbers.js";
import { pingFrame } from "./session/pulse.js";
import type { Session } from "./session/session.js";
import { Frame } from "./wire/frames.js";
import { Reader } from "./wire/reader.js";

/** One deployment of the game's servers, with rooms of its own. */
export interface Region {
  name: string;
  /** For `connect`. */
  address: string;
  /** The round trip from here, in milliseconds. Infinity if the region did not answer. */
  ping: number;
  error?: TandemError;
}

/** The region with this name, if it answered, and otherwise the best one. */
export const pickRegion = (regions: Region[], name?: string): Region | undefined =>
  regions.find((region) => region.name === name && !region.error) ?? regions[0];

const patience = 3000;
const pongs = 5;
/** Longer than a server holds a pong. */
const pingEvery = 50;

/** @internal Pings a region on a link with no Hello, so that it learns nothing of the player. */
export function measure(network: Network, session: Session, name: string, address: string): Promise<Region> {
  return new Promise<Region>((resolve) => {
    const giveUpAt = network.now() + patience;
    const trips: number[] = [];
    const race = new Race(network, [locate(address, session.entry)], session.transports, newCounters(), step);
    let cancel: (() => void) | undefined;
    let pingAt = 0;

    function unreliable(bytes: Uint8Array): void {
      for (const datagram = new Reader(bytes); datagram.left; ) {
        const [type, r] = [datagram.byte(), datagram.nested()];
        if (type !== Frame.Pong) continue;
        const [pinged, , held] = [r.moment(), r.moment(), r.moment()];
        trips.push(max(network.now() - pinged - held, 0));
      }
    }

    function step(): void {
      const now = network.now();
      let deadline = race.link ? Infinity : race.advance(now);
      const link = race.link;
      if (link) {
        link.owner = { stirred: step, unreliable };
        if (now >= pingAt) {
          link.sendDatagram(pingFrame(now));
          pingAt = now + pingEvery;
        }
        deadline = min(link.flush(now), pingAt);
      }
      const error = session.error ?? race.error ?? link?.error;
      cancel?.();
      if (trips.length < pongs && now < giveUpAt && !error) {
        cancel = network.after(min(deadline, giveUpAt) - now, step);
        return;
      }
      race.cancel();
      link?.close(new TandemError("closed", "measured"));
      resolve({ name, address, ping: min(...trips), error: trips.length ? undefined : (error ?? asError(`no answer from ${address}`, "unreachable")) });
    }

    step();
  }).catch((thrown) => ({ name, address, ping: Infinity, error: asError(thrown) }));
}
