using System;
using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>What a room does while it has no headless host. With the last two, no player is ever host.</summary>
    public enum HostLoss
    {
        /// <summary>A player's peer is host meanwhile.</summary>
        AppointPlayer,
        /// <summary>The room has no host meanwhile.</summary>
        WaitForHost,
        /// <summary>The room ends.</summary>
        CloseRoom,
    }

    /// <summary>How to enter a room. The default seats one player, in a room of 8 that anybody can find.</summary>
    public sealed class RoomOptions
    {
        /// <summary>This peer's players, for couch play. All get a seat or none does. An empty name is the client's; no names is one player.</summary>
        public List<string> Players { get; } = new List<string>();

        /// <summary>Enters with no player.</summary>
        public bool Spectator { get; set; }

        /// <summary>Enters with no player, to be the host. The client needs a HostKey.</summary>
        public bool Headless { get; set; }

        /// <summary>Opens the room, or locks one that is created.</summary>
        public string Password { get; set; }

        /// <summary>Limits which rooms QuickJoin picks. A room that it creates gets the properties that must be equal.</summary>
        public List<Condition> Filter { get; } = new List<Condition>();

        /// <summary>A slot for the room to start from. This and the rest count only if the room is created.</summary>
        public string Load { get; set; }

        /// <summary>Like Load, for a file from Export or ExportSave.</summary>
        public byte[] Saved { get; set; }

        /// <summary>The number of seats: 8 if zero.</summary>
        public int MaxPlayers { get; set; }

        /// <summary>Keeps the room out of lists and quick joins.</summary>
        public bool Hidden { get; set; }

        /// <summary>Lets every peer with a player set the room's properties.</summary>
        public bool AnyoneWrites { get; set; }

        /// <summary>The properties that the room starts with.</summary>
        public List<Initial> With { get; } = new List<Initial>();

        /// <summary>How often streams are sent in a second: 20 if zero, 240 at most.</summary>
        public int SendRate { get; set; }

        /// <summary>Has the server pass on each stream value at once, which costs a packet for each sender and receiver.</summary>
        public bool NoBeat { get; set; }

        /// <summary>How long the seat of a peer that is away is held; 30 s if zero.</summary>
        public TimeSpan Grace { get; set; }

        /// <summary>How long the room outlives its last peer.</summary>
        public TimeSpan Linger { get; set; }

        /// <summary>What the room does while it has no headless host.</summary>
        public HostLoss HostLoss { get; set; }

        /// <summary>Has the server record the room.</summary>
        public bool Record { get; set; }

        internal byte[] Encode(string name)
        {
            bool seatless = Spectator || Headless;
            string problem = MaxPlayers < 0 || SendRate < 0 ? $"MaxPlayers ({MaxPlayers}) and SendRate ({SendRate}) cannot be negative"
                : seatless && Players.Count > 0 || Spectator && Headless ? "a peer has players, or is a spectator, or is headless"
                : Saved != null && !string.IsNullOrEmpty(Load) ? "a room starts from Load or from Saved, not from both"
                : Saved?.Length == 0 ? "the save is truncated: it has no bytes" : null;
            if (problem != null) throw new TandemException(ErrorCode.BadRequest, problem);

            List<string> players = seatless || Players.Count > 0 ? Players : new List<string> { "" };
            Writer w = new Writer().Flags(Headless).Text(name).Text(Password).Uint(players.Count);
            foreach (string player in players) w.Text(player);
            int settings = Condition.Write(w, Filter).Begin();
            w.Flags(Hidden, false, false, AnyoneWrites, NoBeat, Record).Uint(MaxPlayers).Uint(SendRate)
                .Time(Nanos.Of(Grace)).Time(Nanos.Of(Linger)).Uint((int)HostLoss).End(settings);
            Initial.WriteFields(w, With, null);
            return w.Text(Load).Bytes(Saved).ToArray();
        }
    }

    /// <summary>What an object starts as. By default its spawner owns it, anybody can take it, and it vanishes when its owner leaves.</summary>
    public sealed class SpawnOptions
    {
        /// <summary>The properties and the stream value that it starts with.</summary>
        public List<Initial> With { get; } = new List<Initial>();

        /// <summary>Makes it an object that is placed in a level: made once, for the host's role, however many peers spawn it.</summary>
        public string Key { get; set; }

        /// <summary>Limits its stream to the peers who watch that zone.</summary>
        public string Zone { get; set; }

        /// <summary>Gives it to the host's role: it follows whoever is host.</summary>
        public bool ForHost { get; set; }

        /// <summary>Passes it to the host's role when its owner leaves.</summary>
        public bool Keep { get; set; }

        /// <summary>Keeps other peers from taking it.</summary>
        public bool Locked { get; set; }

        /// <summary>Removes it when the round ends, and frees its Key.</summary>
        public bool PerRound { get; set; }
    }

    /// <summary>A property or a stream with a value, for a room or an object to start with.</summary>
    public sealed class Initial
    {
        internal string Key;
        internal Field Field;
        internal bool IsStream;

        internal Initial() { }

        /// <summary>Writes the properties, and returns the stream's value, if there is one.</summary>
        internal static byte[] WriteFields(Writer w, List<Initial> all, string kind)
        {
            Initial stream = all.FindLast(initial => initial.IsStream);
            if (stream != null && stream.Key != kind) throw new TandemException(ErrorCode.BadRequest, $"the stream of \"{stream.Key}\" objects is no part of this");
            List<Initial> properties = all.FindAll(initial => !initial.IsStream);
            w.Uint(properties.Count);
            foreach (Initial initial in properties) initial.Field.Write(w.Text(initial.Key));
            return stream?.Field.Value.Encoded;
        }
    }
}
