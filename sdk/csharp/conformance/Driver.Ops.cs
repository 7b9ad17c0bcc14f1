using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Tandem.Motion;

namespace Tandem.Conformance
{
    // The ops of docs/pipe.md that need a room.
    sealed partial class Driver
    {
        readonly Dictionary<string, Tracker> trackers = new Dictionary<string, Tracker>();

        Task<Record> DoInRoom(Room room, Record r)
        {
            RoomObject thing = room.GetObject(r.Whole("object"));
            Player player = r.Any("player") != null ? room.GetPlayer(r.Whole("player")) : null;
            string key = r.Text("key");
            switch (r.Text("op"))
            {
                case "leave": return Done(barrier = room.Leave());
                case "seat": return Gives("player", room.AddPlayer(r.Text("name")));
                case "unseat": return Done(player.Leave());
                case "set":
                case "delete":
                    bool perRound = r.Flag("per_round");
                    return Done(player != null ? Write(new PlayerProperty<Value>(key, perRound), player, r)
                        : thing.Id != 0 ? Write(new ObjectProperty<Value>(key, perRound), thing, r) : Write(new RoomProperty<Value>(key, perRound, r.Flag("listed")), room, r));
                case "add":
                    long least = r.Whole("min", long.MinValue), most = r.Whole("max", long.MaxValue), amount = r.Whole("amount", 1);
                    return Gives("value", player != null ? new PlayerCounter(key, least, most, r.Flag("shared")).Add(player, amount) : new RoomCounter(key, least, most, r.Flag("shared")).Add(room, amount));
                case "claim": return Done((player ?? room.Me ?? room.GetPlayer(0)).Claim(key, r.Flag("hold"), r.Flag("per_round")));
                case "release": return Done(room.Release(key));
                case "update": return Done(room.Update(() => r.List("ops").ForEach(op => DoInRoom(room, (Record)op))));
                case "spawn": return Gives("object", room.Spawn(r.Text("kind"), SpawnOptionsOf(r)));
                case "take": return Done(thing.Take());
                case "give": return Done(r.Any("to") is string ? thing.GiveToHost() : thing.Give(room.GetPeer(r.Whole("to"))));
                case "lock": return Done(thing.SetLocked(r.Any("locked") as bool? ?? true));
                case "despawn": return Done(thing.Despawn());
                case "stream": return AtOnce(() => new StreamOf<Value>(thing.Kind).Set(thing, r.Value("value")));
                case "move": return Done(thing.SetZone(r.Text("zone")));
                case "zones": return Done(r.Any("zones") == null ? room.WatchAllZones() : room.WatchZones(r.List("zones").Cast<string>().ToArray()));
                case "send":
                    return Done(thing.Id == 0 ? new Message<Value>(r.Text("name"), r.Flag("unreliable"), r.Flag("per_round")).Send(room, TargetOf(room, r), r.Value("value"))
                        : new Rpc<Value>(r.Text("name"), r.Flag("unreliable"), r.Flag("per_round")).Send(thing, TargetOf(room, r), r.Value("value")));
                case "round": return Gives(Done(room.NextRound()), _ => new Record { ["round"] = room.Round });
                case "kick": return Done(room.Kick(room.GetPeer(r.Whole("peer")), r.Text("reason")));
                case "hand_over": return Done(room.HandOver(room.GetPeer(r.Whole("peer"))));
                case "configure": return Done(room.Update(() => Configure(room, r)));
                case "tally":
                    var sum = new RoomProperty<long>(key);
                    return AtOnce(() => new Message<long>(r.Text("name")).Handle(room, (_, n) => sum.Set(room, sum.Get(room) + n)));
                case "track":
                    if (trackers.TryGetValue(r.Text("kind"), out Tracker old)) old.Dispose();
                    var options = new MotionOptions { Predict = r.Flag("predict"), Delay = TimeSpan.FromMilliseconds(r.Number("delay_ms")) };
                    return AtOnce(() => trackers[r.Text("kind")] = new Tracker(room, r.Text("kind"), options));
                case "pose": case "shown": return Task.FromResult(DoPose(thing, r));
                case "save": return Done(room.Save(r.Text("slot")));
                case "state": return Task.FromResult(Describe(room));
                case "time": return Task.FromResult(new Record { ["time_ms"] = room.Time.TotalMilliseconds });
            }
            throw new TandemException(ErrorCode.BadRequest, "there is no such op");
        }

        Task Write<THolder>(PropertyOf<THolder, Value> property, THolder holder, Record r) where THolder : class, IHolder => Room.Update(() =>
        {
            if (r.ContainsKey("expect")) property.Expect(holder, r.Value("expect"));
            if (r.Text("op") == "set") property.Set(holder, r.Value("value"));
            else property.Delete(holder);
        });

        Record DoPose(RoomObject thing, Record r)
        {
            if (!trackers.TryGetValue(thing.Kind, out Tracker tracker)) throw new TandemException(ErrorCode.NotFound, "no object of a tracked kind has that id");
            var answer = new Record { ["time_ms"] = tracker.Time(thing).TotalMilliseconds };
            if (r.Text("op") == "pose")
            {
                List<double> at = r.List("position").ConvertAll(Json.Number), turn = r.List("rotation").ConvertAll(Json.Number);
                tracker.Set(thing, new Pose
                {
                    Position = new Vec3(at[0], at[1], at[2]), Rotation = turn.Count == 0 ? Quat.Identity : new Quat(turn[0], turn[1], turn[2], turn[3]),
                    Teleport = r.Flag("teleport"), Carrier = r.Whole("carrier"),
                });
                return answer;
            }
            if (!tracker.TryGet(thing, out Pose p)) return new Record { ["position"] = null };
            answer["position"] = new[] { p.Position.X, p.Position.Y, p.Position.Z };
            answer["rotation"] = new[] { p.Rotation.X, p.Rotation.Y, p.Rotation.Z, p.Rotation.W };
            return answer;
        }

        static void Configure(Room room, Record r)
        {
            if (r.ContainsKey("max")) room.SetMaxPlayers((int)r.Whole("max"));
            if (r.ContainsKey("hidden")) room.SetHidden(r.Flag("hidden"));
            if (r.ContainsKey("closed")) room.SetClosed(r.Flag("closed"));
            if (r.ContainsKey("password")) room.SetPassword(r.Text("password"));
        }

        static SpawnOptions SpawnOptionsOf(Record r)
        {
            var options = new SpawnOptions
            {
                Keep = r.Flag("keep"), ForHost = r.Flag("for_host"), Key = r.Text("key"), Locked = r.Flag("locked"), Zone = r.Text("zone"), PerRound = r.Flag("per_round"),
            };
            options.With.AddRange(r.Nested("props").Select(field => new ObjectProperty<object>(field.Key).With(field.Value)));
            if (r.ContainsKey("stream")) options.With.Add(new StreamOf<object>(r.Text("kind")).With(r.Any("stream")));
            return options;
        }

        static Target TargetOf(Room room, Record r)
        {
            if (r.Any("zone") != null) return Target.Zone(r.Text("zone"));
            if (r.Any("to") is long) return room.GetPeer(r.Whole("to"));
            if (r.Any("to") is List<object>) return Target.Peers(r.List("to").Select(id => room.GetPeer((long)id)).ToArray());
            string to = r.Text("to");
            return to == "all" ? Target.All : to == "host" ? Target.Host : to == "owner" ? Target.Owner : Target.Others;
        }
    }
}
