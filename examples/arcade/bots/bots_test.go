package bots_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/bots"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/tandemtest"
)

const frame = time.Second / 20

type arcade struct {
	*tandemtest.Sim
	t       *testing.T
	options bots.Options
}

func newArcade(t *testing.T) *arcade {
	sim := tandemtest.New(t, tandemtest.Options{Link: "wifi", HostKeys: map[string]string{kit.App: "key"}})
	return &arcade{sim, t, bots.Options{
		Game: kittest.Idle(6, 3), Rand: sim.Rand(), Failed: func(err error) { t.Error(err) },
		Connect: func(options tandem.Options) *tandem.Client { return sim.Connect(options).Client },
	}}
}

func (a *arcade) run(play func(time.Duration)) {
	for range 100 {
		play(frame)
		a.Run(frame)
	}
}

func (a *arcade) arrive() *tandem.Room {
	a.t.Helper()
	room, err := a.Connect(kit.ClientOptions("Ada", false)).QuickJoin(a.options.Game.RoomOptions("")).Wait(a.t.Context())
	if err != nil {
		a.t.Fatal(err)
	}
	return room
}

func botsIn(room *tandem.Room) (count int) {
	for _, peer := range room.Peers() {
		if bots.IsBot(peer) {
			count++
		}
	}
	return count
}

func TestBotsMakeWayAsPeopleComeAndReturnAsTheyGo(t *testing.T) {
	a := newArcade(t)
	crew := bots.NewCrew(a.options, "den", "")
	if a.run(crew.Play); crew.Watched() {
		t.Error("an empty room is watched")
	}
	var rooms []*tandem.Room
	wanted := []int{3, 2, 1, 1, 0, 0}
	for i, want := range wanted {
		rooms = append(rooms, a.arrive())
		if a.run(crew.Play); rooms[i].Name() != "den" || botsIn(rooms[0]) != want || want > 0 && !crew.Watched() {
			t.Fatalf("person %d is in %q, and there are %d bots", i+1, rooms[i].Name(), botsIn(rooms[0]))
		}
	}
	for i := len(rooms) - 1; i > 0; i-- {
		rooms[i].Leave()
		if a.run(crew.Play); botsIn(rooms[0]) != wanted[i-1] {
			t.Fatalf("%d people have %d bots", i, botsIn(rooms[0]))
		}
	}
}

func TestBotsComeBackIfTheirRoomEnds(t *testing.T) {
	a := newArcade(t)
	crew := bots.NewCrew(a.options, "den", "")
	a.run(crew.Play)
	first := a.arrive()
	crew.Close()
	first.Leave()
	a.Run(time.Second)

	a.run(crew.Play)
	if second := a.arrive(); second.Code() == first.Code() || botsIn(second) != 3 {
		t.Errorf("room %s has become %s, with %d bots", first.Code(), second.Code(), botsIn(second))
	}
}

func TestEachRoomHasAHeadlessHostWhileItHasPlayers(t *testing.T) {
	a := newArcade(t)
	hosts := bots.NewHosts(a.options, "key")
	room := a.arrive()
	if a.run(hosts.Play); !room.Host().Headless() || len(room.Peers()) != 2 {
		t.Fatalf("%s is host among %d peers", room.Host().Name(), len(room.Peers()))
	}
	room.Leave()
	if a.run(hosts.Play); hosts.Watched() {
		t.Error("a host stays in an empty room")
	}
}
