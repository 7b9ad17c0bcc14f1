import { Client } from "./client.js";
import { fail } from "./errors.js";
import { Player } from "./room/peer.js";
import type { Room } from "./room/room.js";
import { Frame } from "./wire/frames.js";
import type { Reader } from "./wire/reader.js";
import type { Writer } from "./wire/writer.js";

/** A client or its room stands for its account, and so does a peer's first player. The others on its couch are its guests. */
export type Entrant = Client | Room | Player;

/** One entrant's best on a board. */
export interface Score {
  /** 1 for the best. */
  rank: number;
  name: string;
  /** A time that the Go client submits is in seconds. */
  value: number;
  account: string;
  /** Whether the account is this client's. */
  mine: boolean;
  hasGhost: boolean;
  /** @internal */
  ghostId: number;
}

export interface Standing {
  /** The submitted score if it improved on the last best, and otherwise that one. */
  best: Score;
  improved: boolean;
  total: number;
}

export interface Ranking {
  /** The best first. */
  scores: Score[];
  /** That of the entrant who asked, or zero if it has no score. */
  rank: number;
  total: number;
}

/** A leaderboard: each player's best score, in every version of the app. */
export interface Board {
  /** Done once the best is on the server's disk. After any failure it is safe to submit again. */
  submit(who: Entrant, value: number, ghost?: Uint8Array): Promise<Standing>;
  /** Reads `count` scores after the best `offset` ones; by default as many as the server gives. */
  top(who: Entrant, offset?: number, count?: number): Promise<Ranking>;
  /** Reads `count` scores with the entrant's in their middle, or none if it has none. */
  around(who: Entrant, count?: number): Promise<Ranking>;
  /** Fails with `not_found` if the score had none, or if that player has done better since. */
  ghost(who: Entrant, of: Score): Promise<Uint8Array>;
}

/** Declares a board. It exists from its first score on. The server's configuration overrides the direction. */
export function leaderboard(name: string, direction: "higherWins" | "lowerWins" = "higherWins"): Board {
  if (direction !== "higherWins" && direction !== "lowerWins") fail("bad_request", `a board's direction is "higherWins" or "lowerWins", not "${direction}"`);

  async function ask<T>(who: Entrant, type: Frame, fields: (w: Writer, player: number, term: number) => Writer, read: (r: Reader, score: () => Score) => T): Promise<T> {
    const client = who instanceof Client ? who : who.replica.client;
    if (who instanceof Player) who.replica.checkPresent();
    const player = who instanceof Player ? who.id || fail("not_found", "a spectator has no player") : 0;
    return client.requests.call(
      type,
      (w) => fields(w.text(name).flags(direction === "lowerWins"), player, client.room?.replica.term ?? 0),
      (r) => read(r, () => readScore(r.nested(), client.account)),
    );
  }

  const list = (who: Entrant, around: boolean, offset = 0, count = 0): Promise<Ranking> =>
    ask(who, Frame.ListScores, (w, player) => w.flags(around).uint(player, offset, count), (r, score) => ({ total: r.uint(), rank: r.uint(), scores: r.list(score) }));

  return {
    submit: (who, value, ghost) =>
      ask(who, Frame.Submit, (w, player, term) => w.uint(player, term).f64(value).bytes(ghost), (r, score) => ({ improved: r.flags()(0), total: r.uint(), best: score() })),
    top: (who, offset, count) => list(who, false, offset, count),
    around: (who, count) => list(who, true, 0, count),
    ghost: (who, of) => ask(who, Frame.FetchGhost, (w) => w.uint(of.ghostId || fail("not_found", "that score has no ghost")), (r) => r.bytes()),
  };
}

function readScore(r: Reader, own: string): Score {
  const [rank, account, , name, value, ghostId] = [r.uint(), r.text(), r.text(), r.text(), r.f64(), r.uint()];
  return { rank, name, value, account, mine: account === own, hasGhost: ghostId > 0, ghostId };
}
