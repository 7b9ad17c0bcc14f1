package tandemtest

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
)

// A member is the client behind a Bot, and what has befallen it.
type member struct {
	Bot
	*Client
	number int
	name   string
	frame  func()
	// chores are faults that the game's own loop commits, in its next frame.
	chores []func()
	// gone is set once it has left, been killed or lost its seat.
	gone        bool
	pausedUntil time.Duration
	// outages is the sum of the times for which it was kept from the server.
	outages time.Duration
	// probe is its first request after the faults.
	probe *tandem.Request
}

var chaosLinks = []string{"lan", "wifi", "wifi", "mobile", "mobile", "rtt=200ms,jitter=40ms,loss=5%,dup=2%"}

func botName(number int) string {
	names := []string{"Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", "Kit", "Lu", "Max", "Ned", "Oz", "Pia"}
	if number < len(names) {
		return names[number]
	}
	return fmt.Sprint(names[number%len(names)], number/len(names)+1)
}

func (t *trial) connect(number int) {
	m := &member{Bot: Bot{Rand: randomness(t.seed, botStream, uint64(number)), trial: t}, number: number, name: botName(number)}
	// The machine's link and clocks must not depend on who connected before.
	t.sim.world.Rand = randomness(t.seed, linkStream, uint64(number))
	link := cmp.Or(t.options.Sim.Link, chaosLinks[t.sim.Rand().IntN(len(chaosLinks))])
	m.Client = t.sim.ConnectOver(link, tandem.Options{Name: m.name, DirectPaths: t.options.Room.DirectPaths})
	if t.options.Room.DirectPaths {
		t.wirePeers(m)
	}
	m.OnFrame(m.runFrame)
	t.members = append(t.members, m)
	m.join()
}

// wirePeers gives a member a router, and a link to each of the others.
func (t *trial) wirePeers(m *member) {
	m.SetNAT([]NAT{OrdinaryNAT, OrdinaryNAT, OrdinaryNAT, NoNAT, RandomNAT}[t.sim.Rand().IntN(5)])
	for _, other := range t.members {
		t.sim.SetLinkBetween(m.Client, other.Client, chaosLinks[t.sim.Rand().IntN(len(chaosLinks))])
	}
}

func (m *member) join() {
	t := m.trial
	m.JoinOrCreate("chaos", t.options.Room).Then(func(room *tandem.Room, err error) {
		switch {
		case m.gone:
		case err == nil:
			m.enter(room)
		case errors.Is(err, tandem.ErrRoomFull) || errors.Is(err, tandem.ErrRoomClosed):
			m.chores = append(m.chores, m.quit)
		default:
			m.lose(err)
		}
	})
}

func (m *member) enter(room *tandem.Room) {
	t := m.trial
	if m.Room = room; t.state == nil {
		if t.findRoom(room.Code()); t.state == nil {
			t.state = bridge.Peek(room).State // its node has just stopped
		}
		t.lastHost = t.state.Host
	}
	tandem.On(room, func(e tandem.Closed) { m.lose(e.Err) })
	if t.game.Bot == nil {
		t.fail("sim", "the Game has no Bot")
	}
	m.frame = t.game.Bot(&m.Bot)
}

func (m *member) quit() {
	m.gone = true
	m.Close()
}

// lose takes the end of a member's stay, which needs a cause.
func (m *member) lose(err error) {
	if m.gone {
		return
	}
	m.gone = true
	t := m.trial
	// timeToResume is for a few handshakes on a link that loses some.
	const timeToResume = 3 * time.Second
	switch timedOut := errors.Is(err, tandem.ErrExpired) || errors.Is(err, tandem.ErrUnreachable); {
	case err == nil || errors.Is(err, tandem.ErrKicked) || errors.Is(err, tandem.ErrClosed):
		// The game's own doing.
	case !timedOut:
		t.fail("seat", "%s is out of the room: %v", m.name, err)
	case m.Room != nil && t.options.Sim.Link == "" && m.outages+timeToResume < t.state.Grace:
		t.fail("seat", "%s lost its seat, though it was kept from the server for only %v: %v", m.name, m.outages, err)
	default:
		t.note("%s finds that its session is over", m.name)
	}
}

func (m *member) playing() bool { return !m.gone && m.Room != nil }

func (m *member) runFrame() {
	t := m.trial
	if m.pausedUntil != 0 && t.sim.Now() >= m.pausedUntil {
		m.pausedUntil = 0
		m.Unpause()
	}
	if m.playing() && !t.resting {
		if m.frame != nil {
			m.frame()
		}
		if t.game.Always != nil {
			if err := t.game.Always(&m.Bot); err != nil {
				t.fail("always", "%s: %v", m.name, err)
			}
		}
	}
	chores := m.chores
	m.chores = nil
	for _, chore := range chores {
		chore()
	}
}
