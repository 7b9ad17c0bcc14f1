package room

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

func whole(s *State) []byte { return wire.Encode(nil, s.LayoutWhole) }

// serversOwn is what a snapshot lacks, read from the fields and not through a layout.
func serversOwn(s *State) []any {
	own := []any{s.Header, s.Creator, s.Bequest.Term, string(s.Bequest.State), s.lasting, s.errands.last, s.errands.bytes, s.absent.bytes}
	for _, m := range s.errands.open {
		own = append(own, m.Errand, m.From, m.Object, m.Name, string(m.Value), m.PerRound)
	}
	for _, a := range s.absent.list {
		own = append(own, a.identity, a.ids, append([]Field{}, a.fields...), a.round, a.lastID)
	}
	for player := range s.Players.All() {
		own = append(own, s.identityOf(player))
	}
	for object := range s.Objects.All() {
		own = append(own, object.moves)
	}
	return own
}

// move has the room carry on from its checkpoint, as on another node.
func (p *pair) move() {
	moved := new(State)
	if err := wire.Decode(whole(p.server), moved.LayoutWhole); err != nil {
		p.t.Fatalf("the checkpoint does not decode: %v", err)
	}
	if got, want := serversOwn(moved), serversOwn(p.server); !reflect.DeepEqual(got, want) {
		p.t.Fatalf("the moved room has %+v, and had %+v", got, want)
	}
	p.server = moved
	p.replicate(nil)
}

func TestACheckpointHoldsTheCreatorAndTheHandOver(t *testing.T) {
	p := newPair(t)
	p.server.Creator, p.server.Bequest = "anon:1", Bequest{1, []byte("world")}
	p.move()
	if p.server.Creator != "anon:1" || string(p.server.Bequest.State) != "world" {
		t.Fatalf("the room is %+v", p.server)
	}
}

func TestANewEpochIsPastAllThatTheLostOneIssued(t *testing.T) {
	p := newPair(t)
	errand := []Op{&Send{Audience: ToHost, Name: "buy", Value: []byte{1}}}
	p.decide(3, errand)
	checkpoint := whole(p.server)
	p.admit(1)
	p.decide(1, []Op{&Take{Object: 7, Generation: 1}, &HandOver{Peer: 3}})
	lost, lostErrand := p.server, p.decide(1, errand)[0].(*Sent).Errand

	p.server = new(State)
	if err := wire.Decode(checkpoint, p.server.LayoutWhole); err != nil {
		t.Fatal(err)
	}
	p.server.NextEpoch()
	p.replica = restored(t, snapshot(p.server))
	s := p.server
	if s.Epoch != lost.Epoch+1 || s.LastID <= lost.LastID || s.Term <= lost.Term || s.Objects.Get(7).Generation <= lost.Objects.Get(7).Generation {
		t.Fatalf("the new epoch has %+v, and the lost one had %+v", s.Header, lost.Header)
	}
	if len(s.Errands()) != 1 || p.decide(3, errand)[0].(*Sent).Errand <= lostErrand {
		t.Errorf("the errands are %+v", s.Errands())
	}
	for code, late := range map[fault.Code]Op{fault.NotHost: &NextRound{}, fault.Taken: &Take{Object: 7, Generation: 1}} {
		if _, err := s.Decide(p.limits, 1, &Update{Term: 1, Round: 1, Ops: []Op{late}}); err == nil || err.Code != code {
			t.Errorf("a %T of the lost epoch gives %v", late, err)
		}
	}
}

func FuzzCheckpoint(f *testing.F) {
	p := newPair(f)
	p.server.Remove(3, allFit)
	f.Add(whole(p.server))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		s, again := new(State), new(State)
		if wire.Decode(encoded, s.LayoutWhole) != nil {
			return
		}
		if err := wire.Decode(whole(s), again.LayoutWhole); err != nil || !bytes.Equal(whole(again), whole(s)) {
			t.Fatalf("%+v came back as %+v: %v", s, again, err)
		}
	})
}
