package pump

import (
	"context"
	"crypto/rand"
	"io"
	"runtime"
	"time"

	"github.com/tandem/tandem/internal/lane"
)

// A browser's callback must not wait: no event reaches the page until it returns.
const inBrowser = runtime.GOOS == "js"

// start makes times monotonic: the wall clock never enters.
var start = time.Now()

// Now is the real clock of all the process's clients.
func Now() time.Duration { return time.Since(start) }

// RealTime is the half of a Wire that is the same wherever time is real.
type RealTime struct {
	Pump   *Pump
	timer  *time.Timer
	buffer [lane.MaxPacket]byte
}

// Clock implements Wire.
func (*RealTime) Clock() func() time.Duration { return Now }

// Random implements Wire.
func (*RealTime) Random() io.Reader { return rand.Reader }

// Buffer implements Wire.
func (r *RealTime) Buffer() []byte { return r.buffer[:0] }

// WakeAt implements Wire.
func (r *RealTime) WakeAt(deadline time.Duration) {
	if r.timer == nil {
		r.timer = time.AfterFunc(deadline-Now(), r.Pump.Tick)
	} else {
		r.timer.Reset(deadline - Now())
	}
}

// Wait implements Wire.
func (*RealTime) Wait(ctx context.Context, ready <-chan struct{}) error {
	select {
	case <-ready:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Drain implements Wire.
func (*RealTime) Drain(ended <-chan struct{}) {
	if !inBrowser {
		<-ended
	}
}

// Close stops the timer.
func (r *RealTime) Close() {
	if r.timer != nil {
		r.timer.Stop()
	}
}
