using System;
using System.Text;

namespace Tandem
{
    /// <summary>The kinds of failure. They are the same in every SDK; docs/limits.md says when each is given.</summary>
    public enum ErrorCode
    {
        /// <summary>A code of a later server; see <see cref="TandemException.CodeName"/>.</summary>
        Unknown,
        BadRequest, BadValue, Banned, Closed, Conflict, Expired, Kicked, LimitReached, NotFound, NotHost, NotInRoom,
        NotOwner, OldRound, OutOfRange, OutcomeUnknown, ProtocolError, RoomClosed, RoomExists, RoomFull, RoomNotFound,
        Taken, TooLarge, Unauthorized, Unavailable, Unreachable, WrongKey, WrongPassword, WrongProtocol, WrongVersion,
    }

    /// <summary>A failure, with a stable code and a sentence for people.</summary>
    public sealed class TandemException : Exception
    {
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
