package room

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// A listedKey marks one of the room's properties as shown in the lobby, so that
// finding those takes no walk over all.
type listedKey struct{}

func (listedKey) size() int { return 0 }

// relist brings the mark of one of the room's keys into step with its property.
func (s *State) relist(key string) {
	property, _ := s.Props.Get(key)
	switch _, marked := s.listed.Get(key); {
	case property.Listed && !marked:
		putEntry(s, &s.listed, key, listedKey{})
	case !property.Listed && marked:
		deleteEntry(s, &s.listed, key)
	}
}

// Listed returns the room's properties that the lobby shows.
func (s *State) Listed() []Field {
	var listed []Field
	for key := range s.listed.All() {
		property, _ := s.Props.Get(key)
		listed = append(listed, Field{key, property})
	}
	return listed
}

func (s *State) checkListing(l *limits.Set) *fault.Error {
	size := 0
	for _, field := range s.Listed() {
		size += len(field.Key) + len(field.Value)
	}
	// The lobby decodes them next.
	if s.Work += workPerDecodedByte * size; size > l[limits.ListingBytes] {
		return l.Exceeded(limits.ListingBytes, fault.TooLarge, "the room's listed properties would have %d bytes", size)
	}
	return nil
}
