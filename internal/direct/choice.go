package direct

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
	"github.com/tandem/tandem/internal/limits"
)

const (
	// The relay holds values for its beat and costs the operator, so a path may be a little
	// slower than it. The gap between the two keeps a path from flapping.
	takeMargin, leaveMargin = 5 * time.Millisecond, 15 * time.Millisecond
	// Paths that fill a player's uplink slow its link to the server too. So the relay counts for
	// at most this much more than it cost when the path was taken.
	mostInflation = 30 * time.Millisecond
	// A path whose values have waited for this long cannot carry them.
	longestBacklog = 200 * time.Millisecond
	// A cut shows in a path's figures for this long.
	cutEcho = time.Second
	// A path with no load looks good, so one that has been left rests: ever longer, until it lasts.
	firstRest, longestRest, lasting = 2 * time.Second, 2 * time.Minute, 30 * time.Second
)

// FrameCost is what a frame counts for against a peer's allowance, beside its bytes.
const FrameCost = 64

// Cost is a round trip, with a price on jitter and loss.
func Cost(s lane.Stats) time.Duration {
	const totalLoss = 500 * time.Millisecond
	return s.RTT + 2*s.Jitter + time.Duration(s.Loss*float64(totalLoss))
}

// A choice is between one path and the relay.
type choice struct {
	inUse bool
	// takenAt is when it was last taken, and relayThen what the relay cost then.
	takenAt, relayThen, rest, restsUntil time.Duration
	// silentAt is when it was last found silent while in use.
	silentAt time.Duration
	// behindSince is when values began to wait, or lane.Never.
	behindSince time.Duration
	spent       limits.Bucket
}

func (p *Path) spend(now time.Duration, bytes int) {
	p.spent.Spend(now, p.mesh.session.Allowance(), bytes+FrameCost)
}

// choose compares a round trip on the path with one through the server.
func (p *Path) choose(now time.Duration) {
	if p.behindSince = min(p.behindSince, now); p.Outbox.Len() == 0 {
		p.behindSince = lane.Never
	}
	if p.inUse && !p.Suffices(now) {
		p.silentAt = now
	}
	works := p.works(now)
	if works {
		p.loss.note(now, p.conn.Stats())
	}
	relay := p.mesh.session.RelayCost() + p.theirs.Relay
	switch {
	case !p.inUse:
		if works && now >= p.restsUntil && p.beats(now, relay+takeMargin) {
			p.inUse, p.takenAt, p.relayThen = true, now, relay
		}
	case works && p.beats(now, min(relay, p.relayThen+mostInflation)+leaveMargin):
	case now < p.silentAt+cutEcho:
		p.inUse = false // a cut says nothing of its load
	default:
		if now-p.takenAt >= lasting {
			p.rest = 0
		}
		p.rest = min(max(4*p.rest, firstRest), longestRest)
		p.inUse, p.restsUntil = false, now+p.rest
	}
}

// beats gives up before the peer would drop what is over the allowance: the server shares that out fairly.
func (p *Path) beats(now, cost time.Duration) bool {
	allowance, stats := p.mesh.session.Allowance(), p.conn.Stats()
	allowance.Burst /= 2
	stats.Loss = min(stats.Loss, p.loss.share())
	return Cost(stats) <= cost && now-longestBacklog < p.behindSince && now >= p.spent.ReadyAt(allowance)
}
