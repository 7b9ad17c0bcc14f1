package race

import (
	"time"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// A record is the best run that this machine has made on a course. The zero record is none.
type record struct {
	ghost *motion.Ghost
	time  time.Duration
}

func recordKey(c *course) string { return "race/ghost/" + c.name }

// loadRecord takes a damaged ghost for none: the next finish replaces it.
func loadRecord(store kit.Store, c *course) record {
	ghost, err := motion.ParseGhost(store.Load(recordKey(c)))
	if err != nil {
		return record{}
	}
	taken, err := time.ParseDuration(ghost.Label())
	if err != nil {
		return record{}
	}
	return record{ghost, taken}
}

// A trail is the run that is under way, by its own ticks.
type trail []footprint

type footprint struct {
	ticks int32
	at    motion.Vec2
}

// mostFootprints is five minutes' worth, which is longer than any phase.
const mostFootprints = 5 * 60 * 60

func (t *trail) follow(r *runner) {
	if n := len(*t); n > 0 && r.Ticks < (*t)[n-1].ticks || r.Ticks == 0 {
		*t = (*t)[:0]
	}
	if n := len(*t); n == 0 || n < mostFootprints && r.Ticks > (*t)[n-1].ticks {
		*t = append(*t, footprint{r.Ticks, r.Pos})
	}
}

// record makes a ghost of a finished run.
func (t trail) record(r *runner) (record, error) {
	recorder := motion.NewGhostRecorder(motion.GhostOptions{Label: r.time().String(), Precision: 0.01})
	for _, step := range t {
		if err := recorder.Add(time.Duration(step.ticks)*tick, motion.Pose{Position: step.at.Vec3()}); err != nil {
			return record{}, err
		}
	}
	return record{recorder.Ghost(), r.time()}, nil
}
