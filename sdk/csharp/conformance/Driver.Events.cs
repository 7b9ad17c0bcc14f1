using System;
using System.Collections.Generic;
using System.Linq;

namespace Tandem.Conformance
{
    // What the pipe prints of a room.
    sealed partial class Driver
    {
        TandemException toldOf;

        static Record Event(string name) => new Record { ["event"] = name };
        static Dictionary<string, T> Map<T>(IEnumerable<KeyValuePair<string, T>> pairs) => pairs.ToDictionary(pair => pair.Key, pair => pair.Value);

        void PrintEvents(Room room)
        {
            Action<string, Record> tell = (name, fields) =>
            {
                if (!room.CatchingUp) Print(Event(name).With(fields));
            };
            room.PlayerJoined += p => tell("joined", new Record { ["player"] = p, ["peer"] = p.Peer, ["name"] = p.Name });
            room.PlayerLeft += p => tell("left", new Record { ["player"] = p });
            room.PeerAway += peer => peer.Players.ToList().ForEach(p => tell("away", new Record { ["player"] = p }));
            room.PeerBack += peer => peer.Players.ToList().ForEach(p => tell("back", new Record { ["player"] = p }));
            room.HostChanged += host => tell("host", new Record { ["peer"] = host });
            room.PropertyChanged += c =>
            {
                if (c.By != null)
                    tell("set", new Record { ["key"] = c.Key, ["value"] = c.Value }.IfSet("player", c.Holder as Player).IfSet("object", c.Holder as RoomObject).IfSet("deleted", !c.Value.Exists));
            };
            room.Claimed += (key, p) => tell("claimed", new Record { ["key"] = key, ["player"] = p });
            room.Released += (key, p) => tell("released", new Record { ["key"] = key, ["player"] = p });
            room.Received += m =>
            {
                tell("message", new Record { ["name"] = m.Name, ["value"] = m.Value, ["from"] = m.From }.IfSet("object", m.Object));
                if (m.ToHost) Output.Flush(); // it counts as handled once printed
            };
            room.Spawned += o => tell("spawned", Describe(o).IfSet("object", o));
            room.OwnerChanged += o => tell("owner", new Record { ["object"] = o, ["peer"] = o.Owner });
            room.LockChanged += o => tell("locked", new Record { ["object"] = o, ["locked"] = o.Locked });
            room.Despawned += o => tell("despawned", new Record { ["object"] = o });
            room.Streamed += o =>
            {
                if (!trackers.ContainsKey(o.Kind)) tell("stream", new Record { ["object"] = o, ["value"] = o.Stream });
            };
            room.ZoneChanged += o => tell("zone", new Record { ["object"] = o, ["zone"] = o.Zone });
            room.SightChanged += o => tell("sight", new Record { ["object"] = o, ["in_sight"] = o.InSight, ["stream"] = o.Stream });
            room.RoundStarted += round => tell("round", new Record { ["round"] = round });
            room.SettingsChanged += settings => tell("settings", Describe(settings));
            room.Reset += crashed => tell("reset", new Record().IfSet("crashed", crashed));
            room.Closed += error =>
            {
                if ((toldOf = error) != null) tell("closed", Failure(error));
            };
        }

        static Record Describe(Settings s) => new Record { ["max"] = s.MaxPlayers, ["hidden"] = s.Hidden, ["closed"] = s.Closed, ["has_password"] = s.HasPassword };

        static Record Describe(RoomObject o) => new Record { ["kind"] = o.Kind, ["owner"] = o.Owner, ["props"] = Map(o.Properties) }
            .IfSet("key", o.Key).IfSet("locked", o.Locked).IfSet("zone", o.Zone);

        static Record Describe(Room room) => new Record
        {
            ["state"] = new Record
            {
                ["room"] = room.Name, ["host"] = room.Host, ["props"] = Map(room.Properties), ["claims"] = Map(room.Claims),
                ["players"] = room.Players.Select(p => new Record { ["id"] = p, ["peer"] = p.Peer, ["name"] = p.Name, ["away"] = p.Peer.Away, ["props"] = Map(p.Properties) }),
                ["objects"] = room.Objects.Select(o => new Record { ["id"] = o, ["stream"] = o.Stream }.With(Describe(o))),
            },
            ["round"] = room.Round, ["settings"] = Describe(room.Settings), ["peers"] = room.Peers.Select(p => new Record { ["id"] = p, ["name"] = p.Name }),
        };
    }
}
