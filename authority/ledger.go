package authority

import (
	"slices"
	"time"

	"github.com/tandem/tandem/internal/schema"
)

const (
	// Effects that are alike count as one if their ticks are within effectSlack, since a
	// late input or a correction moves what follows from it.
	effectSlack = latePresses
	// An effect that is older than this when its moment is drawn is skipped.
	staleEffects = time.Second
	// mostEffects bounds each list of effects that wait.
	mostWaitingEffects = 1024
)

// A ledger matches the effects that a client has predicted with those of replays and of the host.
type ledger struct {
	*game
	// guesses have been played, and await the host's word.
	guesses []guess
	// due are the host's, and wait for what is drawn to reach them.
	due []effect
}

type guess struct {
	effect
	// standing is set while the present prediction has it.
	standing bool
}

// nearest is the index of the guess that an effect is most likely to be, or -1.
func (l *ledger) nearest(e *effect, among func(*guess) bool) int {
	best, gap := -1, l.span(effectSlack)+1
	for i := range l.guesses {
		g := &l.guesses[i]
		if apart := max(g.tick-e.tick, e.tick-g.tick); apart < gap && among(g) && l.alike(&g.effect, e) {
			best, gap = i, apart
		}
	}
	return best
}

// alike overlooks the fields that blend: a spark's place may well be a little off.
func (l *ledger) alike(a, b *effect) bool {
	if a.index != b.index || a.source != b.source {
		return false
	}
	for i, f := range l.effects[a.index].Fields {
		if f.Blend == schema.None && !f.Host && a.row[i] != b.row[i] {
			return false
		}
	}
	return true
}

func (l *ledger) predict(e effect) {
	if i := l.nearest(&e, func(g *guess) bool { return !g.standing }); i >= 0 {
		l.guesses[i].tick, l.guesses[i].standing = e.tick, true
	} else if len(l.guesses) < mostWaitingEffects {
		l.guesses = append(l.guesses, guess{e, true})
		l.herald.post(e, played)
	}
}

// beginReplay lets the replay claim any guess, also one that the host has not got to in time.
func (l *ledger) beginReplay() {
	for i := range l.guesses {
		l.guesses[i].standing = false
	}
}

func (l *ledger) confirm(e effect) {
	if i := l.nearest(&e, func(*guess) bool { return true }); i >= 0 {
		l.herald.post(l.guesses[i].effect, confirmed)
		l.guesses = slices.Delete(l.guesses, i, i+1)
		l.stats.Confirmed++
	} else if len(l.due) < mostWaitingEffects {
		l.due = append(l.due, e)
	}
}

// cancelUpTo gives up the guesses that the host would have confirmed by a tick.
func (l *ledger) cancelUpTo(tick int64) {
	l.guesses = slices.DeleteFunc(l.guesses, func(g guess) bool {
		if g.tick > tick {
			return false
		}
		l.herald.post(g.effect, cancelled)
		l.stats.Cancelled++
		return true
	})
}

// play plays the host's effects whose sources have been drawn up to them.
func (l *ledger) play(past float64, drawnAt func(ID) float64) {
	l.due = slices.DeleteFunc(l.due, func(e effect) bool {
		if float64(e.tick) > drawnAt(e.source) {
			return false
		}
		if past-float64(e.tick) < l.ticks(staleEffects) {
			l.herald.post(e, played, confirmed)
		}
		return true
	})
}
