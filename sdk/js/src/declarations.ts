import type { RoomObject } from "./room/object.js";
import type { Player } from "./room/peer.js";
import type { Room } from "./room/room.js";

declare const types: unique symbol;

/** A name, and the type of the values that go under it. Wherever one is taken, a plain name will do, for `unknown`. */
export interface Declared<T> {
  readonly key: string;
  /** Tests what other peers send. A value that fails is not shown, and gives a `badValue` event. */
  check?(value: unknown): value is T;
}

export interface PropertyOptions<T> extends Omit<Declared<T>, "key"> {
  /** `nextRound` clears it, and a write from an earlier round is refused. */
  perRound?: boolean;
  /** Shows a room's property in the room list, where filters can test it. */
  listed?: boolean;
}

/** A named value on a holder: reliable, ordered, and part of what a late joiner gets. */
export interface Property<Holder, T> extends Declared<T>, PropertyOptions<T> {
  /** @internal */
  holder?: "room" | "player" | "object";
  readonly [types]?: (holder: Holder, value: T) => T;
}

export interface CounterOptions extends PropertyOptions<number> {
  /** Lets every peer add to it, once a peer that may write it has set it. */
  shared?: boolean;
}

/** A property that holds a whole number within bounds. The server does the adding. */
export interface Counter<Holder> extends Property<Holder, number>, CounterOptions {
  readonly bounds: readonly [least: number, most: number];
}

export interface MessageOptions<T> extends Omit<Declared<T>, "key"> {
  /** One from an earlier round is refused. */
  perRound?: boolean;
  /** It goes outside the room's order, arrives whole or not at all, and nothing waits for it. */
  unreliable?: boolean;
}

/** A named value that peers send each other. A late joiner never sees it. */
export interface Message<T> extends Declared<T>, MessageOptions<T> {
  readonly [types]?: (value: T) => T;
}

/** The stream of one kind of object. Old values are skipped, and the last one always arrives. */
export interface Stream<T> extends Declared<T> {
  readonly [types]?: (value: T) => T;
}

const propertyOf = <Holder>(holder: Property<Holder, unknown>["holder"]) =>
  <T>(key: string, options?: PropertyOptions<T>): Property<Holder, T> => ({ ...options, key, holder });

const counterOf = <Holder>(holder: Property<Holder, unknown>["holder"]) =>
  (key: string, least: number, most: number, options?: CounterOptions): Counter<Holder> => ({ ...options, key, holder, bounds: [least, most] });

/** Declares a property of the room, which the host writes. */
export const roomProperty = /* @__PURE__ */ propertyOf<Room>("room");
/** Declares a property of players. A player's peer or the host writes it. */
export const playerProperty = /* @__PURE__ */ propertyOf<Player>("player");
/** Declares a property of objects, which the owner writes. */
export const objectProperty = /* @__PURE__ */ propertyOf<RoomObject>("object");

export const roomCounter = /* @__PURE__ */ counterOf<Room>("room");
export const playerCounter = /* @__PURE__ */ counterOf<Player>("player");
export const objectCounter = /* @__PURE__ */ counterOf<RoomObject>("object");

export const message = <T>(name: string, options?: MessageOptions<T>): Message<T> => ({ ...options, key: name });

/** Declares that objects of a kind stream values of type T. */
export const stream = <T>(kind: string, options?: Omit<Declared<T>, "key">): Stream<T> => ({ ...options, key: kind });

/** The properties that a room or an object starts with: by name, or as pairs of a declaration and a value. */
export type Initial<Holder> = Record<string, unknown> | readonly (readonly [Omit<Property<Holder, unknown>, typeof types> | string, unknown])[];

/** @internal */
export const declared = <D extends object>(name: D | string): D => (typeof name === "string" ? ({ key: name } as D) : name);
