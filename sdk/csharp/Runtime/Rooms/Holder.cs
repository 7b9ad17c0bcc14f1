using System.Collections.Generic;
using Tandem.Wire;

namespace Tandem
{
    /// <summary>What has properties: a room, a player or an object.</summary>
    public interface IHolder
    {
        /// <summary>Each key with its value, undecoded.</summary>
        IEnumerable<KeyValuePair<string, Value>> Properties { get; }
    }

    /// <summary>The library's side of a holder.</summary>
    interface IHolding : IHolder
    {
        Room Room { get; }
        PropertyTable Table { get; }

        /// <summary>Writes the protocol's `target`.</summary>
        Writer WriteTarget(Writer w);
    }

    /// <summary>A peer, a player or an object. There is one instance for each, which keeps its last state once it is gone.</summary>
    public abstract class Member
    {
        internal Member(Room room, long id)
        {
            Room = room;
            Id = id;
        }

        /// <summary>The room that it is in, or was.</summary>
        public Room Room { get; }

        /// <summary>From 1 to 2^53. In one room no two things ever share one.</summary>
        public long Id { get; }

        /// <summary>Whether it is in the room.</summary>
        public bool Exists { get; internal set; }

        /// <summary>An id of zero would mean none on the wire, and one from another room may be somebody else's here.</summary>
        internal static long IdIn(Room room, Member member) => member != null && member.Id > 0 && member.Room.IsSameAs(room)
            ? member.Id : throw new TandemException(ErrorCode.NotFound, "there is no such peer, player or object in this room");
    }
}
