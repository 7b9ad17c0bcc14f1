package relay

import (
	"testing"
	"time"

	"github.com/tandem/tandem/internal/room"
)

type commitCounter struct {
	room.Observer
	commits int
}

func (c *commitCounter) Commit(time.Duration, *room.State, []room.Change) { c.commits++ }

func TestATapKeepsTheLastEventsAndLeavesWhenNobodyAsks(t *testing.T) {
	recorder := new(commitCounter)
	r := &liveRoom{loop: new(Loop), observer: recorder}
	commit := func(peer room.PeerID) { r.observer.Commit(r.time(), nil, []room.Change{&room.Left{Peer: peer}}) }
	_, from, _ := Room{r}.Events(0)
	for peer := range room.PeerID(tapEvents + 5) {
		commit(peer)
	}
	events, from, missed := Room{r}.Events(from)
	if !missed || len(events) != tapEvents || events[0].Peer != 5 || events[tapEvents-1].Peer != tapEvents+4 {
		t.Fatalf("%d events from %+v on, and missed is %v", len(events), events[0], missed)
	}
	r.loop.now += tapLease + time.Second
	if commit(1); r.observer != recorder || recorder.commits != tapEvents+6 {
		t.Errorf("the observer is a %T, and the recorder had %d commits", r.observer, recorder.commits)
	}
	if _, _, missed := (Room{r}).Events(from); !missed {
		t.Error("a watcher who comes back is not told of the gap")
	}
}
