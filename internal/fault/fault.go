// Package fault holds Tandem's typed errors. Their codes travel on the wire and
// are the same in every SDK, so a code is never renamed or reused.
package fault

import (
	"errors"
	"fmt"
)

// A Code names a kind of failure. It is an error itself, for errors.Is.
type Code string

// The codes. docs/limits.md says when each is given.
const (
	BadRequest     Code = "bad_request"
	BadValue       Code = "bad_value"
	Banned         Code = "banned"
	Closed         Code = "closed"
	Conflict       Code = "conflict"
	Expired        Code = "expired"
	Kicked         Code = "kicked"
	LimitReached   Code = "limit_reached"
	NotFound       Code = "not_found"
	NotHost        Code = "not_host"
	NotInRoom      Code = "not_in_room"
	NotOwner       Code = "not_owner"
	OldRound       Code = "old_round"
	OutOfRange     Code = "out_of_range"
	OutcomeUnknown Code = "outcome_unknown"
	Protocol       Code = "protocol_error"
	RoomClosed     Code = "room_closed"
	RoomExists     Code = "room_exists"
	RoomFull       Code = "room_full"
	RoomNotFound   Code = "room_not_found"
	Taken          Code = "taken"
	TooLarge       Code = "too_large"
	Unauthorized   Code = "unauthorized"
	Unavailable    Code = "unavailable"
	Unreachable    Code = "unreachable"
	WrongKey       Code = "wrong_key"
	WrongPassword  Code = "wrong_password"
	WrongProtocol  Code = "wrong_protocol"
	WrongVersion   Code = "wrong_version"
)

func (c Code) Error() string { return string(c) }

// An Error is a failure with a stable code and a sentence for people.
type Error struct {
	Code   Code
	Detail string
	// Limit is the name of the limit that was passed, if one was.
	Limit string
}

// New returns an Error whose detail is formatted as by fmt.Sprintf.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string { return e.Detail }

// Unwrap returns the code.
func (e *Error) Unwrap() error { return e.Code }

// From returns the Error in err, or wraps err under the fallback code.
func From(err error, fallback Code) *Error {
	if typed, ok := errors.AsType[*Error](err); ok {
		return typed
	}
	return &Error{Code: fallback, Detail: err.Error()}
}
