package lab

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tandem/tandem/motion"
)

// A link is a make-believe network, one way.
type link struct {
	// rate is in packets a second, delay and jitter in milliseconds, and loss in percent. Each packet
	// takes the delay and up to the jitter more, so one can overtake another.
	rate, delay, jitter, loss int

	random *rand.Rand
	// flying is in order of arrival. The sliders bound it to a second's packets.
	flying []datagram
}

// A datagram has a packet, and the bare pose for the view that makes no more of it.
type datagram struct {
	written, arrives time.Duration
	packet           []byte
	pose             motion.Pose
}

func (l *link) send(now time.Duration, d datagram) {
	if l.random.IntN(100) < l.loss {
		return
	}
	d.arrives = now + time.Duration((float64(l.delay)+float64(l.jitter)*l.random.Float64())*float64(time.Millisecond))
	i := len(l.flying)
	for i > 0 && l.flying[i-1].arrives > d.arrives {
		i--
	}
	l.flying = slices.Insert(l.flying, i, d)
}

func (l *link) receive(now time.Duration) (d datagram, ok bool) {
	if ok = len(l.flying) > 0 && l.flying[0].arrives <= now; ok {
		d, l.flying = l.flying[0], l.flying[1:]
	}
	return d, ok
}
