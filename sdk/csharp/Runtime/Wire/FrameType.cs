namespace Tandem.Wire
{
    // The numbers of docs/protocol.md.

    enum FrameType : byte
    {
        Streams = 1, Ping, Pong, Cast, Delivered, Seen,
        Hello = 16, Welcome, Answer, Entered, Commit, Removed, Reset, Page, Unwatch, Inherited, Reply, Redirect,
        Nodes = 30,
        Join = 64, Leave, Update, List,
        Save = 96, Export, ListSaves, ReadSave, DeleteSave,
        Submit = 104, ListScores, FetchGhost,
    }

    enum OpKind
    {
        Write = 1, Expect, Add, Spawn, Despawn, Take, Give, Lock, Stake, Release, Send, NextRound, Kick, Configure,
        Handled, HandOver, Watch, Move, Film, AddPlayer, RemovePlayer,
    }

    enum ChangeKind : long
    {
        Joined = 1, Left, Appointed, Written, Spawned, Despawned, Owned, Locked, Claimed, Released, Sent, RoundStarted,
        Configured, Presence, Watched, Moved, Sighted, Seated, Unseated,
    }
}
