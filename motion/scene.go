package motion

import (
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/bridge"
)

// A scene is what the Trackers of one room share: riders find carriers of any kind, and
// all that one peer owns is shown with one delay.
type scene struct {
	trackers []*Tracker
	gauges   map[tandem.PeerID]*gauge
	// depth counts the carriers under the pose that is being worked out.
	depth int
}

// mostDepth ends the search among carriers that ride on each other.
const mostDepth = 8

type sceneKey struct{}

func sceneOf(room *tandem.Room) *scene {
	attached := bridge.NetcodeOf(room).Attachment(sceneKey{})
	if *attached == nil {
		s := &scene{gauges: map[tandem.PeerID]*gauge{}}
		tandem.On(room, func(e tandem.PeerLeft) { delete(s.gauges, e.Peer.ID()) })
		tandem.On(room, func(tandem.Reset) { clear(s.gauges) })
		*attached = s
	}
	return (*attached).(*scene)
}

func (s *scene) gaugeOf(owner tandem.PeerID) *gauge {
	if s.gauges[owner] == nil {
		s.gauges[owner] = new(gauge)
	}
	return s.gauges[owner]
}

// find prefers the Tracker that shows objects in the way of the one that asks.
func (s *scene) find(id tandem.ObjectID, asker *Tracker) (found *tracked) {
	for _, t := range s.trackers {
		if e := t.byID[id]; e != nil && (found == nil || t.settings.Predict == asker.settings.Predict && found.tracker.settings.Predict != t.settings.Predict) {
			found = e
		}
	}
	return found
}

func (s *scene) carrier(id tandem.ObjectID, asker *Tracker, now time.Duration) (pose Pose, ok bool) {
	if e := s.find(id, asker); e != nil && s.depth < mostDepth {
		s.depth++
		ok = e.show(&pose, now)
		s.depth--
	}
	return pose, ok
}
