package store

import (
	"errors"

	"github.com/tandem/tandem/internal/fault"
)

// Fault is what a player is told when the store fails. doing is such as "save the room".
// The cause may name the operator's machines, so it stays out.
func Fault(doing string, err error) *fault.Error {
	if typed, ok := errors.AsType[*fault.Error](err); ok {
		return typed
	}
	if errors.Is(err, ErrFull) {
		return fault.New(fault.Unavailable, "the server cannot %s, because its disk is full or its store has reached store_bytes", doing)
	}
	if errors.Is(err, ErrDamaged) {
		return fault.New(fault.Unavailable, "the server cannot %s, because a value in its store is damaged", doing)
	}
	return fault.New(fault.Unavailable, "the server cannot %s now, because its storage does not answer; try again soon", doing)
}
