package room

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// A Bequest is the last hand-over that a host has left: its game's state, which only
// its successors can read.
type Bequest struct {
	// Term is the one in which it was left.
	Term  uint64
	State []byte
}

// CheckHandOver refuses a hand-over that is too large.
func CheckHandOver(l *limits.Set, size uint64) *fault.Error {
	if size > uint64(l[limits.HandOverBytes]) {
		return l.Exceeded(limits.HandOverBytes, fault.TooLarge, "the host's hand-over has %d bytes", size)
	}
	return nil
}

// Bequeath replaces the hand-over, and keeps its bytes.
func (s *State) Bequeath(l *limits.Set, from PeerID, bequest Bequest) *fault.Error {
	if from != s.Host || bequest.Term != s.Term {
		return fault.New(fault.NotHost, "only the host (peer %d) can leave a hand-over", s.Host)
	}
	err := CheckHandOver(l, uint64(len(bequest.State)))
	if err == nil {
		s.Bequest = bequest
	}
	return err
}

// Inheritance is the hand-over that is due to a peer: none unless it is the host and
// has yet to leave its own.
func (s *State) Inheritance(peer PeerID) []byte {
	if peer != s.Host || s.Bequest.Term == s.Term {
		return nil
	}
	return s.Bequest.State
}
