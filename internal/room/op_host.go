package room

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/name"
	"github.com/tandem/tandem/internal/wire"
)

// NextRound clears all that is scoped to the round, and starts the next.
type NextRound struct{ alwaysWellFormed }

func (*NextRound) layout(*wire.Codec) {}

func (*NextRound) decide(d *decision) *fault.Error {
	if err := d.requireHost("start a round"); err != nil {
		return err
	}
	// Each one walks the whole state, and a second would find nothing to do.
	if d.startedRound {
		return fault.New(fault.BadRequest, "an update can start only one round")
	}
	d.startedRound = true
	d.Work += d.size/entryOverhead + len(d.errands.open)
	for object := range d.Objects.All() {
		if object.PerRound {
			d.commit(&Despawned{Object: object.ID})
		}
	}
	d.errands.drop(func(m *Sent) bool { return m.PerRound })
	d.rounds.step(d.sender.ID, d.Round)
	d.commit(&RoundStarted{d.Round + 1})
	return nil
}

// Kick removes another peer.
type Kick struct {
	Peer   PeerID
	Reason string
}

func (k *Kick) layout(c *wire.Codec) {
	wire.Uint(c, &k.Peer)
	c.Text(&k.Reason)
}

// Check implements Op.
func (k *Kick) Check(l *limits.Set) *fault.Error { return name.CheckOptional(l, "reason", k.Reason) }

func (k *Kick) decide(d *decision) *fault.Error {
	if err := d.requireHost("kick"); err != nil {
		return err
	}
	if k.Peer == d.sender.ID {
		return fault.New(fault.BadRequest, "the host cannot kick itself; leave instead")
	}
	if _, err := d.findPeer(k.Peer); err != nil {
		return err
	}
	d.dismiss(&Left{Peer: k.Peer, Kicked: true, Reason: k.Reason})
	return nil
}

// A Setting is one of the things that Configure changes.
type Setting uint8

// The settings.
const (
	SetHidden Setting = iota
	SetClosed
	SetMaxPlayers
	SetPassword
)

// Configure changes one of the room's settings.
type Configure struct {
	Setting Setting
	// On, Number or Text is the new value, as the setting needs.
	On     bool
	Number int
	Text   string
}

func (g *Configure) layout(c *wire.Codec) {
	c.Flags(&g.On)
	wire.Uint(c, &g.Setting)
	wire.Uint(c, &g.Number)
	c.Text(&g.Text)
}

// Check implements Op.
func (g *Configure) Check(l *limits.Set) *fault.Error {
	switch g.Setting {
	case SetHidden, SetClosed:
		return nil
	case SetMaxPlayers:
		return checkMaxPlayers(l, g.Number)
	case SetPassword:
		return CheckPassword(l, g.Text)
	}
	return fault.New(fault.BadRequest, "this server does not know setting %d", g.Setting)
}

// CheckPassword is name.CheckOptional with an error that does not repeat the text.
func CheckPassword(l *limits.Set, password string) *fault.Error {
	err := name.CheckOptional(l, "password", password)
	if err != nil && err.Code == fault.BadRequest {
		return fault.New(fault.BadRequest, "the password is not valid UTF-8 or holds a control character")
	}
	return err
}

func checkMaxPlayers(l *limits.Set, players int) *fault.Error {
	if players < 1 {
		return fault.New(fault.BadRequest, "a room needs at least one seat, not %d", players)
	}
	if players > l[limits.RoomPlayers] {
		return l.Exceeded(limits.RoomPlayers, fault.LimitReached, "the room would have %d seats", players)
	}
	return nil
}

func (g *Configure) decide(d *decision) *fault.Error {
	if err := d.requireHost("change the room's settings"); err != nil {
		return err
	}
	change := &Configured{Settings: d.Settings}
	switch g.Setting {
	case SetHidden:
		change.Settings.Hidden = g.On
	case SetClosed:
		change.Settings.Closed = g.On
	case SetMaxPlayers:
		if g.Number < d.Players.Len() {
			return fault.New(fault.Conflict, "the room cannot shrink to %d seats while it has %d players", g.Number, d.Players.Len())
		}
		change.Settings.MaxPlayers = g.Number
	case SetPassword:
		change.Settings.HasPassword, change.Password = g.Text != "", &g.Text
	}
	d.commit(change)
	return nil
}
