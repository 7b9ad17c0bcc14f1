package match

import "slices"

// A listener is a handler, with the phase that it last heard of.
type listener struct {
	handle func(State)
	turn   int
	state  State
}

// OnPhase has f called with the present phase, by the next Tick at the latest,
// and then inside Poll as each phase starts. After a [tandem.Reset] it is called
// if the phase is no longer the same. So f may miss phases, and should go by what
// it is given: load the level if it is another, and not only in Loading.
//
// OnPhase returns a function that removes the handler.
func (m *Match[R]) OnPhase(f func(now State)) (remove func()) {
	l := &listener{handle: f}
	m.listeners = append(m.listeners, l)
	return func() {
		l.handle = nil
		m.listeners = slices.DeleteFunc(slices.Clone(m.listeners), func(other *listener) bool { return other == l })
	}
}

func (m *Match[R]) announce() {
	// Until the rules are in the room, peers could disagree on the level.
	if m.Err() != nil || m.shared == nil {
		return
	}
	turn, now := turnKey.Get(m.room), m.State()
	// A room that went back to a checkpoint counts the same turns again, so the
	// turn alone does not name a phase. The lobby's deadline comes and goes.
	phase := now
	phase.Deadline = 0
	for _, l := range m.listeners {
		if l.handle != nil && (l.turn != turn || l.state != phase) {
			l.turn, l.state = turn, phase
			l.handle(now)
		}
	}
}
