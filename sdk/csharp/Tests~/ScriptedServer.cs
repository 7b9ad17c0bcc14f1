using System;
using System.Collections.Generic;
using System.Linq;
using Tandem.Links;
using Tandem.Sessions;
using Tandem.Wire;

namespace Tandem.Tests
{
    /// <summary>The far end of a client's WebSocket, in virtual time. It acknowledges and answers pings; the test says the rest.</summary>
    sealed class ScriptedServer : INetwork, IMessageSocket
    {
        public const long Ada = 1, Dog = 3;

        public readonly List<string> Dialled = new List<string>();
        public readonly List<KeyValuePair<long, Frame>> Heard = new List<KeyValuePair<long, Frame>>();
        public bool Down, Hanging;
        public string[] Nodes = Array.Empty<string>();

        readonly Writer outgoing = new Writer();
        Func<long> pump;
        long counted, read;

        public long Now { get; private set; } = Nanos.Second;
        public bool HasUdp => false;
        public string Failure => Down ? "the server is down" : null;

        public static byte[] Frame(FrameType type, Func<Writer, Writer> fields) => new Writer().Byte((int)type).Bytes(fields(new Writer()).Read()).ToArray();

        public static byte[] Commit(ChangeKind kind, Func<Writer, Writer> fields) => Frame(FrameType.Commit, w => w.Uint(0).Uint(1).Uint((long)kind).Bytes(fields(new Writer()).Read()));

        /// <summary>Ada is host of "Dogs", with player 2 and a dog.</summary>
        public static Writer Snapshot(Writer w)
        {
            Writer settings = new Writer().Flags(false).Uint(8).Uint(20).Time(30 * Nanos.Second).Time(0).Uint(0);
            Writer header = new Writer().Text("Dogs").Text("CODE").Bytes(settings.Read()).Fixed(1).Fixed(1).Fixed(1).Fixed(Dog).Uint(Ada);
            Writer peer = new Writer().Uint(Ada).Text("Ada").Flags(false).Flags(false).Uint(0).Uint(1).Uint(2).Text("Ada").Uint(0).Text("ada");
            Writer dog = new Writer().Uint(Dog).Uint(Ada).Fixed(1).Flags(false).Text("dog").Text("").Text("").Uint(0).Uint(0);
            return w.Bytes(new Writer().Uint(1).Bytes(header.Read()).Uint(0).Uint(1).Bytes(peer.Read()).Uint(1).Bytes(dog.Read()).Uint(0).Uint(0).Read());
        }

        public Client Connect(string address = "localhost:1", ClientOptions options = null) => new Client(address, options ?? new ClientOptions(), this);

        public Room Enter(string address = "localhost:1")
        {
            Client client = Connect(address);
            var joining = client.Create("Dogs");
            Run(client, 10);
            Say(Frame(FrameType.Entered, w => Snapshot(w.Uint(1).Flags(true).Uint(Ada).Time(0).Time(0))));
            Run(client, 10);
            return joining.IsCompleted ? joining.Result : throw new InvalidOperationException("the join has not finished");
        }

        /// <summary>Lets time pass, in which a client, if given, polls.</summary>
        public void Run(Client client, int millis)
        {
            for (; millis > 0 && Rest(); millis--)
            {
                pump();
                client?.Poll();
            }
        }

        public void Say(byte[] frame) => SayMessage(new Writer().Byte(0).Raw(frame).ToArray());
        public void SayMessage(byte[] message) => outgoing.Bytes(message);
        public List<Reader> All(FrameType type) => Heard.Where(heard => heard.Value.Type == type).Select(heard => new Reader(heard.Value.Body)).ToList();

        public ILink Dial(Address address, Transport transport)
        {
            Dialled.Add(address.WebSocket.ToString());
            counted = read = outgoing.Length = 0;
            if (!Down && !Hanging) SayMessage(new byte[] { 6 });
            return new WebSocketLink(Now, () => this);
        }

        public void Send(Reader message)
        {
            int kind = message.Byte();
            if (kind > 2) return;
            SayMessage(new Writer().Byte(3).Uint(++counted).Uint(read += kind == 0 ? message.Left : 0).Uint(0).ToArray());
            while (message.Left > 0)
            {
                var frame = new Frame { Type = (FrameType)message.Byte(), Body = message.Bytes() };
                Heard.Add(new KeyValuePair<long, Frame>(Now, frame));
                if (frame.Type == FrameType.Hello) Say(Frame(FrameType.Welcome, Welcome));
                if (frame.Type == FrameType.Ping) SayMessage(new Writer().Byte(1).Raw(Frame(FrameType.Pong, w => w.Uint(new Reader(frame.Body).Uint()).Moment(Now).Uint(0))).ToArray());
            }
        }

        Writer Welcome(Writer w)
        {
            w.Uint(0).Time(Now).Time(Now).Time(Now).Uint(0).Uint(1).Uint(1).Uint(Nodes.Length);
            foreach (string node in Nodes) w.Text(node);
            return w.Text("ada").Text("").Uint(0);
        }

        public Reader Take()
        {
            var all = new Reader(outgoing.ToArray());
            outgoing.Clear();
            return all;
        }

        public bool Rest() => (Now += Nanos.Milli) > 0;
        public void Pump(Func<long> advance) => pump = advance;
        public void Wake() { }
        public void Stop() { }
        public void Flush() { }
        public void Close() { }
    }
}
