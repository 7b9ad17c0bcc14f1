package lab

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tandem/tandem/motion"
)

// The ways to show a ship.
const (
	unsmoothed = iota
	interpolated
	predicted
	methods
)

// A bench sends a ship over a link and shows it in each way. All get the very same packets.
type bench struct {
	link link
	now  time.Duration

	// rate is what the sender and the receivers were made for, at since.
	rate            int
	since, nextSend time.Duration
	sender          *motion.Sender
	receivers       [methods]*motion.Receiver
	// outgoing is the newest that has been made, and newest the newest that has arrived.
	outgoing, newest datagram

	log log
}

func newBench(random *rand.Rand) *bench {
	return &bench{link: link{rate: 10, delay: 100, jitter: 30, loss: 5, random: random}}
}

// run is one frame of both ends.
func (b *bench) run(elapsed time.Duration, truth motion.Pose) error {
	b.now += elapsed
	// A jump to the grid would swamp every error, so the bench starts again there.
	if truth.Teleport || b.rate != b.link.rate {
		b.restart()
	}
	if err := b.send(truth); err != nil {
		return err
	}
	if err := b.receive(); err != nil {
		return err
	}
	frame := entry{at: b.now, truth: truth, live: b.newest.packet != nil}
	if frame.live {
		frame.views[unsmoothed] = view{pose: b.newest.pose, moment: b.newest.written}
		for method := interpolated; method < methods; method++ {
			pose, _ := b.receivers[method].At(b.now)
			frame.views[method] = view{pose: pose, moment: b.receivers[method].Time()}
		}
	}
	b.log.add(frame, b.since)
	return nil
}

func (b *bench) restart() {
	b.rate, b.since, b.nextSend, b.newest, b.link.flying = b.link.rate, b.now, b.now, datagram{}, nil
	b.sender = motion.NewSender(b.rate, motion.Options{})
	b.receivers[interpolated] = motion.NewReceiver(b.rate, motion.Options{})
	b.receivers[predicted] = motion.NewReceiver(b.rate, motion.Options{Predict: true, TopSpeed: topSpeed})
}

func (b *bench) send(truth motion.Pose) error {
	packet, err := b.sender.Set(b.now, truth)
	if packet != nil {
		b.outgoing = datagram{written: b.now, packet: slices.Clone(packet), pose: truth}
	}
	if err == nil && b.now >= b.nextSend {
		b.link.send(b.now, b.outgoing)
		b.nextSend = max(b.nextSend+time.Second/time.Duration(b.rate), b.now)
	}
	return err
}

func (b *bench) receive() error {
	for d, ok := b.link.receive(b.now); ok; d, ok = b.link.receive(b.now) {
		if d.written >= b.newest.written {
			b.newest = d
		}
		for _, receiver := range b.receivers[interpolated:] {
			if err := receiver.Receive(d.arrives, d.written, d.packet); err != nil {
				return err
			}
		}
	}
	return nil
}
