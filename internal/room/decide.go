package room

import (
	"math"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// An Op is one thing that a peer asks for.
type Op interface {
	record
	// Check refuses what is wrong whatever the state. A client calls it too, to
	// fail at once.
	Check(*limits.Set) *fault.Error
	decide(*decision) *fault.Error
}

// An Update is ops that take effect together or not at all.
type Update struct {
	// Term and Round are the ones that the peer saw when it asked.
	Term, Round uint64
	Ops         []Op
}

// Check refuses an update that is wrong whatever the state.
func (u *Update) Check(l *limits.Set) *fault.Error {
	if len(u.Ops) > l[limits.UpdateChanges] {
		return l.Exceeded(limits.UpdateChanges, fault.TooLarge, "the update has %d changes", len(u.Ops))
	}
	for _, op := range u.Ops {
		if op == nil {
			return fault.New(fault.BadRequest, "the update holds a kind of change that this server does not know; upgrade the server")
		}
		if err := op.Check(l); err != nil {
			return err
		}
	}
	return nil
}

// An Outcome is what an update did.
type Outcome struct {
	Changes []Change
	// Results has a number for each op that gives one, in order: the object of a
	// Spawn (zero for a placed one that was removed), the sum of an Add and the
	// player of an AddPlayer.
	Results []int64
}

const workPerDecodedByte = 16

// A decision is one update being decided.
type decision struct {
	*State
	Outcome
	limits *limits.Set
	update *Update
	sender *Peer

	// decoded is the bytes that conditions have had to decode.
	decoded                                         int
	startedRound, watched, handled, listedSomething bool
}

// Decide applies a peer's update, or returns why not and changes nothing.
func (s *State) Decide(l *limits.Set, from PeerID, u *Update) (Outcome, *fault.Error) {
	return s.DecideWithin(l, math.MaxInt, from, u)
}

// Weight is about the memory that a room takes, if each object has the largest stream value.
func (s *State) Weight(l *limits.Set) int {
	return s.size + s.Objects.Len()*l[limits.StreamBytes] + s.errands.bytes + s.absent.bytes + len(s.Bequest.State)
}

// ErrTooHeavy is for what would take a room past the weight that its node has room for.
func ErrTooHeavy(l *limits.Set) *fault.Error {
	return l.Exceeded(limits.TotalRoomBytes, fault.LimitReached, "the server's rooms hold too much; remove something, or try again later")
}

// DecideWithin also refuses an update that raises the room's Weight to over heaviest.
func (s *State) DecideWithin(l *limits.Set, heaviest int, from PeerID, u *Update) (Outcome, *fault.Error) {
	d := decision{State: s, limits: l, update: u, sender: s.Peers.Get(from)}
	if d.sender == nil {
		return Outcome{}, fault.New(fault.NotInRoom, "peer %d is not in room %q", from, s.Name)
	}
	err := u.Check(l)
	if err != nil {
		return Outcome{}, err
	}
	heaviest = max(heaviest, s.Weight(l))
	s.atomically(func() bool {
		if err = d.run(); err == nil && s.Weight(l) > heaviest {
			err = ErrTooHeavy(l)
		}
		return err == nil
	})
	if err != nil {
		return Outcome{}, err
	}
	s.absent.trim(l, s.size)
	return d.Outcome, nil
}

func (d *decision) run() *fault.Error {
	sizeBefore := d.size
	for _, op := range d.update.Ops {
		if d.sender.Spectates() && !openToSpectators(op) {
			return fault.New(fault.Unauthorized, "a spectator can send messages but cannot change the room")
		}
		if err := op.decide(d); err != nil {
			return err
		}
	}
	if d.size > d.limits[limits.RoomBytes] && d.size > sizeBefore {
		return d.limits.Exceeded(limits.RoomBytes, fault.LimitReached, "the room's state would grow to %d bytes", d.size)
	}
	if d.listedSomething {
		return d.checkListing(d.limits)
	}
	return nil
}

func openToSpectators(op Op) bool {
	switch op.(type) {
	case *Send, *Watch, *AddPlayer:
		return true
	}
	return false
}

// commit applies a change at once, so that the update's later ops see it.
func (d *decision) commit(change Change) {
	change.apply(d.State)
	d.Changes = append(d.Changes, change)
}

// asHost reports whether the sender is the host and knew it: what it asked in
// an earlier term does not count.
func (d *decision) asHost() bool { return d.sender.ID == d.Host && d.update.Term == d.Term }

func (d *decision) requireHost(action string) *fault.Error {
	if d.asHost() {
		return nil
	}
	return fault.New(fault.NotHost, "only the host (peer %d) can %s", d.Host, action)
}

// requireRound refuses something of a round that has ended, if it is scoped.
func (d *decision) requireRound(scoped bool, what, key string) *fault.Error {
	if !scoped || d.rounds.upToDate(d.sender.ID, d.update.Round, d.Round) {
		return nil
	}
	return fault.New(fault.OldRound, "%s %q belongs to round %d, but the room is in round %d", what, key, d.update.Round, d.Round)
}

func (s *State) findObject(id ObjectID) (*Object, *fault.Error) {
	if object := s.Objects.Get(id); object != nil {
		return object, nil
	}
	return nil, fault.New(fault.NotFound, "there is no object %d", id)
}

func (s *State) findPlayer(id PlayerID) (*Player, *fault.Error) {
	if player := s.Players.Get(id); player != nil {
		return player, nil
	}
	return nil, fault.New(fault.NotFound, "there is no player %d", id)
}

func (s *State) findPeer(id PeerID) (*Peer, *fault.Error) {
	if peer := s.Peers.Get(id); peer != nil {
		return peer, nil
	}
	return nil, fault.New(fault.NotFound, "there is no peer %d", id)
}

// ownObject finds an object that the sender may write.
func (d *decision) ownObject(id ObjectID) (*Object, *fault.Error) {
	object, err := d.findObject(id)
	if err != nil || object.Owner == d.sender.ID || object.Owner == HostRole && d.asHost() {
		return object, err
	}
	return nil, d.NotOwner(object)
}

// NotOwner is the error for writing somebody else's object.
func (s *State) NotOwner(o *Object) *fault.Error {
	return fault.New(fault.NotOwner, "object %d belongs to peer %d; take it first", o.ID, s.Writer(o))
}

// actFor refuses unless the player is the sender's, or the sender is the host.
func (d *decision) actFor(id PlayerID) *fault.Error {
	player, err := d.findPlayer(id)
	if err != nil || player.Peer == d.sender.ID || d.asHost() {
		return err
	}
	return fault.New(fault.NotOwner, "player %d belongs to peer %d; only that peer or the host can act for it", id, player.Peer)
}
