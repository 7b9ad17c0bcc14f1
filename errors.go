package tandem

import "github.com/tandem/tandem/internal/fault"

// An Error is what every failure in this package is, apart from a context's own
// in Wait. It has a Code, a Detail for people, and the name of the Limit that
// was passed, if one was.
type Error = fault.Error

// A Code says what kind of failure an [Error] is. Codes are the same in every SDK
// and never change. Test for one with errors.Is(err, tandem.ErrRoomFull).
type Code = fault.Code

// The codes.
const (
	ErrBadRequest     Code = fault.BadRequest     // the request can never work as it is
	ErrBadValue       Code = fault.BadValue       // a value cannot be encoded, or is not of the declared type
	ErrBanned         Code = fault.Banned         // the operator has banned this player or address
	ErrClosed         Code = fault.Closed         // the client was closed, or the server shut down
	ErrConflict       Code = fault.Conflict       // a condition did not hold
	ErrExpired        Code = fault.Expired        // the server no longer holds this client's seat
	ErrKicked         Code = fault.Kicked         // the host removed this peer
	ErrLimitReached   Code = fault.LimitReached   // there are too many of something
	ErrNotFound       Code = fault.NotFound       // no such object, player, peer or claim
	ErrNotHost        Code = fault.NotHost        // only the host may do that
	ErrNotInRoom      Code = fault.NotInRoom      // the client has left the room
	ErrNotOwner       Code = fault.NotOwner       // it belongs to another peer
	ErrOldRound       Code = fault.OldRound       // its round ended while it was on its way
	ErrOutOfRange     Code = fault.OutOfRange     // a counter would pass its bounds
	ErrOutcomeUnknown Code = fault.OutcomeUnknown // the answer was lost; the room's state shows what happened
	ErrProtocol       Code = fault.Protocol       // one end broke the protocol
	ErrRoomClosed     Code = fault.RoomClosed     // the room takes no new peers
	ErrRoomExists     Code = fault.RoomExists     // a room has that name
	ErrRoomFull       Code = fault.RoomFull       // there are not enough free seats
	ErrRoomNotFound   Code = fault.RoomNotFound   // no room has that name or code
	ErrTaken          Code = fault.Taken          // somebody else was first
	ErrTooLarge       Code = fault.TooLarge       // something is over a limit on its size
	ErrUnauthorized   Code = fault.Unauthorized   // a spectator cannot do that, or the host key is wrong
	ErrUnavailable    Code = fault.Unavailable    // the server's storage does not answer, or is full
	ErrUnreachable    Code = fault.Unreachable    // the server does not answer
	ErrWrongKey       Code = fault.WrongKey       // the server's key is not the pinned one
	ErrWrongPassword  Code = fault.WrongPassword  // the room needs another password
	ErrWrongProtocol  Code = fault.WrongProtocol  // the server speaks another version of the protocol
	ErrWrongVersion   Code = fault.WrongVersion   // the room runs another version of the game
)

// plain keeps a nil *Error from becoming an error that is not nil.
func plain(err *Error) error {
	if err == nil {
		return nil
	}
	return err
}
