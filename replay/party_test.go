package replay_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/pipe"
	"github.com/tandem/tandem/replay"
	"github.com/tandem/tandem/tandemtest"
)

var (
	level = tandem.RoomProperty[int]("level", tandem.PerRound)
	coins = tandem.RoomCounter("coins", 0, 1<<30)
	best  = tandem.PlayerProperty[int]("best")
	mood  = tandem.ObjectProperty[string]("mood")
	pose  = tandem.Stream[[4]float32]("dog")
	chat  = tandem.Message[string]("chat")
	bark  = tandem.Message[int]("bark", tandem.Unreliable)
	coin  = tandem.Message[int]("coin")
)

// act is one frame of a player who does a bit of everything. Much of it is refused.
func act(room *tandem.Room, random *rand.Rand) {
	objects := slices.Collect(room.Objects())
	for _, o := range objects {
		if o.Mine() {
			_ = pose.Set(o, [4]float32{random.Float32(), random.Float32()})
		}
	}
	var object tandem.Object
	if len(objects) > 0 {
		object = objects[random.IntN(len(objects))]
	}
	n := random.IntN(100)
	key, zone := strconv.Itoa(n%10), strconv.Itoa(n%2)
	actions := []func(){
		func() { level.Set(room, n) },
		func() { best.Set(room.Me(), n) },
		func() { mood.Set(object, key) },
		func() { room.Me().Claim(key, tandem.Held) },
		func() { room.Release(key) },
		func() { chat.Send(room, tandem.Others, key) },
		func() { bark.Send(room, tandem.Others, n) },
		func() { coin.Send(room, tandem.Host, 1) },
		func() { object.Take() },
		func() { object.Despawn() },
		func() { object.SetZone(zone) },
		func() { room.WatchZones(zone) },
		func() { room.NextRound() },
		func() { room.HandOver(room.Peers()[n%len(room.Peers())]) },
		func() {
			if len(objects) < 12 {
				room.Spawn("dog", tandem.SpawnOptions{Keep: n%2 == 0, PerRound: n%5 == 0, With: []tandem.Initial{pose.With([4]float32{1})}})
			}
		},
	}
	if i := random.IntN(4 * len(actions)); i < len(actions) {
		actions[i]()
	}
}

// A party is a simulated room whose players act until told to rest.
type party struct {
	*tandemtest.Sim
	t       testing.TB
	resting bool
}

func newParty(t testing.TB, seed uint64) *party {
	return &party{Sim: tandemtest.New(t, tandemtest.Options{Seed: seed, Link: "mobile", RecordTo: t.TempDir()}), t: t}
}

func (p *party) enter(name string, options tandem.RoomOptions) (*tandemtest.Client, *tandem.Room) {
	client := p.Connect(tandem.Options{App: "race", Name: name})
	room, err := client.JoinOrCreate("Dogs", options).Wait(p.t.Context())
	if err != nil {
		p.t.Fatal(err)
	}
	return client, room
}

func (p *party) addPlayer(name string) (*tandemtest.Client, *tandem.Room) {
	client, room := p.enter(name, tandem.RoomOptions{Grace: 5 * time.Second})
	coin.Handle(room, func(_ tandem.Peer, n int) {
		coins.Add(room, n)
		// Streams are written at once, while the coins are not confirmed yet.
		for o := range room.Objects() {
			_ = pose.Set(o, [4]float32{2})
		}
	})
	client.OnFrame(func() {
		if !p.resting {
			act(room, p.Rand())
		}
	})
	return client, room
}

// play has players come, die and leave, and then lets the room settle.
func (p *party) play(each time.Duration) {
	bo, _ := p.addPlayer("Bo")
	_, cy := p.addPlayer("Cy")
	p.Run(each)
	bo.Kill()
	p.addPlayer("Di")
	p.Run(each)
	cy.Leave()
	p.Run(each)
	p.resting = true
	p.Run(10 * time.Second)
}

// stateOf is all that a game can read of a room, but the time.
func stateOf(room *tandem.Room) string {
	_, state, _ := bytes.Cut(pipe.State(room), []byte(","))
	for o := range room.Objects() {
		state = fmt.Append(state, " ", o.Zone(), " ", o.StreamTime().Microseconds())
	}
	for _, peer := range room.Peers() {
		state = fmt.Append(state, " ", peer.Away(), peer.Watches("0"))
	}
	return string(state)
}

// logEvents collects a room's events as tandem client prints them.
func logEvents(room *tandem.Room, wanted func(tandem.Event) bool) *[]string {
	log := new([]string)
	tandem.On(room, func(e tandem.Event) {
		for _, line := range pipe.Event(room, e) {
			if wanted(e) {
				*log = append(*log, string(line[:bytes.LastIndex(line, []byte(`,"time_ms"`))]))
			}
		}
	})
	return log
}

func open(t testing.TB, path string) *replay.Replay {
	t.Helper()
	r, err := replay.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.Close)
	return r
}

func seek(t testing.TB, r *replay.Replay, at time.Duration) {
	t.Helper()
	if err := r.Seek(at); err != nil {
		t.Fatal(err)
	}
}

// expectToEndAs plays a whole recording in frames, and then seeks to its end.
func expectToEndAs(t *testing.T, r *replay.Replay, want string) {
	t.Helper()
	for !r.Ended() {
		r.Advance(time.Second / 60)
	}
	played := stateOf(r.Room())
	if seek(t, r, r.End()); played != want || stateOf(r.Room()) != want || r.Err() != nil {
		t.Errorf("the replay ends with %v, as\n%s\nand after a seek as\n%s\nbut the room as\n%s", r.Err(), played, stateOf(r.Room()), want)
	}
}
