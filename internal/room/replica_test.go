package room

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/seeded"
	"github.com/tandem/tandem/internal/value"
	"github.com/tandem/tandem/internal/wire"
)

type failer interface{ Fatalf(string, ...any) }

// A pair is the server's state, and a replica that gets only what is sent.
type pair struct {
	t               failer
	limits          *limits.Set
	server, replica *State
	// visits counts the peers admitted, who share three accounts.
	visits int
}

func snapshot(s *State) []byte { return wire.Encode(nil, s.Layout) }

func restored(t failer, encoded []byte) *State {
	s := new(State)
	if err := wire.Decode(encoded, s.Layout); err != nil {
		t.Fatalf("the snapshot does not decode: %v", err)
	}
	return s
}

func opsLayout(ops *[]Op) func(*wire.Codec) {
	return func(c *wire.Codec) { wire.List(c, ops, anyCount, LayoutOp) }
}

func changesLayout(changes *[]Change) func(*wire.Codec) {
	return func(c *wire.Codec) { wire.List(c, changes, anyCount, LayoutChange) }
}

// newPair has peers 1 (the host), 3 (a couch) and 6 (a spectator), objects 7 to 9,
// and more claims than a table searches without its index.
func newPair(t failer) *pair {
	p := &pair{t: t, limits: limits.Defaults()}
	p.limits[limits.RoomBytes], p.limits[limits.RoomObjects], p.limits[limits.AbsentPlayers] = 1500, 8, 4
	p.server, _ = New(p.limits, Settings{}.WithDefaults(p.limits), nil)
	p.replica = restored(t, snapshot(p.server))
	for _, players := range []int{1, 2, 0} {
		p.admit(players)
	}
	fields := []Field{{"a", Property{Value: value.OfInteger(1), Counter: true, Shared: true, Max: 3}}}
	ops := []Op{
		&Spawn{Blueprint: Blueprint{Traits: Traits{Kind: "dog", Keep: true}, Fields: fields, Stream: Sample{Value: []byte{1}}}},
		&Spawn{Blueprint: Blueprint{Traits: Traits{Kind: "door", Key: "a", PerRound: true}}},
		&Spawn{Blueprint: Blueprint{Traits: Traits{Kind: "cat"}}},
	}
	for i, key := range "abcdefghij" {
		ops = append(ops, &Stake{string(key), Claim{Player: 4, Held: i%2 == 0, PerRound: i%3 == 0}})
	}
	if p.decide(3, ops) == nil {
		t.Fatalf("the first update was refused")
	}
	return p
}

func (p *pair) admit(players int) {
	p.visits++
	changes, _ := p.server.Admit(p.limits, Party{Account: fmt.Sprint("anon:", p.visits%3), Name: "peer", Players: make([]string, players)})
	p.replicate(changes)
}

// decide returns no changes for an update that is refused.
func (p *pair) decide(from PeerID, ops []Op) []Change {
	before, header := whole(p.server), p.server.Header
	outcome, err := p.server.Decide(p.limits, from, &Update{Term: p.server.Term, Round: p.server.Round, Ops: ops})
	if err != nil && (!bytes.Equal(whole(p.server), before) || p.server.Header != header) {
		p.t.Fatalf("an update that was refused (%v) changed the room", err)
	}
	p.replicate(outcome.Changes)
	return outcome.Changes
}

func (p *pair) replicate(changes []Change) {
	var received []Change
	if err := wire.Decode(wire.Encode(nil, changesLayout(&changes)), changesLayout(&received)); err != nil {
		p.t.Fatalf("the changes do not decode: %v", err)
	}
	for _, change := range received {
		if err := p.replica.Apply(change); err != nil {
			p.t.Fatalf("%v", err)
		}
	}
	want := snapshot(p.server)
	for who, s := range map[string]*State{"replica": p.replica, "late joiner": restored(p.t, want)} {
		if !bytes.Equal(snapshot(s), want) || s.Size() != p.server.Size() {
			p.t.Fatalf("the %s has %+v, and the server %+v", who, s, p.server)
		}
	}
	if p.server.Size()+p.server.absent.bytes > p.limits[limits.RoomBytes] {
		p.t.Fatalf("the room has grown to %d bytes, and %d of absent players", p.server.Size(), p.server.absent.bytes)
	}
	if (p.server.Host != 0) != (p.server.Players.Len() > 0) {
		p.t.Fatalf("the host of %d players is %d", p.server.Players.Len(), p.server.Host)
	}
	for object := range p.server.Objects.All() {
		if object.Owner != HostRole && p.server.Peers.Get(object.Owner) == nil {
			p.t.Fatalf("object %d has outlived its owner", object.ID)
		}
	}
	for key, claim := range p.server.Claims.All() {
		if claim.Held && p.server.Players.Get(claim.Player) == nil {
			p.t.Fatalf("claim %q has outlived its holder", key)
		}
	}
}

// anyID is mostly one that exists.
func anyID[K ~uint64, V any](r *rand.Rand, roster *Roster[K, V]) K {
	if roster.Len() == 0 || r.IntN(20) == 0 {
		return K(r.IntN(12))
	}
	return roster.entries[r.IntN(roster.Len())].id
}

// oneOfEach returns a random op of every kind.
func oneOfEach(r *rand.Rand, s *State) []Op {
	coin := func() bool { return r.IntN(2) == 0 }
	key := string(rune('a' + r.IntN(12)))
	object, peer, player := anyID(r, &s.Objects), anyID(r, &s.Peers), anyID(r, &s.Players)
	target := []Target{{}, {Player: player}, {Object: object}}[r.IntN(3)]
	field := Field{key, Property{Value: value.OfInteger(r.Int64N(4)), PerRound: coin(), Listed: coin()}}
	if coin() {
		field.Counter, field.Shared, field.Max = true, coin(), 3
	}
	traits := Traits{Kind: "dog", Key: key[:r.IntN(2)], Keep: coin(), Locked: coin(), PerRound: coin()}
	return []Op{
		&Write{Target: target, Field: field},
		&Write{Target: target, Field: Field{Key: key}},
		&Expect{target, key, field.Value, coin()},
		&Add{Target: target, Field: field, Amount: r.Int64N(5) - 1},
		&Spawn{coin(), Blueprint{traits, []Field{field}, Sample{Value: field.Value}}},
		&Despawn{Object: object},
		&Take{Object: object, Generation: 1 + r.Uint64N(2)},
		&Give{Object: object, To: peer * PeerID(r.IntN(2))},
		&Lock{Object: object, Locked: coin()},
		&Stake{key, Claim{player, coin(), coin()}},
		&Release{key},
		&Send{Audience: Audience(r.IntN(5)), Peers: []PeerID{peer}, Object: object, Name: key, Value: field.Value},
		&Send{Payload: true, Peers: []PeerID{peer}, Value: field.Value},
		&Film{field.Value},
		&NextRound{},
		&Kick{Peer: peer},
		&AddPlayer{key},
		&RemovePlayer{Player: player},
		&Configure{Setting: Setting(r.IntN(4)), On: r.IntN(4) == 0, Number: 4 + r.IntN(5), Text: key},
	}
}

func TestReplicasFollowTheServerAndRefusalsChangeNothing(t *testing.T) {
	var accepted, refused int
	seeded.Check(t, func(t *rapid.T) {
		p := newPair(t)
		for step, seed := range rapid.SliceOfN(rapid.Uint64(), 50, 100).Draw(t, "steps") {
			r := rand.New(rand.NewPCG(seed, uint64(step)))
			from := anyID(r, &p.server.Peers)
			var ops []Op
			for range 1 + r.IntN(4) {
				all := oneOfEach(r, p.server)
				ops = append(ops, all[r.IntN(len(all))])
			}
			switch roll := r.IntN(20); {
			case roll < 2:
				p.admit(r.IntN(3))
			case roll == 2 && p.server.Peers.Get(from) != nil:
				p.replicate(p.server.Remove(from, allFit))
			case roll == 3:
				p.move()
			case roll == 4 && step > 20:
				p.checkSave()
			case p.decide([]PeerID{from, p.server.Host}[roll%2], ops) != nil:
				accepted++
			default:
				refused++
			}
		}
	})
	if min(accepted, refused) < (accepted+refused)/10 {
		t.Fatalf("%d updates were accepted and %d refused, which tests too little of one kind", accepted, refused)
	}
}

func TestWhatWasAskedInAnEarlierTermIsNotTheHosts(t *testing.T) {
	p := newPair(t)
	asked := Update{Term: p.server.Term, Round: 1, Ops: []Op{&NextRound{}}}
	p.server.Remove(1, allFit)
	if _, err := p.server.Decide(p.limits, 3, &asked); err == nil {
		t.Fatal("it was accepted")
	}
	asked.Term++
	if _, err := p.server.Decide(p.limits, 3, &asked); err != nil {
		t.Fatal(err)
	}
}

func allFit(id PeerID) (bool, time.Duration) { return true, -time.Duration(id) }
