package bots

import (
	"slices"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// Hosts gives each listed room of a game a headless host, for as long as it has players.
type Hosts struct {
	options Options
	key     string
	lobby   *tandem.Client
	listed  []tandem.Listing
	hosts   []host
	rest    time.Duration
}

type host struct {
	*bot
	code string
}

// NewHosts needs the app's host key on the server.
func NewHosts(options Options, key string) *Hosts {
	h := &Hosts{options: options, key: key, lobby: options.Connect(kit.ClientOptions("hosts", options.Brief))}
	filter := []tandem.Condition{tandem.Equal(kit.GameID, options.Game.ID)}
	h.lobby.WatchList(tandem.ListOptions{Filter: filter}, func(page tandem.Page, _ error) { h.listed = page.Rooms })
	return h
}

// Play runs one frame of every host.
func (h *Hosts) Play(elapsed time.Duration) {
	h.lobby.Poll()
	h.rest -= elapsed
	h.hosts = slices.DeleteFunc(h.hosts, func(one host) bool {
		over := one.room != nil && len(one.room.Players()) == 0
		if over {
			one.client.Close()
		}
		if over = over || !one.play(elapsed); over {
			h.rest = retryPause
		}
		return over
	})
	for _, listing := range h.listed {
		hosted := slices.ContainsFunc(h.hosts, func(one host) bool { return one.code == listing.Code })
		if listing.Players == 0 || hosted || h.rest > 0 {
			continue
		}
		options := kit.ClientOptions("headless host", h.options.Brief)
		options.HostKey = h.key
		join := func(client *tandem.Client) *tandem.RequestFor[*tandem.Room] {
			return client.Join(listing.Code, tandem.RoomOptions{Headless: true})
		}
		h.hosts = append(h.hosts, host{newBot(h.options, options, join), listing.Code})
	}
}

// Watched reports whether it hosts any room.
func (h *Hosts) Watched() bool { return len(h.hosts) > 0 }

// Close ends every host.
func (h *Hosts) Close() {
	for _, one := range h.hosts {
		one.client.Close()
	}
	h.lobby.Close()
}
