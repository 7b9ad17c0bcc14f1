package tandem

import (
	"github.com/tandem/tandem/internal/bridge"
	"github.com/tandem/tandem/internal/lane"
)

// This is the Client's side of package badlink.
func init() {
	bridge.SetDetour = func(client any, detour lane.Detour) bool { return client.(*Client).pump.SetDetour(detour) }
}
