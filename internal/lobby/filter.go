package lobby

import (
	"bytes"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/value"
)

// CheckFilter refuses conditions that no room could meet.
func CheckFilter(l *limits.Set, conditions []protocol.Condition) *fault.Error {
	if len(conditions) > l[limits.FilterConditions] {
		return l.Exceeded(limits.FilterConditions, fault.TooLarge, "the filter has %d conditions", len(conditions))
	}
	for _, c := range conditions {
		var err *fault.Error
		switch {
		case len(c.Value) > l[limits.ListingBytes]:
			err = l.Exceeded(limits.ListingBytes, fault.TooLarge, "a value in the filter has %d bytes", len(c.Value))
		case len(c.Value) > 0:
			err = room.CheckValue(l, c.Key, c.Value)
		case c.Min <= c.Max:
			err = name.Check(l, "key", c.Key)
		default:
			err = fault.New(fault.BadRequest, "the filter asks for a number from %v to %v, and there is none", c.Min, c.Max)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A Filter is conditions whose values are canonical.
type Filter []protocol.Condition

// newFilter prepares checked conditions.
func newFilter(conditions []protocol.Condition) Filter {
	f := slices.Clone(conditions)
	for i := range f {
		if len(f[i].Value) > 0 {
			f[i].Value = value.Canonical(f[i].Value)
		}
	}
	return f
}

// A fact is a listed property, ready to be compared.
type fact struct {
	key       string
	canonical []byte
	number    float64
	isNumber  bool
}

func newFact(field room.Field) fact {
	f := fact{key: field.Key, canonical: value.Canonical(field.Value)}
	f.number, f.isNumber = value.Number(field.Value)
	return f
}

func (f *fact) meets(c *protocol.Condition) bool {
	if len(c.Value) > 0 {
		return bytes.Equal(f.canonical, c.Value)
	}
	return f.isNumber && c.Min <= f.number && f.number <= c.Max
}

func (f Filter) matches(l *Listing) bool {
conditions:
	for i := range f {
		for j := range l.facts {
			if l.facts[j].key == f[i].Key && l.facts[j].meets(&f[i]) {
				continue conditions
			}
		}
		return false
	}
	return true
}

// FirstFields returns the properties of a room that a join creates. One that a
// quick join creates must meet that join's filter, or the next player with the
// same filter would never find it.
func FirstFields(join *protocol.Join) ([]room.Field, *fault.Error) {
	fields, filter := slices.Clone(join.Fields), newFilter(join.Filter)
	// Of two fields with one key, the room gets the last.
	last := map[string]int{}
	for i, field := range fields {
		last[field.Key] = i
	}
	for _, c := range filter {
		if _, given := last[c.Key]; !given && len(c.Value) > 0 {
			last[c.Key] = len(fields)
			fields = append(fields, room.Field{Key: c.Key, Property: room.Property{Value: c.Value}})
		}
	}
	for _, c := range filter {
		if i, given := last[c.Key]; given {
			fields[i].Listed = true
			if fact := newFact(fields[i]); fact.meets(&c) {
				continue
			}
		}
		return nil, fault.New(fault.BadRequest,
			"a room that this quick join creates would not pass its own filter; give it a fitting value for %q", c.Key)
	}
	return fields, nil
}
