/** What kind of failure a {@link TandemError} is. Codes are the same in every SDK, and never change. */
export type ErrorCode =
  | "bad_request" | "bad_value" | "banned" | "closed" | "conflict" | "expired" | "kicked" | "limit_reached"
  | "not_found" | "not_host" | "not_in_room" | "not_owner" | "old_round" | "out_of_range" | "outcome_unknown"
  | "protocol_error" | "room_closed" | "room_exists" | "room_full" | "room_not_found" | "taken" | "too_large"
  | "unauthorized" | "unavailable" | "unreachable" | "wrong_key" | "wrong_password" | "wrong_protocol" | "wrong_version";

/** What every failure of this package is. */
export class TandemError extends Error {
  override name = "TandemError";

  constructor(
    readonly code: ErrorCode,
    message: string,
    /** The name of the limit that was passed, if one was. */
    readonly limit?: string,
  ) {
    super(message);
  }
}

/** @internal */
export function fail(code: ErrorCode, message: string, limit?: string): never {
  throw new TandemError(code, message, limit);
}

/** @internal */
export const asError = (thrown: unknown, code: ErrorCode = "bad_request"): TandemError =>
  thrown instanceof TandemError ? thrown : new TandemError(code, String(thrown));

/** @internal Runs the game's code. As with an EventTarget, what it throws is uncaught and stops nothing here. */
export function guard(call: () => void): boolean {
  try {
    call();
    return true;
  } catch (thrown) {
    queueMicrotask(() => {
      throw thrown;
    });
    return false;
  }
}

/** @internal */
export function checkRange(name: string, value: number, least: number, most: number, code: ErrorCode = "bad_request"): number {
  return value >= least && value <= most ? value : fail(code, `${name} is ${value}, but must be from ${least} to ${most}`);
}
