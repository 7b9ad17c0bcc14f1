using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;
using Tandem.Links;
using Tandem.Wire;

namespace Tandem.Tests
{
    static class SessionTests
    {
        static readonly RoomProperty<int> Level = new RoomProperty<int>("level");

        public static void AnUpdateIsTheProtocolsExample()
        {
            var server = new ScriptedServer();
            Room room = server.Enter();
            Level.Set(room, 3);
            server.Run(room.Client, 1);
            Assert.Equal(Hex.Of(server.All(FrameType.Update).Single().Rest()), "02010101010c0000056c6576656c0001030000");
        }

        public static void AStreamSetEveryMillisecondLeavesOnceForEachBeat()
        {
            var server = new ScriptedServer();
            Room room = server.Enter();
            for (int i = 0; i < 1000; i++)
            {
                new StreamOf<int>("dog").Set(room.GetObject(ScriptedServer.Dog), i);
                server.Run(room.Client, 1);
            }
            var sent = server.Heard.Where(heard => heard.Value.Type == FrameType.Streams).ToList();
            Assert.Equal(sent.Count, 20);
            foreach (var frame in sent) Assert.Equal($"{frame.Key % room.Period} {frame.Value.Body[1]}", $"0 {0xc0 | frame.Key / room.Period % 64}");
        }

        public static void AGameThatLoadsStaysConnectedAndSaysThatItIsStalled()
        {
            var server = new ScriptedServer();
            Room room = server.Enter();
            room.Client.Pause();
            server.Run(null, 9000);
            Assert.Equal(server.All(FrameType.Ping).Last().Rest().Last(), (byte)2);
            server.Run(null, 1100);
            Assert.Equal(server.All(FrameType.Ping).Last().Rest().Last(), (byte)3);
            Assert.Equal(server.Dialled.Count, 1);
        }

        public static void ALostServerIsGivenUpAfterTheGrace()
        {
            var server = new ScriptedServer();
            Room room = server.Enter();
            server.Down = true;
            Task open = Level.Set(room, 3);
            server.Run(room.Client, 32000);
            Assert.That(room.Client.Reconnecting && !open.IsCompleted, "the client to keep trying");
            server.Run(room.Client, 2100);
            Assert.Equal(room.Error.Code, ErrorCode.Unreachable);
            Assert.Fails(ErrorCode.OutcomeUnknown, () => room.Client.Wait(open));
        }

        public static void ADialThatHangsDoesNotHoldUpAResume()
        {
            var server = new ScriptedServer();
            Client client = server.Enter().Client;
            server.Run(client, 2000);
            server.Hanging = true;
            client.Reconnect();
            server.Run(client, 100);
            server.Hanging = false;
            server.Run(client, 1000);
            Assert.Equal(server.All(FrameType.Hello).Count, 2);
        }

        public static void NoAddressGetsLessSecurityThanItAskedFor()
        {
            Func<string, string, string> outcome = (address, token) =>
            {
                var server = new ScriptedServer();
                Client client = server.Connect(address, new ClientOptions { Token = token });
                server.Run(client, 5);
                return server.Dialled.SingleOrDefault() ?? client.Error.CodeName;
            };
            Assert.Equal(outcome("https://game.test/eu/", "jwt"), "wss://game.test/eu/ws");
            Assert.Equal(outcome("ws://game.test:7", null), "ws://game.test:7/ws");
            Assert.Equal(outcome("[::1]:7#KEY", "jwt"), "ws://[::1]:7/ws");
            Assert.Equal(outcome("ws://game.test:7", "jwt"), "unauthorized");
            foreach (string refused in new[] { "game.test:7", "game.test:7#KEY", "wss://game.test#KEY", "ws://game.test#KEY", "http://game.test", "", "localhost:x" })
                Assert.Equal(outcome(refused, null), "bad_request", refused);
        }

        public static void OnlyAPlainClientFollowsARedirectInPlain()
        {
            foreach (string first in new[] { "ws://a.test", "wss://a.test", "localhost:1" })
                foreach (string next in new[] { "b.test:7#KEY", "ws://b.test:7" })
                {
                    var server = new ScriptedServer();
                    Client client = server.Enter(first).Client;
                    server.Say(ScriptedServer.Frame(FrameType.Redirect, w => w.Flags(false).Text(next).Uint(0).Uint(0)));
                    server.Run(client, 10);
                    Assert.Equal(client.Error?.CodeName ?? server.Dialled.Last(), first == "ws://a.test" ? "ws://b.test:7/ws" : "unreachable");
                }
        }

        public static void ATokenFollowsNoRedirectToAServerThatCannotBeVerified()
        {
            var server = new ScriptedServer();
            Client client = server.Enter("ws://localhost:1").Client;
            client.SetToken("jwt");
            server.Say(ScriptedServer.Frame(FrameType.Redirect, w => w.Flags(false).Text("b.test:7#KEY").Uint(0).Uint(0)));
            server.Run(client, 10);
            Assert.That(client.Error.Message.Contains("login token") && server.Dialled.Count == 1, "the token to stay behind");
        }

        public static void ThreeNodesFromEarlierWelcomesAreStillAsked()
        {
            var server = new ScriptedServer { Nodes = new[] { "localhost:2", "localhost:3", "localhost:4", "localhost:5", "localhost:6" } };
            Client client = server.Enter().Client;
            server.Nodes = new[] { "localhost:3" };
            client.Reconnect();
            server.Run(client, 2000);
            server.Dialled.Clear();
            server.Down = true;
            server.Run(client, 500);
            Assert.Equal(string.Join(" ", server.Dialled.Select(url => new Uri(url).Port)), "1 3 2 4 5");
        }

        public static void AClientAsksToHearOfNodesAndDoesNotCountThatFrame()
        {
            var server = new ScriptedServer { Nodes = new[] { "localhost:2" } };
            Client client = server.Enter().Client;
            server.Say(ScriptedServer.Frame(FrameType.Nodes, w => w.Uint(1).Text("localhost:3")));
            server.Run(client, 2000);
            server.Dialled.Clear();
            server.Down = true;
            server.Run(client, 500);
            Assert.Equal(string.Join(" ", server.Dialled.Select(url => new Uri(url).Port)), "1 3 2");

            server.Down = false;
            server.Run(client, 2000);
            Reader hello = server.All(FrameType.Hello)[1];
            Assert.Equal(hello.Uint(), 1, "as the features");
            for (int texts = 0; texts < 6; texts++) hello.Text();
            hello.Time();
            hello.Bytes();
            hello.Uint();
            hello.Flags();
            Assert.Equal(hello.Uint(), 1, "frames taken, where only Entered counts");
        }

        public static void AResetKeepsTheGamesReferencesAndFailsWhatWasOpen()
        {
            var server = new ScriptedServer();
            Room room = server.Enter();
            RoomObject dog = room.Objects[0];
            Task open = Level.Set(room, 3);
            server.Say(ScriptedServer.Frame(FrameType.Reset, w => ScriptedServer.Snapshot(w.Uint(2)).Flags(true)));
            Assert.Fails(ErrorCode.OutcomeUnknown, () => room.Client.Wait(open));
            Assert.That(room.Objects[0] == dog && dog.Mine, "the same dog");
        }

        public static void NoBytesFromAServerBreakAClient()
        {
            byte[][] sound =
            {
                ScriptedServer.Frame(FrameType.Reset, w => ScriptedServer.Snapshot(w.Uint(0)).Flags(true)),
                ScriptedServer.Frame(FrameType.Answer, w => w.Uint(2).Text("").Uint(1).Int(4)),
                ScriptedServer.Frame(FrameType.Page, w => w.Uint(3).Uint(0).Uint(1).Bytes(new Writer().Uint(1).Flags(false).Text("a").Text("b").Uint(1).Uint(8).Uint(0).Read())),
                ScriptedServer.Frame(FrameType.Reply, w => w.Uint(4).Text("").Uint(1).Bytes(new Writer().Text("a").Time(1).Text("b").Uint(1).Read())),
                ScriptedServer.Frame(FrameType.Redirect, w => w.Flags(true).Text("localhost:2").Uint(0).Uint(0)),
                ScriptedServer.Frame(FrameType.Streams, w => w.Uint(1).Byte(0).Uint(5).Uint(3).Uint(1).Uint(1).Int(0).Bytes(new byte[] { 1 })),
                ScriptedServer.Commit(ChangeKind.Joined, w => w.Flags(false).Uint(4).Text("Bo").Uint(1).Uint(5).Text("Bo").Text("bo")),
                ScriptedServer.Commit(ChangeKind.Written, w => w.Uint(1).Uint(0).Uint(3).Text("a").Flags(true).Bytes(new byte[] { 1 }).Uint(0)),
                ScriptedServer.Commit(ChangeKind.Sent, w => w.Flags(false).Uint(1).Uint(1).Uint(3).Text("a").Bytes(new byte[] { 1 }).Uint(0)),
                ScriptedServer.Commit(ChangeKind.Owned, w => w.Uint(3).Uint(0).Uint(2).Bytes(new byte[] { 1 }).Fixed(1).Time(1)),
            };
            int refused = 0, all = 0;
            foreach (byte[] message in Mutations.Of(sound.Select(frame => new[] { (byte)(frame[0] < 16 ? 1 : 0) }.Concat(frame).ToArray()), 800))
            {
                var server = new ScriptedServer();
                Room room = server.Enter();
                Task[] open = { room.Spawn("cat"), room.Client.List(), room.Client.Saves() };
                server.SayMessage(message);
                server.Run(room.Client, 3);
                refused += room.Client.Error?.Code == ErrorCode.ProtocolError ? 1 : 0;
                all++;
                room.Client.Dispose();
                Assert.That(open.All(task => task.IsCompleted), "every task to end after " + Hex.Of(message));
            }
            Assert.That(refused > 0 && refused < all, "some to be refused and some taken");
        }

        public static void NoBytesBreakTheWebSocketsFraming()
        {
            foreach (byte[] bytes in Mutations.Of(new[] { Hex.Bytes("8203010203"), Hex.Bytes("827e00020102"), Hex.Bytes("890100") }, 500))
            {
                var data = new Writer();
                try { WebSocketFraming.ReadFrame(new MemoryStream(bytes), data, new Writer(), out bool _); }
                catch (IOException) { }
                Assert.That(data.Length < Math.Max(bytes.Length, 1) && data.Array.Length <= WebSocketLink.LongestMessage, "a bounded message from " + Hex.Of(bytes));
            }
        }
    }
}
