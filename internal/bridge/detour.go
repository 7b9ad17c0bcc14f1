package bridge

import "github.com/tandem/tandem/internal/lane"

// SetDetour sends a *tandem.Client's traffic through a detour, or through none. It reports false
// for a client whose time is not real.
var SetDetour func(client any, detour lane.Detour) bool
