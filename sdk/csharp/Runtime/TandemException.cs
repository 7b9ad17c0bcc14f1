using System;
using System.Text;

namespace Tandem
{
    /// <summary>The kinds of failure. They are the same in every SDK; docs/limits.md says when each is given.</summary>
    public enum ErrorCode
    {
        /// <summary>A code of a later server; see <see cref="TandemException.CodeName"/>.</summary>
        Unknown,
        /// <summary>The request can never work as it is.</summary>
        BadRequest,
        /// <summary>A value cannot be encoded, or is of another type.</summary>
        BadValue,
        /// <summary>The operator has banned this player or address.</summary>
        Banned,
        /// <summary>The client was closed, or the server shut down.</summary>
        Closed,
        /// <summary>A condition did not hold.</summary>
        Conflict,
        /// <summary>The server no longer holds this client's seat.</summary>
        Expired,
        /// <summary>The host removed this peer.</summary>
        Kicked,
        /// <summary>There are too many of something.</summary>
        LimitReached,
        /// <summary>No such object, player, peer or claim.</summary>
        NotFound,
        /// <summary>Only the host may do that.</summary>
        NotHost,
        /// <summary>The client is in no room.</summary>
        NotInRoom,
        /// <summary>It belongs to another peer.</summary>
        NotOwner,
        /// <summary>Its round ended while it was on its way.</summary>
        OldRound,
        /// <summary>A counter would pass its bounds.</summary>
        OutOfRange,
        /// <summary>The answer was lost; the room shows what happened.</summary>
        OutcomeUnknown,
        /// <summary>One end broke the protocol.</summary>
        ProtocolError,
        /// <summary>The room takes no new peers.</summary>
        RoomClosed,
        /// <summary>A room has that name.</summary>
        RoomExists,
        /// <summary>There are not enough free seats.</summary>
        RoomFull,
        /// <summary>No room has that name or code.</summary>
        RoomNotFound,
        /// <summary>Somebody else was first.</summary>
        Taken,
        /// <summary>Something is over a limit on its size.</summary>
        TooLarge,
        /// <summary>A spectator cannot do that, or a key or token is wrong.</summary>
        Unauthorized,
        /// <summary>Storage does not answer, or is full.</summary>
        Unavailable,
        /// <summary>The server does not answer.</summary>
        Unreachable,
        /// <summary>The server's key is not the pinned one.</summary>
        WrongKey,
        /// <summary>The room needs another password.</summary>
        WrongPassword,
        /// <summary>The server speaks another version of the protocol.</summary>
        WrongProtocol,
        /// <summary>The room runs another version of the game.</summary>
        WrongVersion,
    }

    /// <summary>A failure, with a stable code and a sentence for people.</summary>
    public sealed class TandemException : Exception
    {
        /// <summary>The limit is the name of one that was passed.</summary>
        public TandemException(ErrorCode code, string message, string limit = null) : base(message)
        {
            Code = code;
            CodeName = NameOf(code);
            Limit = limit;
        }

        internal TandemException(string codeName, string message, string limit) : base(message)
        {
            CodeName = codeName;
            Limit = limit.Length == 0 ? null : limit;
            for (var code = ErrorCode.BadRequest; code <= ErrorCode.WrongVersion; code++)
                if (NameOf(code) == codeName) Code = code;
        }

        /// <summary>The kind of failure.</summary>
        public ErrorCode Code { get; }

        /// <summary>The code as the protocol spells it, such as "room_full".</summary>
        public string CodeName { get; }

        /// <summary>The name of the limit that was passed, or null.</summary>
        public string Limit { get; }

        static string NameOf(ErrorCode code)
        {
            var name = new StringBuilder();
            foreach (char letter in code.ToString())
            {
                if (char.IsUpper(letter) && name.Length > 0) name.Append('_');
                name.Append(char.ToLowerInvariant(letter));
            }
            return name.ToString();
        }
    }
}
