package bots

import (
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/kit"
)

const (
	// spareSeats are left free, so that a newcomer or a second pad never waits for a bot to go.
	spareSeats = 2
	// retryPause follows a stay that ended, and a look at a room that had no seat to spare.
	retryPause = time.Second
)

var names = []string{"Pixel", "Bolt", "Widget", "Sprocket", "Gizmo", "Rivet", "Dynamo", "Cog"}

// A Crew is the bots of one room. They make way as people come, and return as people go or if the room ends.
type Crew struct {
	options    Options
	room, mode string
	// seats has a bot, or nil, for each of the game's Bots.
	seats []*bot
	rest  time.Duration
	// scout and its list are how a crew with nobody inside sees the room.
	scout *tandem.Client
	list  *tandem.RequestFor[tandem.Page]
}

// NewCrew returns the crew of the room with a name, which it creates in the mode if need be.
func NewCrew(options Options, room, mode string) *Crew {
	return &Crew{options: options, room: room, mode: mode, seats: make([]*bot, min(options.Game.Bots, len(names)))}
}

// RoomName is that of the room in which the arcade keeps bots for a game and a mode.
func RoomName(game *kit.Game, mode string) string { return strings.TrimSpace(game.ID + " " + mode) }

// Play runs one frame of every bot.
func (c *Crew) Play(elapsed time.Duration) {
	c.rest -= elapsed
	for i, b := range c.seats {
		if b != nil && !b.play(elapsed) {
			c.seats[i], c.rest = nil, retryPause
		}
	}
	seated, joining := c.count()
	if joining {
		return
	}
	people, known := c.people()
	if !known {
		return
	}
	// A game with few seats still gets a bot while one is spare.
	free := c.options.Game.Seats - people
	wanted := min(len(c.seats), max(free-spareSeats, min(free-1, 1), 0))
	if seated > wanted {
		c.dismiss()
	} else if seated < wanted && c.rest <= 0 {
		c.hire()
	}
}

// Watched reports whether anybody but the crew plays in the room.
func (c *Crew) Watched() bool {
	people, _ := c.peopleSeenInside()
	return people > 0
}

// Close sends every bot away.
func (c *Crew) Close() {
	for i, b := range c.seats {
		if c.seats[i] = nil; b != nil {
			b.client.Close()
		}
	}
	if c.scout != nil {
		c.scout.Close()
	}
}

func (c *Crew) count() (seated int, joining bool) {
	for _, b := range c.seats {
		if b != nil {
			seated++
			joining = joining || b.room == nil
		}
	}
	return seated, joining
}

func (c *Crew) people() (people int, known bool) {
	if people, inside := c.peopleSeenInside(); inside {
		return people, true
	}
	if c.scout == nil {
		if c.rest > 0 {
			return 0, false
		}
		c.scout = c.options.Connect(kit.ClientOptions("scout", c.options.Brief))
		c.list = c.scout.List(tandem.ListOptions{Filter: c.options.Game.RoomOptions(c.mode).Filter})
	}
	if c.scout.Poll(); !c.list.Done() {
		return 0, false
	}
	c.scout.Close()
	c.scout = nil
	page, err := c.list.Result()
	for _, listing := range page.Rooms {
		if listing.Name == c.room {
			people = listing.Players
		}
	}
	if err != nil || people >= c.options.Game.Seats-1 {
		c.rest = retryPause
	}
	return people, err == nil
}

// peopleSeenInside goes by names, so that a bot who has just been dismissed is not taken for a person.
func (c *Crew) peopleSeenInside() (people int, inside bool) {
	first := slices.IndexFunc(c.seats, func(b *bot) bool { return b != nil && b.room != nil })
	if first < 0 {
		return 0, false
	}
	for _, player := range c.seats[first].room.Players() {
		if !IsBot(player.Peer()) {
			people++
		}
	}
	return people, true
}

const peerName = "arcade bot"

// IsBot reports whether a peer calls itself one of a crew.
func IsBot(peer tandem.Peer) bool { return peer.Name() == peerName }

func (c *Crew) hire() {
	free := slices.Index(c.seats, nil)
	room := c.options.Game.RoomOptions(c.mode)
	room.Players = []string{names[free]}
	c.seats[free] = newBot(c.options, kit.ClientOptions(peerName, c.options.Brief), func(client *tandem.Client) *tandem.RequestFor[*tandem.Room] {
		return client.JoinOrCreate(c.room, room)
	})
}

// dismiss takes the last to have come, who is the least likely to be host.
func (c *Crew) dismiss() {
	for i, b := range slices.Backward(c.seats) {
		if b != nil {
			b.client.Close()
			c.seats[i] = nil
			return
		}
	}
}
