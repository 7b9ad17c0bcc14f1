package tandemtest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/room"
)

const (
	// playOn is how long the game runs once all are back, to mend what it mends itself.
	playOn = 1500 * time.Millisecond
	// timeToConverge is on top of the room's grace.
	timeToConverge = time.Minute
	lookEvery      = 200 * time.Millisecond
)

// converge lets the faults run out, and holds what is left to the room's promises.
func (t *trial) converge() {
	t.await("roster", func() error { return cmp.Or(t.checkAnswers(), t.checkRoster()) })
	t.run(playOn)
	t.resting = true
	t.await("converge", t.checkRooms)
	if t.game.AtEnd == nil {
		return
	}
	var bots []*Bot
	for _, m := range t.members {
		if m.playing() {
			bots = append(bots, &m.Bot)
		}
	}
	if err := t.game.AtEnd(bots); err != nil {
		t.fail("end", "at the end: %v", err)
	}
}

func (t *trial) await(name string, check func() error) {
	limit := cmp.Or(t.options.Room.Grace, room.DefaultGrace) + timeToConverge
	for start := t.sim.Now(); ; t.run(lookEvery) {
		t.keepOneMember()
		if t.sim.Now() < t.calmAt {
			continue
		}
		err := check()
		if err == nil {
			return
		}
		if t.sim.Now() > max(start, t.calmAt)+limit {
			t.fail(name, "%v after the last fault, %v", limit, err)
		}
	}
}

// keepOneMember sends a newcomer to a room that everybody has left, to see what
// became of it.
func (t *trial) keepOneMember() {
	if !slices.ContainsFunc(t.members, func(m *member) bool { return !m.gone }) {
		last := slices.MaxFunc(t.members, func(a, b *member) int { return a.number - b.number })
		t.connect(last.number + 1)
	}
}

// checkAnswers has each member ask for nothing, since a path that has just broken
// looks well from both ends.
func (t *trial) checkAnswers() (err error) {
	for _, m := range t.members {
		if !m.playing() {
			continue
		}
		if m.probe == nil {
			m.probe = m.Room.Update(func() {})
		}
		if !m.probe.Done() {
			err = fmt.Errorf("%s gets no answer", m.name)
		}
	}
	return err
}

// checkRoster wants the server's room to hold the live members and nobody else.
func (t *trial) checkRoster() error {
	live := map[room.PeerID]bool{}
	for _, m := range t.members {
		if m.gone {
			continue
		}
		if m.Room == nil {
			return fmt.Errorf("%s's join has had no answer", m.name)
		}
		id := m.Room.Self().ID()
		if peer := t.state.Peers.Get(id); peer == nil {
			return fmt.Errorf("%s does not know that it has lost its seat", m.name)
		} else if peer.Away || m.Reconnecting() || len(m.chores) > 0 || m.pausedUntil != 0 {
			return fmt.Errorf("%s is not back", m.name)
		}
		live[id] = true
	}
	for peer := range t.state.Peers.All() {
		if !live[peer.ID] {
			return fmt.Errorf("%s is gone but still has a seat", peer.Name)
		}
	}
	if !live[t.state.Host] {
		return errors.New("the room has no host")
	}
	return nil
}

func (t *trial) checkRooms() error {
	if err := t.checkRoster(); err != nil {
		return err
	}
	if waiting := len(t.state.Errands()); waiting > 0 {
		return fmt.Errorf("%d messages to the host are still waiting", waiting)
	}
	var views []bridge.View
	playing := slices.DeleteFunc(slices.Clone(t.members), func(m *member) bool { return m.gone })
	for _, m := range playing {
		view := bridge.Peek(m.Room)
		if view.OpenRequests > 0 || view.Errands > 0 {
			return fmt.Errorf("%s still has %d requests open and %d messages to the host", m.name, view.OpenRequests, view.Errands)
		}
		views = append(views, view)
	}
	servers := describe(t.state)
	for i, m := range playing {
		own, self := views[i].State, m.Room.Self().ID()
		if err := cmp.Or(firstDifference(describe(own), servers), compareStreams(own, t.state, self)); err != nil {
			return fmt.Errorf("%s differs from the server: %w", m.name, err)
		}
	}
	return nil
}
