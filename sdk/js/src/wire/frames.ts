// The numbers of docs/protocol.md, under its names.

export const enum Frame {
  Streams = 1, Ping, Pong, Cast, Delivered, Seen,
  Hello = 16, Welcome, Answer, Entered, Commit, Removed, Reset, Page, Unwatch, Inherited, Reply, Redirect,
  Nodes = 30,
  Join = 64, Leave, Update, List,
  Save = 96, Export, ListSaves, ReadSave, DeleteSave,
  Submit = 104, ListScores, FetchGhost,
}

export const enum OpKind {
  Write = 1, Expect, Add, Spawn, Despawn, Take, Give, Lock, Stake, Release, Send, NextRound, Kick, Configure, Handled,
  HandOver, Watch, Move, Film, AddPlayer, RemovePlayer,
}

export const enum Change {
  Joined = 1, Left, Appointed, Written, Spawned, Despawned, Owned, Locked, Claimed, Released, Sent, RoundStarted,
  Configured, Presence, Watched, Moved, Sighted, Seated, Unseated,
}
