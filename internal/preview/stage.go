package preview

import (
	"context"
	"fmt"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/netsim"
	"github.com/tandem/tandem/internal/sim"
	"github.com/tandem/tandem/motion"
)

const (
	roomName, kind = "preview", "player"
	// settling is how long both clocks get to agree with the server's.
	settling      = 5 * time.Second
	longestWarmUp = 5 * time.Minute
)

// A stage is a server and two peers, in the simulator.
type stage struct {
	Config
	world            *sim.World
	sender, receiver peer
	object           tandem.ObjectID
	// phase is how long after each of the sender's frames the receiver has one.
	phase time.Duration
}

type peer struct {
	*tandem.Client
	host    *sim.Host
	tracker *motion.Tracker
}

func (p *peer) connect(world *sim.World, link netsim.Link) {
	p.host, p.tracker = world.NewHost(link), nil
	// The classic methods have no other transport to fall back on.
	p.Client = tandem.Connect(sim.ServerAddr.String(), tandem.Options{Network: p.host, Transport: tandem.UDPOnly})
}

// newStage returns a stage whose sender has made the room and the object.
func newStage(config Config) (*stage, error) {
	world, err := sim.New(sim.Config{Seed: config.Seed, Limits: limits.Defaults(), Loops: 1})
	if err != nil {
		return nil, err
	}
	s := &stage{Config: config, world: world}
	s.phase = s.shareOfAFrame()
	s.sender.connect(world, netsim.Link{})
	room, err := s.sender.Create(roomName, tandem.RoomOptions{SendRate: s.Rate, NoBeat: s.NoBeat}).Wait(context.Background())
	if err != nil {
		return nil, err
	}
	s.sender.tracker = motion.Track(room, kind, s.Options)
	object, err := room.Spawn(kind, tandem.SpawnOptions{}).Wait(context.Background())
	s.object = object.ID()
	// Frames are not in step with the room's beat.
	s.runUntil(world.Now() + s.shareOfAFrame())
	return s, err
}

func (s *stage) shareOfAFrame() time.Duration {
	return time.Duration(s.world.Rand.Int64N(int64(s.frameTime(1))))
}

func (s *stage) runUntil(at time.Duration) {
	for s.world.Step(at) {
	}
}

// runFrame has the peer's frame at a time, with game between its Poll and its Flush.
func (s *stage) runFrame(p *peer, at time.Duration, game func()) {
	s.runUntil(at)
	p.Poll()
	game()
	p.Flush()
}

// warmUp gets the receiver into the room, trying again as a player would after an
// outage, and lets the clocks settle. It returns when the sender's next frame is due.
func (s *stage) warmUp(ctx context.Context) error {
	origin := s.world.Now()
	var joining *tandem.RequestFor[*tandem.Room]
	var settledAt time.Duration
	for i := 0; s.frameTime(i) < longestWarmUp; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		now := origin + s.frameTime(i)
		s.runUntil(now)
		if s.receiver.tracker != nil && s.receiver.Room() != nil && now >= settledAt && !s.receiver.Reconnecting() {
			return nil
		}
		if joining == nil {
			s.receiver.connect(s.world, s.Link.From(s.Trace.Start()))
			joining = s.receiver.Join(roomName, tandem.RoomOptions{})
		}
		s.runFrame(&s.sender, now, func() {})
		s.runFrame(&s.receiver, now+s.phase, func() {})
		switch room, err := joining.Result(); {
		case !joining.Done():
		case err != nil || room.Err() != nil:
			s.receiver.host.Kill()
			joining = nil
		case s.receiver.tracker == nil:
			s.receiver.tracker, settledAt = motion.Track(room, kind, s.Options), now+settling
		}
	}
	return fmt.Errorf("the receiver could not connect over the link in %.0f simulated minutes; try one with less loss or delay", longestWarmUp.Minutes())
}
