import { guard } from "./errors.js";

/** Removes a handler. */
export type Remove = () => void;

type Handler = (event: never) => void;

/** @internal Handlers by event, which may add and remove each other while they run. */
export class Emitter<Events> {
  #handlers = new Map<keyof Events, { call?: Handler }[]>();

  on<K extends keyof Events>(type: K, call: (event: Events[K]) => void): Remove {
    const entry: { call?: Handler } = { call };
    this.#handlers.set(type, [...(this.#handlers.get(type) ?? []), entry]);
    return () => {
      entry.call = undefined;
      this.#handlers.set(type, this.#handlers.get(type)!.filter((other) => other !== entry));
    };
  }

  has(type: keyof Events): boolean {
    return !!this.#handlers.get(type)?.length;
  }

  /** Reports whether no handler threw. */
  emit<K extends keyof Events>(type: K, event: Events[K]): boolean {
    let sound = true;
    for (const entry of this.#handlers.get(type) ?? []) sound = guard(() => entry.call?.(event as never)) && sound;
    return sound;
  }
}
