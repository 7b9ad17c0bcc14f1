package tandemtest

import (
	"fmt"
	"time"

	"github.com/tandem/tandem"
)

// inflict carries a fault out, unless there is nobody for it to befall.
func (t *trial) inflict(f mishap, when string) {
	if t.sim.Now() >= t.options.Duration {
		return
	}
	words := mishapKinds[f.kind].words
	switch f.kind {
	case joins:
		t.connect(f.bot)
		t.record(f, botName(f.bot)+" "+words, when)
	case serverFrozen:
		t.sim.world.Servers[t.node].Freeze(f.length, false)
		for _, m := range t.members {
			m.outages += f.length
		}
		// One freeze of the server follows another, where a client's overlap.
		t.calmAt = max(t.calmAt, t.sim.Now()) + f.length
		t.record(f, words, when)
	case nodeRestarts, nodeCrashes:
		// After a crash, clients must notice the silence and nodes wait out a lease.
		stop, recovery := t.sim.RestartNode, 2*time.Second
		if f.kind == nodeCrashes {
			stop, recovery = t.sim.CrashNode, 6*time.Second
		}
		stop(t.node, f.length)
		for _, m := range t.members {
			m.outages += f.length + recovery
		}
		t.record(f, words, when)
	default:
		m := t.member(f.bot)
		if f.atHost {
			m = t.host()
		}
		if m == nil || m.gone {
			return
		}
		act := func() {
			who := m.name
			if m == t.host() {
				who += " (host)"
			}
			if former := t.seated(t.formerHost); f.kind == handsBack && former != nil {
				f.kind, f.bot = handsOver, former.number
			}
			if f.kind == handsOver {
				words += " " + botName(f.bot)
			}
			if !m.gone && m.suffer(f) {
				t.record(f, who+" "+words, when)
			}
		}
		if f.kind == leaves || f.kind == quits || f.kind == pauses || f.kind == handsOver || f.kind == handsBack {
			m.chores = append(m.chores, act)
		} else {
			act()
		}
	}
}

func (t *trial) record(f mishap, what, when string) {
	if f.length > 0 {
		what += fmt.Sprintf(" for %v", f.length.Round(time.Millisecond))
	}
	t.calmAt = max(t.calmAt, t.sim.Now()+f.length)
	t.timeline = append(t.timeline, entry{t.sim.Now(), what + when, true})
}

// member returns nil if no bot with this number has connected.
func (t *trial) member(number int) *member {
	for _, m := range t.members {
		if m.number == number {
			return m
		}
	}
	return nil
}

// host is the member that the server has as host, or nil.
func (t *trial) host() *member {
	if t.state == nil {
		return nil
	}
	return t.seated(t.state.Host)
}

func (t *trial) seated(peer tandem.PeerID) *member {
	for _, m := range t.members {
		if room := m.Room; room != nil && room.Self().ID() == peer {
			return m
		}
	}
	return nil
}

// suffer reports whether the fault could befall the member.
func (m *member) suffer(f mishap) bool {
	switch f.kind {
	case leaves:
		if !m.playing() {
			return false
		}
		m.gone = true
		m.Room.Leave().Then(func(error) { m.chores = append(m.chores, m.quit) })
	case quits:
		m.quit()
	case killed:
		m.gone = true
		m.Kill()
	case frozen:
		m.Freeze(f.length)
	case stalls:
		m.Stall(f.length)
	case pauses:
		m.pausedUntil = max(m.pausedUntil, m.sim.Now()+f.length)
		m.Pause()
	case cutOff:
		m.host.CutUp(f.length)
		m.host.CutDown(f.length)
	case cannotSend:
		m.host.CutUp(f.length)
	case cannotHear:
		m.host.CutDown(f.length)
	case losesPaths:
		m.host.CutPeers(f.length)
		return true
	case dropped:
		m.Drop()
	case changesAddress:
		m.ChangeAddress()
	case losesUDP:
		const timeToFallBack = 2 * time.Second
		m.host.BlockUDP(true)
		m.outages += timeToFallBack
	case handsBack:
		return false // there has been no other host
	case handsOver:
		heir := m.trial.member(f.bot)
		if heir == nil || heir == m || heir.Room == nil {
			return false
		}
		m.Room.HandOver(m.Room.Peer(heir.Room.Self().ID()))
	}
	if f.kind != stalls && f.kind != pauses {
		m.outages += f.length
	}
	return true
}
