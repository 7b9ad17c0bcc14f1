package authority_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

// onEachDeployment gives a story a game of three, on one node and on two, with a player or
// a headless program as its host.
func onEachDeployment(t *testing.T, story func(y *yard, nodes int, peers []*yardPeer)) {
	for _, nodes := range []int{1, 2} {
		for _, headless := range []bool{false, true} {
			t.Run(fmt.Sprintf("%d nodes, headless %v", nodes, headless), func(t *testing.T) {
				y := newYard(t, tandemtest.Options{Nodes: nodes, Link: "rtt=60ms,jitter=5ms,loss=1%"})
				peers := []*yardPeer{y.enter(tandem.RoomOptions{Headless: headless}).play(), y.join(), y.join()}
				y.Run(2 * time.Second)
				y.allPlay(peers...)
				story(y, nodes, peers)
			})
		}
	}
}

func TestARestartOfTheServerCostsTheGameNoTick(t *testing.T) {
	onEachDeployment(t, func(y *yard, nodes int, peers []*yardPeer) {
		lost := y.watchTicks()
		y.neverBlank(peers...)
		for node := range nodes {
			y.RestartNode(node, time.Second)
			y.Run(5 * time.Second)
			y.allPlay(peers...)
		}
		if lost() > 0 || y.starts != 1 || !peers[0].room.IsHost() {
			y.t.Errorf("%d ticks were lost, the game started %d times, and peer %d is host", lost(), y.starts, peers[0].room.Host().ID())
		}
	})
}

func TestTheGamePlaysOnAfterCrashesOfTheServer(t *testing.T) {
	onEachDeployment(t, func(y *yard, nodes int, peers []*yardPeer) {
		y.neverBlank(peers...)
		for crash := range 2 {
			y.Run(time.Second) // the last 2 s may be lost
			y.CrashNode(crash%nodes, time.Duration(nodes*nodes*nodes)*time.Second)
			y.Run(12 * time.Second)
			y.allPlay(peers...)
		}
		yardWant(y.t, "starts and jumps", [2]int{y.starts, y.truth[peers[1].id].Jumps}, [2]int{1, 3})

		// A newcomer's ids are past 2^33, and so is the term of the next host.
		peers = append(peers, y.join())
		y.Run(2 * time.Second)
		y.allPlay(peers...)
		if peers[0].id != 0 {
			peers[0].room.HandOver(peers[0].room.Peer(peers[3].room.Self().ID()))
			y.Run(2 * time.Second)
			y.allPlay(peers...)
		}
	})
}
