package tandem

import (
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/value"
)

// A Value is a value of any type, as it travels: in CBOR. Tools use it; a game
// has its declared types.
type Value struct{ encoded []byte }

// Exists is false for the value of a deleted property or an unwritten stream.
func (v Value) Exists() bool { return len(v.encoded) > 0 }

// Decode fills what target points at.
func (v Value) Decode(target any) error {
	if err := value.Decode(v.encoded, target); err != nil {
		return fault.New(fault.BadValue, "the value does not fit a %T: %v", target, err)
	}
	return nil
}

// MarshalCBOR returns the encoding, so a Value can be sent on as it is.
func (v Value) MarshalCBOR() ([]byte, error) {
	if !v.Exists() {
		return value.Append[any](nil, nil)
	}
	return slices.Clone(v.encoded), nil
}

// UnmarshalCBOR keeps the encoding, so a Value can be a declared type.
func (v *Value) UnmarshalCBOR(encoded []byte) error {
	v.encoded = slices.Clone(encoded)
	return nil
}

func encode[T any](name string, v T) ([]byte, *Error) { return appendValue(nil, name, v) }

func appendValue[T any](b []byte, name string, v T) ([]byte, *Error) {
	b, err := value.Append(b, v)
	if err != nil {
		return nil, fault.New(fault.BadValue, "the value of %q cannot be sent: %v", name, err)
	}
	return b, nil
}

// decode reports a value of another type to the game. The result shares no
// memory with the room.
func decode[T any](r *Room, name string, encoded []byte) (v T, ok bool) {
	if err := value.Decode(encoded, &v); err != nil {
		reportBadValue[T](r, name, err)
		return *new(T), false
	}
	return v, true
}

func reportBadValue[T any](r *Room, name string, cause error) {
	r.report(BadValue{name, fault.New(fault.BadValue, "the value of %q is not a %T: %v", name, *new(T), cause)})
}

// An Initial is a value that a room or an object starts with. Make one with
// [Property.With] or [StreamOf.With].
type Initial struct {
	field room.Field
	// isStream makes field the stream of objects whose kind is its key.
	isStream bool
	err      *Error
}

func blueprintOf(with []Initial, kind string) (b room.Blueprint, err *Error) {
	for _, initial := range with {
		switch {
		case initial.err != nil:
			return b, initial.err
		case !initial.isStream:
			b.Fields = append(b.Fields, initial.field)
		case initial.field.Key != kind:
			return b, fault.New(fault.BadRequest, "the stream of %q objects can only start an object of that kind", initial.field.Key)
		default:
			b.Stream.Value = initial.field.Value
		}
	}
	return b, nil
}
