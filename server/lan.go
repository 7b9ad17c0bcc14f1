package server

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"runtime"

	"github.com/tandem/tandem/internal/discovery"
	"github.com/tandem/tandem/internal/lobby"
	"github.com/tandem/tandem/internal/multicast"
)

// LAN shows a server to the finders of package lan on its network. The zero value does not.
type LAN struct {
	// Name is what players see, in at most 64 characters.
	Name string
	// App and Version are the game's. Without an App, the server shows itself to every
	// app that it serves, as having the finder's own version.
	App, Version string
	// Port is the UDP port that finders ask at, which servers share. Zero is 27770.
	Port uint16
}

func (l LAN) check() error {
	switch {
	case l == LAN{}:
		return nil
	case runtime.GOOS == "js":
		return errors.New("a browser cannot host for a LAN")
	case l.Name == "":
		return errors.New("a server on a LAN needs a name for players to see; set LAN.Name")
	case l.App == "" && l.Version != "":
		return errors.New("a server on a LAN has a version only if it has an app; set LAN.App")
	}
	if err := cmp.Or(discovery.CheckText(l.Name), discovery.CheckText(l.App), discovery.CheckText(l.Version)); err != nil {
		return fmt.Errorf("cannot show the server on the LAN: %w", err)
	}
	return nil
}

// showOnLAN answers finders for as long as the server takes players.
func (s *Server) showOnLAN(options Options) error {
	shown := options.LAN
	// The second test keeps the sockets' code out of a page.
	if shown == (LAN{}) || runtime.GOOS == "js" {
		return nil
	}
	listening, id := netip.MustParseAddrPort(s.Addr()), rand.Uint64()
	listed := map[string]bool{}
	for app := range options.Apps {
		listed[app] = true
	}
	describe := func(app, version string) (discovery.Advert, bool) {
		if shown.App != "" {
			version = shown.Version
		}
		if app != cmp.Or(shown.App, app) || options.OnlyListedApps && !listed[app] || !s.takingPlayers() {
			return discovery.Advert{}, false
		}
		advert := discovery.Advert{ID: id, Key: s.key, Port: int(listening.Port()), Name: shown.Name, Version: version}
		advert.Rooms, advert.Players = s.node.Census(lobby.App{ID: app, Version: version})
		return advert, true
	}
	beacon, err := multicast.NewBeacon(cmp.Or(shown.Port, discovery.DefaultPort), discovery.Responder{Describe: describe, Listening: listening.Addr()})
	if err == nil {
		s.jobs.Go(func() { beacon.Run(s.life) })
	}
	return err
}
