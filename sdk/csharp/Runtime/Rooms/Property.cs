using System;
using System.Threading.Tasks;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>Declares a named value on a holder. It is reliable, ordered, and part of what a late joiner gets.</summary>
    public abstract class PropertyOf<THolder, T> where THolder : class, IHolder
    {
        internal Field Rules;

        internal PropertyOf(string key, bool perRound, bool listed)
        {
            Key = key ?? throw new ArgumentNullException(nameof(key));
            Rules = new Field { PerRound = perRound, Listed = listed };
        }

        /// <summary>The key that it is stored under.</summary>
        public string Key { get; }

        /// <summary>The confirmed value, or the default if TryGet has none.</summary>
        public T Get(THolder holder) => TryGet(holder, out T value) ? value : default(T);

        /// <summary>False if it is not set, or is no T; the second also raises BadValue.</summary>
        public bool TryGet(THolder holder, out T value) => Of(holder).Room.TryDecode(Key, Of(holder).Table[Key].Value.Read(), out value);

        /// <summary>Asks for the change. Get shows it once the task is done.</summary>
        public Task Set(THolder holder, T value) => Write(Of(holder), () => Value.From(value));

        /// <summary>Asks for the property to have no value.</summary>
        public Task Delete(THolder holder) => Write(Of(holder), () => default(Value));

        /// <summary>
        /// Fails with Conflict unless the property has this value when the request reaches the server. Inside an Update, that
        /// makes it a condition of the rest. A property that is not set has the default of T.
        /// </summary>
        public Task Expect(THolder holder, T value)
        {
            IHolding on = Of(holder);
            Value expected = default(Value);
            bool orAbsent = false;
            return on.Room.Request(OpKind.Expect, w =>
            {
                expected = Value.From(value);
                orAbsent = Value.Same(expected.Read(), Value.From(default(T)).Read());
                on.WriteTarget(w.Flags(orAbsent)).Text(Key).Bytes(expected.Encoded);
            }, _ => Supposition.Expect(on, Key, expected, orAbsent));
        }

        /// <summary>Sets it if the server has the expected value, and else fails with Conflict.</summary>
        public Task CompareAndSet(THolder holder, T expected, T value) => Of(holder).Room.Update(() =>
        {
            Expect(holder, expected);
            Set(holder, value);
        });

        /// <summary>The property with a value, for a room or an object to start with.</summary>
        public Initial With(T value) => new Initial { Key = Key, Field = Rules.With(Value.From(value)) };

        /// <summary>Has handler called whenever the property is set, and with the default when it is deleted, until the result is disposed.</summary>
        public IDisposable Handle(Room room, Action<THolder, T> handler)
        {
            Action<PropertyChange> filter = change =>
            {
                T value = default(T);
                if (change.Key == Key && change.Holder is THolder && (!change.Value.Exists || room.TryDecode(Key, change.Value.Read(), out value)))
                    handler((THolder)change.Holder, value);
            };
            room.PropertyChanged += filter;
            return new Subscription(() => room.PropertyChanged -= filter);
        }

        internal void Count(long least, long most, bool shared)
        {
            Rules.Counter = true;
            Rules.Least = least;
            Rules.Most = most;
            Rules.Shared = shared;
        }

        internal Task<long> AddTo(THolder holder, long amount)
        {
            IHolding on = Of(holder);
            return on.Room.Request(OpKind.Add, w => Rules.Write(on.WriteTarget(w).Text(Key)).Int(amount).Moment(MomentOf(on)), s => s.Add(on, Key, Rules, amount), sum => sum);
        }

        static IHolding Of(THolder holder) => (IHolding)holder ?? throw new ArgumentNullException(nameof(holder));
        static long MomentOf(IHolding holder) => (holder as RoomObject)?.Moment ?? 0;

        Task Write(IHolding on, Func<Value> encode)
        {
            Field field = Rules;
            return on.Room.Request(OpKind.Write, w =>
            {
                field.Value = encode();
                on.Room.Client.Session.Limits.PropertyBytes.CheckValue(Key, field.Value.Read());
                field.Write(on.WriteTarget(w).Text(Key)).Moment(MomentOf(on));
            }, s => s.Write(on, Key, field));
        }
    }

    /// <summary>A property of the room, which the host writes. The round's end clears one that is perRound, and the lobby shows one that is listed.</summary>
    public class RoomProperty<T> : PropertyOf<Room, T>
    {
        /// <summary>One that is perRound is cleared when the round ends. One that is listed shows in the lobby.</summary>
        public RoomProperty(string key, bool perRound = false, bool listed = false) : base(key, perRound, listed) { }

        /// <summary>For a filter: rooms whose listed property has this value.</summary>
        public Condition Equal(T value) => new Condition { Key = Key, Value = Codec.Encode(value) };

        /// <summary>The bounds are included.</summary>
        public Condition Between(double least, double most) => new Condition { Key = Key, Least = least, Most = most };
    }

    /// <summary>A property of players. A player's peer or the host writes it.</summary>
    public class PlayerProperty<T> : PropertyOf<Player, T>
    {
        /// <summary>One that is perRound is cleared when the round ends.</summary>
        public PlayerProperty(string key, bool perRound = false) : base(key, perRound, false) { }
    }

    /// <summary>A property of objects, which the owner writes.</summary>
    public class ObjectProperty<T> : PropertyOf<RoomObject, T>
    {
        /// <summary>One that is perRound is cleared when the round ends.</summary>
        public ObjectProperty(string key, bool perRound = false) : base(key, perRound, false) { }
    }

    /// <summary>A whole number within bounds, to which the server adds. Every peer may add to a shared one, once it has been set.</summary>
    public sealed class RoomCounter : RoomProperty<long>
    {
        /// <summary>It stays from least to most. If it is shared, every peer may add.</summary>
        public RoomCounter(string key, long least, long most, bool shared = false, bool perRound = false, bool listed = false) : base(key, perRound, listed) { Count(least, most, shared); }

        /// <summary>Gives the sum. One that would be out of bounds fails with OutOfRange, and adds nothing.</summary>
        public Task<long> Add(Room room, long amount) => AddTo(room, amount);
    }

    /// <summary>Like <see cref="RoomCounter"/>, on players.</summary>
    public sealed class PlayerCounter : PlayerProperty<long>
    {
        /// <summary>It stays from least to most. If it is shared, every peer may add.</summary>
        public PlayerCounter(string key, long least, long most, bool shared = false, bool perRound = false) : base(key, perRound) { Count(least, most, shared); }

        /// <summary>Adds at the server and gives the sum, or fails with OutOfRange.</summary>
        public Task<long> Add(Player player, long amount) => AddTo(player, amount);
    }

    /// <summary>Like <see cref="RoomCounter"/>, on objects.</summary>
    public sealed class ObjectCounter : ObjectProperty<long>
    {
        /// <summary>It stays from least to most. If it is shared, every peer may add.</summary>
        public ObjectCounter(string key, long least, long most, bool shared = false, bool perRound = false) : base(key, perRound) { Count(least, most, shared); }

        /// <summary>Adds at the server and gives the sum, or fails with OutOfRange.</summary>
        public Task<long> Add(RoomObject thing, long amount) => AddTo(thing, amount);
    }
}
