package tandem

import (
	"iter"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/session"
)

// A Room is this peer's copy of a room. It changes only inside Poll. After the
// peer has left, it keeps its last state and refuses requests.
type Room struct {
	client *Client
	state  room.State
	self   room.PeerID
	visit  protocol.Visit
	// origin is the server's clock at room time zero.
	origin time.Duration
	// era is that of the clock which origin is on.
	era int
	// frameTime is room time at the last Poll, and lastTime when it was last read.
	frameTime, lastTime time.Duration

	created, catchingUp, leaving, ended bool
	err                                 *Error

	handlers
	errands errands
	// observer, if set, is told all that this peer sees.
	observer room.Observer
	// playback is set in a replay, which has no connection.
	playback *playback
	// batch collects requests inside Update.
	batch *batch
	// departed keeps what a commit removed readable while its events run.
	departed departed
	// early holds stream values that overtook their spawn or change of owner.
	early map[room.ObjectID]protocol.StreamValue
	// direct is set if this peer may have direct paths here.
	direct      bool
	provisional []provisional
	// inDirectCast is set while a message that came on a path is handled.
	inDirectCast bool
	held         heldValues
	// inherited is the hand-over for this peer's present or coming term as host.
	inherited protocol.Inherited
	// attachments are the netcode packages' own.
	attachments map[any]*any
}

// Name is the room's name, as its creator spelled it.
func (r *Room) Name() string { return r.state.Name }

// Code is the short code by which friends can join.
func (r *Room) Code() string { return r.state.Code }

// Created reports whether this peer's join created the room.
func (r *Room) Created() bool { return r.created }

// Err is nil while this peer is in the room, and then says why it is not.
func (r *Room) Err() error {
	if r.playback != nil && !r.ended {
		return nil
	}
	return plain(r.gone())
}

func (r *Room) gone() *Error {
	switch {
	case r.err != nil:
		return r.err
	case r.leaving || r.ended:
		return r.errLeft()
	}
	return nil
}

func (r *Room) errLeft() *Error {
	if r.playback != nil {
		return fault.New(fault.NotInRoom, "this is a replay of room %q, which can only be watched", r.Name())
	}
	return fault.New(fault.NotInRoom, "this client is no longer in room %q", r.Name())
}

// Time is room time: the time since the room was created, which all peers agree
// on to within a few milliseconds. It never runs backwards, and a room that is
// loaded goes on from its save's.
func (r *Room) Time() time.Duration {
	if r.playback != nil {
		return r.playback.now
	}
	core, now := r.client.pump.Lock()
	defer r.client.pump.Unlock()
	return r.timeOn(core, now)
}

// timeOn stands still once the client has gone on to another node without the room.
func (r *Room) timeOn(core *session.Core, now time.Duration) time.Duration {
	if core.Era() == r.era {
		r.lastTime = max(core.ServerTime(now)-r.origin, 0)
	}
	return r.lastTime
}

// Self is this peer.
func (r *Room) Self() Peer { return Peer{r, r.self} }

// Me is this peer's longest present player. A spectator's does not exist.
func (r *Room) Me() Player {
	if players := r.Self().data().Players; len(players) > 0 {
		return Player{r, players[0]}
	}
	return Player{room: r}
}

// Host is the peer that makes the game's decisions. It does not exist while no
// peer in the room can be host.
func (r *Room) Host() Peer { return Peer{r, r.state.Host} }

// IsHost reports whether this peer is the host.
func (r *Room) IsHost() bool { return r.state.Host == r.self }

// Round is the number of the round, from 1.
func (r *Room) Round() int { return int(r.state.Round) }

// Settings are what the host can change about a room.
type Settings struct {
	MaxPlayers                  int
	Hidden, Closed, HasPassword bool
}

// Settings returns the room's settings.
func (r *Room) Settings() Settings {
	return Settings{r.state.MaxPlayers, r.state.Hidden, r.state.Closed, r.state.HasPassword}
}

// Properties yields all of the room's own properties.
func (r *Room) Properties() iter.Seq2[string, Value] { return allProperties(r) }

// Leave leaves the room, after the requests made before it. The client can join
// another at once.
func (r *Room) Leave() *Request {
	request := &Request{client: r.client}
	var err *Error
	if r.announceParting(); r.gone() != nil {
		err = r.errLeft()
	} else {
		r.settleKeptObjects()
		err = r.client.ask(&protocol.Leave{ID: r.client.nextID()}, func([]int64, *Error) {
			// However it ended, the peer is out.
			request.finish(nil)
		})
	}
	if err != nil {
		request.finish(err)
	} else {
		r.leaving = true
	}
	return request
}

// NextRound starts the next round, and in the same step clears every object,
// claim and property that is scoped to the round. Only the host can.
func (r *Room) NextRound() *Request { return r.request(nil, &room.NextRound{}) }

// Kick removes a peer, who is shown the reason. Only the host can.
func (r *Room) Kick(peer Peer, reason string) *Request {
	return r.request(nil, &room.Kick{Peer: peer.idIn(r), Reason: reason})
}

// HandOver makes another peer the host. Only the host can.
func (r *Room) HandOver(to Peer) *Request {
	r.announceParting()
	r.settleKeptObjects()
	return r.request(nil, &room.HandOver{Peer: to.idIn(r)})
}

// SetClosed closes the room to new peers and players, or opens it. Only the host can.
func (r *Room) SetClosed(closed bool) *Request {
	return r.request(nil, &room.Configure{Setting: room.SetClosed, On: closed})
}

// SetHidden keeps the room out of lists and quick joins, or lets it back in. Only
// the host can.
func (r *Room) SetHidden(hidden bool) *Request {
	return r.request(nil, &room.Configure{Setting: room.SetHidden, On: hidden})
}

// SetMaxPlayers changes the number of seats. Only the host can.
func (r *Room) SetMaxPlayers(players int) *Request {
	return r.request(nil, &room.Configure{Setting: room.SetMaxPlayers, Number: players})
}

// SetPassword changes the password; an empty one removes it. Only the host can.
func (r *Room) SetPassword(password string) *Request {
	return r.request(nil, &room.Configure{Setting: room.SetPassword, Text: password})
}
