package tandemtest

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/sim"
)

// beatFigures streams in a room of 8. It returns the packets to a peer for each
// beat, the median time that the server held a value, and the share of values
// that the server passed on.
func beatFigures(t *testing.T, seed uint64, options tandem.RoomOptions, connect func(s *Sim, i int) *Client) (packets float64, hold time.Duration, passed float64) {
	var holds []time.Duration
	s := start(t, Options{Seed: seed}, sim.Config{OnForward: func(held time.Duration) { holds = append(holds, held) }})
	var peers []peer
	for i := range 8 {
		c := connect(s, i)
		peers = append(peers, peer{c, await(s, c.JoinOrCreate("arena", options))})
		peers[i].stream()
	}
	received := func() (total uint64) {
		for _, p := range peers {
			total += p.Stats().PacketsReceived
		}
		return total
	}
	s.Run(5 * time.Second)
	const beats = 1200
	before := received()
	holds = nil
	s.Run(beats * 50 * time.Millisecond)
	return float64(received()-before) / 8 / beats, quantile(holds, 0.5), float64(len(holds)) / (8 * 7 * beats)
}

func over(link func(i int) string) func(*Sim, int) *Client {
	return func(s *Sim, i int) *Client { return s.ConnectOver(link(i), tandem.Options{}) }
}

func TestTheBeatSendsFewPacketsAndHoldsBrieflyOnUnequalLinks(t *testing.T) {
	for seed := range uint64(3) {
		packets, hold, passed := beatFigures(t, seed, everyone, over(func(i int) string {
			return figures(20*time.Millisecond+time.Duration(i)*180*time.Millisecond/7, "jitter=5ms")
		}))
		t.Logf("%.2f packets a beat, median hold %v", packets, hold)
		if packets > 1.5 || hold > 6*time.Millisecond || passed < 0.999 {
			t.Errorf("seed %d: %.2f packets a beat and a median hold of %v, with %.4f passed on", seed, packets, hold, passed)
		}
	}
}

func TestTheBeatHoldsUpOverStarlink(t *testing.T) {
	path := sharedLink(t, "starlink_irtt.csv")
	for seed := range uint64(3) {
		// Each peer is at another place in the recording, so their delays are unrelated.
		packets, hold, passed := beatFigures(t, seed, everyone, func(s *Sim, _ int) *Client {
			offset := time.Duration(s.Rand().Int64N(int64(100 * time.Second)))
			return s.connect(s.world.NewHost(s.link(path).From(offset)), tandem.Options{})
		})
		t.Logf("%.2f packets a beat, median hold %v", packets, hold)
		if packets > 1.5 || hold > 8*time.Millisecond || passed < 0.98 {
			t.Errorf("seed %d: %.2f packets a beat and a median hold of %v, with %.4f passed on", seed, packets, hold, passed)
		}
	}
}

func TestOnePeerOnAnAwfulLinkDoesNotHoldTheOthersUp(t *testing.T) {
	packets, hold, passed := beatFigures(t, 1, everyone, over(func(i int) string {
		if i == 0 {
			return "rtt=300ms,jitter=60ms,loss=10%"
		}
		return "rtt=30ms,jitter=1ms"
	}))
	t.Logf("%.2f packets a beat, median hold %v", packets, hold)
	if packets > 1.7 || hold > 4*time.Millisecond || passed < 0.9 {
		t.Errorf("%.2f packets a beat and a median hold of %v, with %.4f passed on", packets, hold, passed)
	}
}

func TestARoomWithNoBeatHoldsNothing(t *testing.T) {
	packets, hold, passed := beatFigures(t, 1, tandem.RoomOptions{NoBeat: true}, over(func(int) string { return "rtt=40ms,jitter=5ms" }))
	if packets < 6 || packets > 7.5 || hold > 0 || passed < 0.999 {
		t.Errorf("%.2f packets a period and a median hold of %v, with %.4f passed on", packets, hold, passed)
	}
}

func TestMessagesDoNotWaitForTheBeat(t *testing.T) {
	s := New(t, Options{Seed: 1, FrameRate: 1000})
	a, b := s.enter("rtt=20ms", everyone), s.enter("rtt=20ms", everyone)
	a.stream()
	b.stream()
	ping, heard := tandem.Message[time.Duration]("ping"), 0
	ping.Handle(b.room, func(_ tandem.Peer, sent time.Duration) {
		if heard++; s.Now()-sent > 22*time.Millisecond {
			t.Errorf("a message took %v over two hops of 10 ms", s.Now()-sent)
		}
	})
	for range 50 {
		ping.Send(a.room, tandem.Others, s.Now())
		a.Flush()
		s.Run(137 * time.Millisecond)
	}
	if heard != 50 {
		t.Errorf("%d of 50 messages came", heard)
	}
}
