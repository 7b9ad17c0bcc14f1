using System;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>Declares the stream of one kind of object: the newest value of something that changes all the time. The last one always arrives.</summary>
    public sealed class StreamOf<T>
    {
        /// <summary>Declares the type of the streams of one kind of object.</summary>
        public StreamOf(string kind) { Kind = kind ?? throw new ArgumentNullException(nameof(kind)); }

        /// <summary>The kind of object that has this stream.</summary>
        public string Kind { get; }

        /// <summary>Writes the stream, or throws if this peer does not own the object. Call it every frame if you like: the newest value is sent at the room's rate.</summary>
        public void Set(RoomObject thing, T value)
        {
            Room room = thing.Room;
            room.CheckStream(thing, Kind);
            room.Scratch.Output.Clear();
            room.Scratch.Write(value);
            room.Publish(thing, room.Scratch.Output.Read(), room.Now, false);
        }

        /// <summary>False if there is no value, the object is of another kind, or the value is no T; the last also raises BadValue.</summary>
        public bool TryGet(RoomObject thing, out T value) => thing.Room.TryDecode(Kind, thing.Kind == Kind ? thing.Sample.Value.Read() : default(Reader), out value);

        /// <summary>A value for the stream to start with.</summary>
        public Initial With(T value) => new Initial { Key = Kind, IsStream = true, Field = new Field { Value = Value.From(value) } };

        /// <summary>Has handler called with each value that arrives, until the result is disposed.</summary>
        public IDisposable Handle(Room room, Action<RoomObject, T> handler)
        {
            Action<RoomObject> filter = thing =>
            {
                if (TryGet(thing, out T value)) handler(thing, value);
            };
            room.Streamed += filter;
            return new Subscription(() => room.Streamed -= filter);
        }
    }

    public sealed partial class Room
    {
        readonly CborReader packets = new CborReader();

        internal bool TryDecode<T>(string name, Reader bytes, out T value)
        {
            value = default(T);
            try { if (bytes.Left > 0) value = Codec.Decode<T>(bytes); }
            catch (TandemException e)
            {
                ReportBadValue(name, new TandemException(ErrorCode.BadValue, $"the value of \"{name}\" is no {typeof(T).Name}: {e.Message}"));
                return false;
            }
            return bytes.Left > 0;
        }

        /// <summary>The byte string that an object's stream holds, without a copy. It throws if that is something else.</summary>
        internal Reader PacketOf(RoomObject thing) => packets.Start(thing.Sample.Value.Read()).Content(CborKind.Bytes);
    }
}
