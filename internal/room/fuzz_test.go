package room

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/tandem/tandem/internal/wire"
)

func seedOps(f *testing.F) []Op { return oneOfEach(rand.New(rand.NewPCG(1, 1)), newPair(f).server) }

func FuzzOps(f *testing.F) {
	ops := seedOps(f)
	for i := range ops {
		pair := []Op{ops[i], ops[(i+1)%len(ops)]}
		f.Add(uint8(1+2*(i%2)), wire.Encode(nil, opsLayout(&pair)))
	}
	f.Fuzz(func(t *testing.T, from uint8, encoded []byte) {
		var ops []Op
		if wire.Decode(encoded, opsLayout(&ops)) == nil {
			newPair(t).decide(PeerID(from), ops)
		}
	})
}

func FuzzChanges(f *testing.F) {
	for _, op := range seedOps(f) {
		for _, from := range []PeerID{1, 3} {
			changes := newPair(f).decide(from, []Op{op})
			f.Add(wire.Encode(nil, changesLayout(&changes)))
		}
	}
	turnover := []Change{&Joined{20, "peer", []Seat{{21, "player"}}, false, "anon:a"}, &Appointed{20, 2}, &Left{Peer: 1}}
	f.Add(wire.Encode(nil, changesLayout(&turnover)))
	populated := snapshot(newPair(f).server)
	f.Fuzz(func(t *testing.T, encoded []byte) {
		var changes []Change
		if wire.Decode(encoded, changesLayout(&changes)) != nil {
			return
		}
		s := restored(t, populated)
		for _, change := range changes {
			if change != nil && s.Apply(change) != nil {
				return
			}
		}
		if s.Size() != s.measure() {
			t.Fatalf("the size is %d, but measures %d", s.Size(), s.measure())
		}
	})
}

func FuzzSnapshot(f *testing.F) {
	f.Add(snapshot(newPair(f).server))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		s := new(State)
		if wire.Decode(encoded, s.Layout) != nil {
			return
		}
		if again := restored(t, snapshot(s)); !bytes.Equal(snapshot(again), snapshot(s)) || again.Size() != s.Size() {
			t.Fatalf("%+v came back as %+v", s, again)
		}
		for peer := range s.Peers.All() {
			s.Remove(peer.ID, allFit)
		}
		if s.Players.Len() > 0 || s.Host != 0 || s.Size() != s.measure() {
			t.Fatalf("the emptied room is %+v", s)
		}
	})
}
