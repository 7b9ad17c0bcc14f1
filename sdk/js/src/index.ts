export { type Board, type Entrant, leaderboard, type Ranking, type Score, type Standing } from "./board.js";
export { type Client, type ClientEvents, connect, type Save, type Stats } from "./client.js";
export {
  type Counter, type CounterOptions, type Initial, type Message, message, type MessageOptions, objectCounter, objectProperty,
  playerCounter, playerProperty, type Property, type PropertyOptions, roomCounter, roomProperty, type Stream, stream,
} from "./declarations.js";
export type { Remove } from "./emitter.js";
export { type ErrorCode, TandemError } from "./errors.js";
export { loadIdentity, newIdentity } from "./identity.js";
export type { Rules } from "./input/rules.js";
export { field, type Shape, type Shaped } from "./input/shape.js";
export { type InputSync, syncInputs } from "./input/sync.js";
export type { Transport } from "./link/network.js";
export { type Filter, fromListing, type Listing, type ListOptions, type Page, type RoomOptions } from "./lobby.js";
export type { MotionOptions } from "./motion/options.js";
export type { Animation, Pose, PoseInit } from "./motion/pose.js";
export { fromAngle, type Quat, toAngle } from "./motion/rotation.js";
export { track, type Tracker } from "./motion/tracker.js";
export type { Vec3 } from "./motion/vector.js";
export { pickRegion, type Region } from "./regions.js";
export type { RoomEvents } from "./room/events.js";
export type { RoomObject, SpawnOptions } from "./room/object.js";
export type { ClaimOptions, Peer, Player } from "./room/peer.js";
export type { Room, Settings } from "./room/room.js";
export type { SendOptions, Target } from "./room/send.js";
export type { Options } from "./session/session.js";
export { Value } from "./wire/value.js";
