using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>Picks a page of the room list. The default is the first page of this app's and version's rooms that are not hidden.</summary>
    public sealed class ListOptions
    {
        /// <summary>A room must meet all of these.</summary>
        public List<Condition> Filter { get; } = new List<Condition>();

        /// <summary>Leaves out rooms that are full or closed.</summary>
        public bool Joinable { get; set; }

        /// <summary>Zero is the server's limit.</summary>
        public int PageSize { get; set; }

        /// <summary>The <see cref="Page.Next"/> of the page before.</summary>
        public long After { get; set; }

        internal byte[] Encode(bool live) => PageSize < 0 || After < 0
            ? throw new TandemException(ErrorCode.BadRequest, $"PageSize ({PageSize}) and After ({After}) cannot be negative")
            : Condition.Write(new Writer().Flags(live, Joinable).Uint(After).Uint(PageSize), Filter).ToArray();
    }

    /// <summary>A test of a listed property, from <see cref="RoomProperty{T}.Equal"/> or <see cref="RoomProperty{T}.Between"/>.</summary>
    public sealed class Condition
    {
        internal string Key;
        internal byte[] Value;
        internal double Least, Most;

        internal Condition() { }

        internal static Writer Write(Writer w, List<Condition> filter)
        {
            w.Uint(filter.Count);
            foreach (Condition condition in filter)
            {
                w.Text(condition.Key).Bytes(condition.Value);
                if (condition.Value == null) w.Double(condition.Least).Double(condition.Most);
            }
            return w;
        }
    }

    /// <summary>A part of the room list, oldest room first.</summary>
    public sealed class Page
    {
        internal Page(IReadOnlyList<Listing> rooms, long next)
        {
            Rooms = rooms;
            Next = next;
        }

        /// <summary>The rooms on this page.</summary>
        public IReadOnlyList<Listing> Rooms { get; }

        /// <summary>Zero on the last page.</summary>
        public long Next { get; }
    }

    /// <summary>What the lobby shows of a room.</summary>
    public sealed class Listing
    {
        readonly PropertyTable listed = new PropertyTable();
        long serial;

        Listing() { }

        /// <summary>The name to join by.</summary>
        public string Name { get; private set; }

        /// <summary>The short code to join by.</summary>
        public string Code { get; private set; }

        /// <summary>How many seats are taken.</summary>
        public int Players { get; private set; }

        /// <summary>How many seats there are.</summary>
        public int MaxPlayers { get; private set; }

        /// <summary>Whether it takes no new peers.</summary>
        public bool Closed { get; private set; }

        /// <summary>Whether joining needs a password.</summary>
        public bool HasPassword { get; private set; }

        /// <summary>The room's listed properties.</summary>
        public IEnumerable<KeyValuePair<string, Value>> Properties => listed.Values;

        /// <summary>Reads a listed property. It is false if the room does not list it, or it is no T.</summary>
        public bool TryGet<T>(RoomProperty<T> property, out T value) => listed[property.Key].Value.TryGet(out value);

        internal static Listing Read(Reader r, List<Listing> last)
        {
            long serial = r.Uint();
            Flags flags = r.Flags();
            if (flags[0]) return last.Find(unchanged => unchanged.serial == serial) ?? throw Reader.Malformed();
            var listing = new Listing { serial = serial, Closed = flags[1], HasPassword = flags[2], Name = r.Text(), Code = r.Text(), Players = r.Small(), MaxPlayers = r.Small() };
            listing.listed.Read(ref r);
            return listing;
        }
    }
}
