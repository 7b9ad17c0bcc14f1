package match

import (
	"fmt"

	"github.com/tandem/tandem"
)

// A key is a property that can also be read without its type.
type key[H tandem.Holder, T any] struct {
	tandem.Property[H, T]
	name string
	raw  tandem.Property[H, tandem.Value]
}

func roomKey[T any](name string, options ...tandem.PropertyOption) key[*tandem.Room, T] {
	return key[*tandem.Room, T]{tandem.RoomProperty[T](name, options...), name, tandem.RoomProperty[tandem.Value](name)}
}

func playerKey[T any](name string, options ...tandem.PropertyOption) key[tandem.Player, T] {
	return key[tandem.Player, T]{tandem.PlayerProperty[T](name, options...), name, tandem.PlayerProperty[tandem.Value](name)}
}

// expectUnchanged makes the present value a condition. It tells zero from unset,
// and holds for a value of the wrong type, which would otherwise stop the match.
func (k key[H, T]) expectUnchanged(holder H) { k.raw.Expect(holder, k.raw.Get(holder)) }

// refuse returns a request that has failed with ErrBadValue and the reason, as
// has any update around it.
func (k key[H, T]) refuse(room *tandem.Room, format string, args ...any) *tandem.Request {
	return tandem.RoomProperty[unsendable](k.name).Set(room, unsendable{fmt.Errorf(format, args...)})
}

type unsendable struct{ reason error }

func (u unsendable) MarshalCBOR() ([]byte, error) { return nil, u.reason }
