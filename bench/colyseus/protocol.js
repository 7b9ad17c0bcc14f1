export const ROOM_TYPE = "relay";

/** The message type of one or more updates. A number takes one byte on the wire. */
export const UPDATES = 0;
