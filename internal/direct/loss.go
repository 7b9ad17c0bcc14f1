package direct

import (
	"time"

	"github.com/tandem/tandem/internal/lane"
)

const lossSlices, lossSlice = 20, 500 * time.Millisecond

// A lossWindow is a path's loss in the last ten seconds that it worked. The link's own figure goes by
// packets, of which a path out of use sends so few that it would recall a cut for minutes.
type lossWindow struct {
	// totals are the link's counters at the end of each slice, the running one last.
	totals [lossSlices + 1]struct{ sent, lost int64 }
	turnAt time.Duration
}

func (w *lossWindow) note(now time.Duration, s lane.Stats) {
	if now >= w.turnAt {
		copy(w.totals[:], w.totals[1:])
		w.turnAt = now + lossSlice
	}
	w.totals[lossSlices].sent, w.totals[lossSlices].lost = int64(s.PacketsSent), int64(s.PacketsLost)
}

// share leaves out the worst second. All that a cut has lost comes to light as it ends, so
// one cut is forgiven, while a second keeps the path out of use.
func (w *lossWindow) share() float64 {
	var worst int64
	for i := 2; i <= lossSlices; i++ {
		worst = max(worst, w.totals[i].lost-w.totals[i-2].lost)
	}
	first, last := w.totals[0], w.totals[lossSlices]
	return float64(max(last.lost-first.lost-worst, 0)) / float64(max(last.sent-first.sent-worst, 1))
}
