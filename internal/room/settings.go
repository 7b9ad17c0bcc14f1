package room

import (
	"cmp"
	"time"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/wire"
)

// Settings are a room's options. The host can change the first four.
type Settings struct {
	MaxPlayers                  int
	Hidden, Closed, HasPassword bool
	// AnyoneWrites opens the room's properties to all peers with players.
	AnyoneWrites bool
	NoBeat       bool
	// SendRate is how often streams are sent in a second.
	SendRate int
	// Grace is how long the seat of a peer that is away is held, and Linger how
	// long the room outlives its last peer.
	Grace, Linger time.Duration
	HostLoss      HostLoss
	Record        bool
	// Direct lets peers that agree send to each other.
	Direct bool
}

// DefaultGrace holds a session that is in no room, too.
const DefaultGrace = 30 * time.Second

// maxSendRate bounds Settings.SendRate.
const maxSendRate = 240

// WithDefaults fills in the numbers that are zero.
func (s Settings) WithDefaults(l *limits.Set) Settings {
	s.MaxPlayers = cmp.Or(s.MaxPlayers, min(8, l[limits.RoomPlayers]))
	s.SendRate = cmp.Or(s.SendRate, 20)
	s.Grace = cmp.Or(s.Grace, min(DefaultGrace, time.Duration(l[limits.GraceSeconds])*time.Second))
	return s
}

// Period is the time between two beats.
func (s Settings) Period() time.Duration {
	return (time.Second / time.Duration(s.SendRate)).Truncate(time.Microsecond)
}

// Layout codes the settings.
func (s *Settings) Layout(c *wire.Codec) {
	c.Group(func(c *wire.Codec) {
		c.Flags(&s.Hidden, &s.Closed, &s.HasPassword, &s.AnyoneWrites, &s.NoBeat, &s.Record, &s.Direct)
		wire.Uint(c, &s.MaxPlayers)
		wire.Uint(c, &s.SendRate)
		c.Time(&s.Grace)
		c.Time(&s.Linger)
		wire.Uint(c, &s.HostLoss)
	})
}
