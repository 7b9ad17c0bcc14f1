//go:build !linux

package load

import (
	"time"

	"github.com/tandem/tandem/internal/pump"
)

// A fleet is plain UDP here: each client has a pump of its own.
type fleet struct{ pump.Sockets }

func newFleet(int) (*fleet, error) { return new(fleet), nil }

func (*fleet) serve(timeout time.Duration) { time.Sleep(timeout) }

func (*fleet) close() {}
