package couch_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/tandemtest"
)

// A home is a lounge in a room.
type home struct {
	*lounge
	seats    *couch.Binding
	room     *tandem.Room
	refusals []error
}

func newSim(t *testing.T) *tandemtest.Sim {
	return tandemtest.New(t, tandemtest.Options{Seed: 1, Link: "rtt=80ms"})
}

func enter(t *testing.T, sim *tandemtest.Sim, name string, l *lounge, options tandem.RoomOptions) *home {
	client := sim.Connect(tandem.Options{Name: name})
	if !options.Spectator {
		options.Players = l.Names(name)
	}
	room, err := client.JoinOrCreate("den", options).Wait(t.Context())
	same(t, "the join's error", err, nil)
	h := &home{lounge: l, seats: couch.Bind(l.Couch, room), room: room}
	client.OnFrame(func() {
		if err := h.seats.Sync(); err != nil {
			h.refusals = append(h.refusals, err)
		}
	})
	return h
}

func onePad() *lounge {
	l := newLounge(couch.Options{})
	l.dropIn(0)
	return l
}

// roster has each player's name and colour.
func roster(room *tandem.Room) string {
	var all []string
	for _, p := range room.Players() {
		all = append(all, fmt.Sprint(p.Name(), "=", couch.Colour(room, p)))
	}
	return strings.Join(all, ", ")
}

func TestTwoCouchesAndAnOnlinePlayerMixWithAColourEach(t *testing.T) {
	sim := newSim(t)
	ada, bo := enter(t, sim, "Ada", onePad(), tandem.RoomOptions{}), enter(t, sim, "Bo", onePad(), tandem.RoomOptions{})
	cy, err := sim.Connect(tandem.Options{Name: "Cy"}).Join("den", tandem.RoomOptions{}).Wait(t.Context())
	same(t, "Cy's error", err, nil)
	bo.dropIn(1)
	sim.Run(time.Second)
	ada.dropIn(1)
	sim.Run(time.Second)
	same(t, "the room", roster(cy), "Ada=0, Bo=1, Cy=2, Bo 2=3, Ada 2=4")
	same(t, "the colour on the couch", ada.Players()[1].Colour(), 4)

	bo.hold(1, couch.X)
	second := bo.room.Self().Players()[1]
	same(t, "the inputs", []couch.Buttons{bo.seats.Input(bo.room.Me()).Held, bo.seats.Input(second).Held}, []couch.Buttons{0, couch.X})
	same(t, "the seat", bo.seats.Seat(bo.Players()[1]), second)

	bo.hold(1, bumpers)
	bo.run(2 * time.Second)
	sim.Run(time.Second)
	ada.dropIn(2)
	sim.Run(time.Second)
	same(t, "the room", roster(cy), "Ada=0, Bo=1, Cy=2, Ada 2=4, Ada 3=3")
}

func TestAFullRoomRefusesOnceAndLeavesNoGhost(t *testing.T) {
	sim := newSim(t)
	l, _ := fourPads()
	ada := enter(t, sim, "Ada", l, tandem.RoomOptions{MaxPlayers: 4})
	ada.hold(4, bumpers)
	sim.Run(time.Second)
	ada.run(time.Second)
	sim.Run(time.Second)
	if len(ada.refusals) != 1 || !errors.Is(ada.refusals[0], tandem.ErrRoomFull) {
		t.Fatalf("the refusals are %v", ada.refusals)
	}
	same(t, "events", ada.events, []couch.EventKind{couch.DroppedIn, couch.DroppedOut})

	ada.hold(4, 0)
	ada.Remove(ada.Players()[0])
	ada.dropIn(4)
	sim.Run(time.Second)
	same(t, "the room after a swap", roster(ada.room), "Ada 2=1, Ada 3=2, Ada 4=3, Ada=0")
}

func TestAPlayerWhomTheHostRemovesIsDroppedOut(t *testing.T) {
	sim := newSim(t)
	l, _ := fourPads()
	ada, bo := enter(t, sim, "Ada", onePad(), tandem.RoomOptions{}), enter(t, sim, "Bo", l, tandem.RoomOptions{})
	sim.Run(time.Second)
	ada.room.Player(bo.room.Me().ID()).Leave()
	sim.Run(time.Second)
	same(t, "the room", roster(ada.room), "Ada=0, Bo 2=2, Bo 3=3, Bo 4=4")
	same(t, "the holders", []int{bo.holder(0), bo.holder(1)}, []int{-1, 1})
}

func TestASpectatorsCouchTakesNoSeatUnasked(t *testing.T) {
	sim := newSim(t)
	l, _ := fourPads()
	fan := enter(t, sim, "Fan", l, tandem.RoomOptions{Spectator: true})
	sim.Run(time.Second)
	same(t, "the room", roster(fan.room), "")
	fan.room.AddPlayer("")
	sim.Run(2 * time.Second)
	same(t, "the room", roster(fan.room), "Fan=0, Fan 2=1, Fan 3=2, Fan 4=3")
}

// Chaos also compares each peer's players with the server's. The small backlog brings Resets.
func TestUnderChaosEveryPlayerEndsWithOneSeatAndNoColourIsShared(t *testing.T) {
	for _, limits := range []map[string]int{nil, {"backlog_bytes": 64}} {
		tandemtest.Chaos(t, tandemtest.ChaosOptions{
			Seeds: 40, Peers: 3, Duration: 6 * time.Second, Room: tandem.RoomOptions{MaxPlayers: 7, Grace: 4 * time.Second},
			Sim: tandemtest.Options{FrameRate: 15, Limits: limits},
		}, newCrowd)
	}
}

func newCrowd() tandemtest.Game {
	homes := map[*tandemtest.Bot]*home{}
	return tandemtest.Game{
		Bot: func(bot *tandemtest.Bot) func() {
			h := &home{lounge: onePad(), room: bot.Room}
			h.seats, homes[bot] = couch.Bind(h.Couch, bot.Room), h
			return func() {
				if bot.Room.Time() < 6*time.Second {
					h.fidget(bot)
				}
				_ = h.seats.Sync() // the room is often full
			}
		},
		Always: func(bot *tandemtest.Bot) error {
			colours := map[int]bool{}
			for _, p := range bot.Room.Players() {
				colours[couch.Colour(bot.Room, p)] = true
			}
			if len(colours) != len(bot.Room.Players()) || len(colours) > 7 {
				return fmt.Errorf("the room has %s", roster(bot.Room))
			}
			return nil
		},
		AtEnd: func(bots []*tandemtest.Bot) error {
			for _, bot := range bots {
				h := homes[bot]
				for _, p := range h.Players() {
					if !h.seats.Seat(p).Exists() || len(h.Players()) != len(h.room.Self().Players()) {
						return fmt.Errorf("%s has %d on the couch, and the room %s", h.room.Self().Name(), len(h.Players()), roster(h.room))
					}
				}
			}
			return nil
		},
	}
}

func (h *home) fidget(bot *tandemtest.Bot) {
	switch roll := bot.Rand.IntN(20); {
	case roll < 3:
		h.dropIn(bot.Rand.IntN(4))
	case roll < 5:
		h.Remove(h.Players()[bot.Rand.IntN(len(h.Players()))])
	case roll == 5 && h.room.IsHost():
		h.room.Players()[bot.Rand.IntN(len(h.room.Players()))].Leave()
	}
}
