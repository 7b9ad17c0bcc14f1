using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading.Tasks;

namespace Tandem.Conformance
{
    // The ops of docs/pipe.md that need no room.
    sealed partial class Driver
    {
        readonly Dictionary<long, IDisposable> watches = new Dictionary<long, IDisposable>();
        long lastWatch;

        Task<Record> Do(Record r)
        {
            string op = r.Text("op");
            if (op == "join" || op == "create" || op == "quick" || op == "leave") client.Unpause();
            var board = new Leaderboard(r.Text("board"), r.Flag("lower_wins") ? Direction.LowerWins : Direction.HigherWins);
            switch (op)
            {
                case "join": return Enter(r.Flag("create") || r.ContainsKey("load") ? client.JoinOrCreate(r.Text("room"), RoomOptionsOf(r)) : client.Join(r.Text("room"), RoomOptionsOf(r)));
                case "create": return Enter(client.Create(r.Text("room"), RoomOptionsOf(r)));
                case "quick": return Enter(client.QuickJoin(RoomOptionsOf(r)));
                case "list": return Gives(client.List(ListOptionsOf(r)), Describe);
                case "watch": return Watch(r, ++lastWatch);
                case "unwatch":
                    if (!watches.TryGetValue(r.Whole("watch"), out IDisposable watch)) throw new TandemException(ErrorCode.NotFound, "there is no such watch");
                    watches.Remove(r.Whole("watch"));
                    return AtOnce(watch.Dispose);
                case "drop":
                    client.Flush();
                    return AtOnce(client.Reconnect);
                case "pause": return AtOnce(client.Pause);
                case "unpause": return AtOnce(client.Unpause);
                case "connection":
                    return Task.FromResult(new Record
                    {
                        ["transport"] = client.Stats.Transport == Transport.Best ? "" : client.Stats.Transport.ToString().ToLowerInvariant(),
                        ["region"] = client.Region, ["reconnecting"] = client.Reconnecting, ["account"] = client.Account,
                    });
                case "regions": return Gives(client.Regions(), regions => new Record { ["regions"] = regions.Select(Describe) });
                case "saves": return Gives(client.Saves(), saves => new Record { ["saves"] = saves.Select(Describe) });
                case "unsave": return Done(client.DeleteSave(r.Text("slot")));
                case "score":
                    return Gives(board.Submit(client, r.Number("value"), Convert.FromBase64String(r.Text("ghost") ?? "")),
                        s => new Record { ["improved"] = s.Improved, ["best"] = s.Best.Value, ["rank"] = s.Best.Rank, ["total"] = s.Total });
                case "top":
                    return Gives(board.Top(client, (int)r.Whole("offset"), (int)r.Whole("limit")),
                        top => new Record { ["scores"] = top.Scores.Select(Describe), ["total"] = top.Total }.IfSet("rank", top.Rank > 0 ? (object)top.Rank : null));
                case "ghost": return Ghost(board, (int)r.Whole("rank", 1));
            }
            return DoInRoom(Room, r);
        }

        async Task<Record> Enter(Task<Room> joining)
        {
            barrier = joining;
            Room room = await joining;
            trackers.Clear();
            PrintEvents(room);
            return new Record { ["room"] = room.Name, ["created"] = room.Created, ["peer"] = room.Self, ["players"] = room.Self.Players, ["code"] = room.Code };
        }

        Task<Record> Watch(Record r, long number)
        {
            var first = new TaskCompletionSource<Record>();
            watches[number] = client.WatchList(ListOptionsOf(r), page =>
            {
                Record shown = Describe(page).IfSet("watch", number);
                if (!first.TrySetResult(shown)) Print(Event("rooms").With(shown));
            }, error => first.TrySetException(error));
            return first.Task;
        }

        async Task<Record> Ghost(Leaderboard board, int rank)
        {
            Ranking one = await board.Top(client, rank - 1, 1);
            if (one.Scores.Count == 0) throw new TandemException(ErrorCode.NotFound, "no score has that rank");
            return await Gives(board.Ghost(client, one.Scores[0]), ghost => new Record { ["score"] = Describe(one.Scores[0]), ["ghost"] = ghost });
        }

        static RoomOptions RoomOptionsOf(Record r)
        {
            var options = new RoomOptions
            {
                Spectator = r.Flag("spectator"), Headless = r.Flag("headless"), Password = r.Text("password"), MaxPlayers = (int)r.Whole("max"), Load = r.Text("load"),
                Hidden = r.Flag("hidden"), AnyoneWrites = r.Flag("anyone_writes"), Grace = TimeSpan.FromMilliseconds(r.Number("grace_ms")), SendRate = (int)r.Whole("rate"),
                HostLoss = r.Text("host_loss") == "wait" ? HostLoss.WaitForHost : r.Text("host_loss") == "close" ? HostLoss.CloseRoom : HostLoss.AppointPlayer,
            };
            options.Players.AddRange(r.List("players").Cast<string>());
            options.Filter.AddRange(FilterOf(r));
            options.With.AddRange(r.Nested("props").Select(field => new RoomProperty<object>(field.Key, false, r.List("listed").Contains(field.Key)).With(field.Value)));
            return options;
        }

        static ListOptions ListOptionsOf(Record r)
        {
            var options = new ListOptions { Joinable = r.Flag("joinable") };
            options.Filter.AddRange(FilterOf(r));
            return options;
        }

        static IEnumerable<Condition> FilterOf(Record r) => r.Nested("filter").Select(test => test.Value is Record
            ? new RoomProperty<object>(test.Key).Between(((Record)test.Value).Number("min"), ((Record)test.Value).Number("max"))
            : new RoomProperty<object>(test.Key).Equal(test.Value));

        static Record Describe(Page page) => new Record
        {
            ["rooms"] = page.Rooms.Select(l => new Record
            {
                ["room"] = l.Name, ["players"] = l.Players, ["max"] = l.MaxPlayers, ["code"] = l.Code, ["closed"] = l.Closed, ["has_password"] = l.HasPassword, ["props"] = Map(l.Properties),
            }),
        };

        static Record Describe(Region region) => new Record { ["name"] = region.Name, ["address"] = region.Address }
            .With(region.Error != null ? Failure(region.Error) : new Record { ["ping_ms"] = region.Ping.TotalMilliseconds });

        static Record Describe(Save s) => new Record { ["slot"] = s.Slot, ["when"] = s.When.UtcDateTime.ToString("s", CultureInfo.InvariantCulture) + "Z", ["version"] = s.Version, ["size"] = s.Size };
        static Record Describe(Score s) => new Record { ["name"] = s.Name, ["value"] = s.Value, ["rank"] = s.Rank, ["mine"] = s.Mine, ["has_ghost"] = s.HasGhost };
    }
}
