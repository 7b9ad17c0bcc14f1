import { fail, guard } from "./errors.js";

/** Removes a handler. */
export type Remove = () => void;

interface Entry {
  call?: (event: never) => void;
}

/** @internal Handlers by event, which may add and remove each other while they run. */
export class Emitter<Events> {
  readonly #handlers: Record<keyof Events, Entry[]>;

  /** It takes an empty list for each event, so that the compiler notices one that is left out. */
  constructor(handlers: Record<keyof Events, never[]>) {
    this.#handlers = handlers;
  }

  on<K extends keyof Events>(type: K, call: (event: Events[K]) => void): Remove {
    if (!Object.hasOwn(this.#handlers, type)) fail("bad_request", `there is no event "${String(type)}"; check its spelling`);
    const entry: Entry = { call };
    this.#handlers[type] = [...this.#handlers[type], entry];
    return () => {
      entry.call = undefined;
      this.#handlers[type] = this.#handlers[type].filter((other) => other !== entry);
    };
  }

  has(type: keyof Events): boolean {
    return !!this.#handlers[type].length;
  }

  /** Reports whether no handler threw. */
  emit<K extends keyof Events>(type: K, event: Events[K]): boolean {
    let sound = true;
    for (const entry of this.#handlers[type]) sound = guard(() => entry.call?.(event as never)) && sound;
    return sound;
  }
}
