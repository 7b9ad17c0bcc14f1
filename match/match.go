package match

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
)

// A Match is one peer's view of the room's match, whose results are of type R.
// Like the room, it belongs to one goroutine and shows the confirmed state.
type Match[R Result] struct {
	room   *tandem.Room
	result key[tandem.Player, R]

	// own are this peer's rules, and shared the room's once they have been read.
	own    rules
	shared *rules
	err    error

	// Games ask for the position in every frame, so it is decoded only when it changes.
	netcode     bridge.Netcode
	decoded     position
	decodedFrom []byte

	listeners []*listener
	reports   map[tandem.Player]report[R]
	duty      duty
}

// New joins the room's match, or starts one in the lobby. Every peer calls it once,
// spectators too. It fails if the options make no sense, or if the room holds a
// match that this build cannot read.
func New[R Result](room *tandem.Room, options Options) (*Match[R], error) {
	if room == nil {
		return nil, errors.New("match: there is no room; join one first")
	}
	m := &Match[R]{room: room, result: resultKey[R](), own: options.rules(), reports: map[tandem.Player]report[R]{}}
	m.netcode = bridge.NetcodeOf(room)
	if err := m.own.check(); err != nil {
		return nil, fmt.Errorf("match: bad options: %w", err)
	}
	if err := m.Err(); err != nil {
		return nil, err
	}
	m.listen()
	return m, nil
}

func (m *Match[R]) listen() {
	tandem.On(m.room, func(e tandem.PropertyChanged) {
		if !strings.HasPrefix(e.Key, "match/") {
			return
		}
		m.duty.settled = false
		switch e.Key {
		case rulesKey.name:
			m.shared, m.err = nil, nil
			m.announce()
		case turnKey.name:
			m.announce()
		}
	})
	tandem.On(m.room, func(tandem.Reset) {
		m.shared, m.err, m.duty = nil, nil, duty{}
		m.announce()
	})
	tandem.On(m.room, func(e tandem.PlayerLeft) { delete(m.reports, e.Player) })
	reviewOn[tandem.PlayerJoined](m.room, &m.duty)
	reviewOn[tandem.PlayerLeft](m.room, &m.duty)
	reviewOn[tandem.PeerAway](m.room, &m.duty)
	reviewOn[tandem.PeerBack](m.room, &m.duty)
	reviewOn[tandem.HostChanged](m.room, &m.duty)
}

// Tick moves the match on if this peer is the host. Every peer calls it once a
// frame, after Poll and outside any handler or update, since any may become host.
func (m *Match[R]) Tick() {
	if m.room.Err() != nil || m.Err() != nil {
		return
	}
	m.announce()
	if m.room.IsHost() {
		m.direct()
	}
}

// Err is nil unless the room holds a match that this build cannot read. Tick
// leaves such a match alone.
func (m *Match[R]) Err() error {
	m.rules()
	return m.err
}

// rules are the room's, or this peer's until a host has written them.
func (m *Match[R]) rules() *rules {
	if m.shared != nil {
		return m.shared
	}
	stored := rulesKey.raw.Get(m.room)
	if !stored.Exists() {
		return &m.own
	}
	m.shared = new(rules)
	err := stored.Decode(m.shared)
	// Another version need not decode, and that is the better thing to say.
	if err == nil || m.shared.Version > layoutVersion {
		err = m.shared.check()
	}
	if err != nil {
		m.shared, m.err = &m.own, fmt.Errorf("match: the room's rules cannot be used: %w", err)
	}
	return m.shared
}

// State is where a match is.
type State struct {
	Phase Phase
	// Round counts from 1 in each match, and is 0 in the lobby.
	Round int
	// Level is the round's, or in the lobby the one that comes next.
	Level string
	// Started and Deadline are room times, the same on every peer. Deadline is zero
	// if there is none.
	Started, Deadline time.Duration
}

// State returns where the match is.
func (m *Match[R]) State() State {
	at := m.position()
	return State{at.Phase, at.Round, m.rules().levelName(at.Level), at.Started.duration(), at.deadline()}
}

// Remaining is the time to the deadline. It is zero after it, or if there is none.
func (m *Match[R]) Remaining() time.Duration { return max(m.position().deadline()-m.room.Time(), 0) }

func (m *Match[R]) position() position {
	// An event would tell of a change too late for the handlers that run before it.
	if encoded := m.netcode.RoomValue(positionKey.name); !bytes.Equal(encoded, m.decodedFrom) {
		m.decodedFrom = append(m.decodedFrom[:0], encoded...)
		m.decoded = positionKey.Get(m.room)
	}
	at := m.decoded
	if at.Phase == "" {
		at.Phase = Lobby
	}
	return at
}

func (p position) deadline() time.Duration {
	if p.Limit == 0 {
		return 0
	}
	return (p.Started + p.Limit).duration()
}

func (p position) overdue(now time.Duration) bool { return p.Limit != 0 && now >= p.deadline() }
