package clock

import (
	"testing"
	"time"

	"github.com/tandem/tandem/internal/protocol"
)

func TestAHelloThatWasHeldUpDoesNotLeaveTheClockSecondsAhead(t *testing.T) {
	const way, ahead = 20 * time.Millisecond, time.Hour
	var c Clock
	now := 8 * time.Second
	c.Observe(now, protocol.Pong{Pinged: 0, Received: now - way + ahead, Sent: now - way + ahead})
	if off := c.Now(now) - now - ahead; off > longestFirstDelay {
		t.Errorf("at first the clock is %v ahead", off)
	}
	for range 20 {
		now += 2 * way
		c.Observe(now, protocol.Pong{Pinged: now - 2*way, Received: now - way + ahead, Sent: now - way + ahead})
	}
	if off := c.Now(now) - now - ahead; off.Abs() > time.Millisecond {
		t.Errorf("after 20 pongs the clock is off by %v", off)
	}
}
