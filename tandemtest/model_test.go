package tandemtest

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/room"
	"github.com/tandem/tandem/internal/seeded"
	"github.com/tandem/tandem/internal/value"
)

// Whatever peers do and however the network treats them, three things end up
// equal for each: the server's state, the peer's room, and a model that has seen
// nothing but the peer's events.
func TestEveryPeersRoomEqualsTheServers(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		link := fmt.Sprintf("rtt=%dms,jitter=%dms,loss=%d%%,dup=%d%%",
			rapid.IntRange(0, 200).Draw(t, "rtt"), rapid.IntRange(0, 60).Draw(t, "jitter"),
			rapid.IntRange(0, 20).Draw(t, "loss"), rapid.IntRange(0, 20).Draw(t, "dup"))
		m := newMatch(t, rapid.Uint64().Draw(t, "seed"), link, rapid.IntRange(2, 6).Draw(t, "peers"))
		for range rapid.IntRange(1, 8).Draw(t, "acts") {
			for range 50 {
				m.act(m.sim.Rand().IntN)
			}
			if rapid.Bool().Draw(t, "settle") {
				m.settle()
			}
		}
		m.settle()
	})
}

// facts is a room as a flat map, so that rooms compare and differences print.
type facts map[string]string

type actor struct {
	*Client
	room  *tandem.Room
	model facts
	// said is the messages to all that it got in its present visit.
	said            []int
	asked, answered int
}

// A match is peers who act at random in one room.
type match struct {
	t      T
	sim    *Sim
	actors []*actor
	serial int
}

var (
	say     = tandem.Message[int]("say")
	speed   = tandem.Stream[int]("cart")
	tokens  = tandem.RoomCounter("tokens", 0, 5, tandem.Shared)
	allKeys = []string{"a", "b", "c"}
)

func newMatch(t T, seed uint64, link string, peers int) *match {
	m := &match{t: t, sim: New(t, Options{Seed: seed, Link: link})}
	for i := range peers {
		a := &actor{Client: m.sim.Connect(tandem.Options{Name: fmt.Sprint("bot", i)})}
		m.actors = append(m.actors, a)
		m.join(a)
	}
	return m
}

func (m *match) join(a *actor) {
	options := tandem.RoomOptions{MaxPlayers: 16, Players: make([]string, 1+m.sim.Rand().IntN(2)), AnyoneWrites: true}
	a.room = nil
	a.JoinOrCreate("arena", options).Then(func(r *tandem.Room, err error) {
		if err != nil {
			m.t.Fatalf("joining: %v", err)
		}
		a.room, a.said, a.model = r, nil, facts{"host": fmt.Sprint(r.Host().ID()), "round": fmt.Sprint(r.Round())}
		model := a.model
		tandem.On(r, func(e tandem.Event) { model.follow(e) })
		tandem.On(r, func(e tandem.Closed) {
			if a.room == r {
				m.join(a)
			}
		})
		say.Handle(r, func(_ tandem.Peer, n int) {
			if a.room == r {
				a.said = append(a.said, n)
			}
		})
	})
}

func (m *match) act(choose func(n int) int) {
	if choose(3) == 0 {
		m.sim.Run(time.Duration(choose(60)) * time.Millisecond)
	}
	a := m.actors[choose(len(m.actors))]
	switch r := a.room; {
	case r == nil:
	case choose(60) == 0:
		m.track(a, r.Leave())
		m.join(a)
	case choose(60) == 0:
		a.ChangeAddress()
	case choose(60) == 0:
		a.Stall(time.Duration(choose(1000)) * time.Millisecond)
	case choose(6) == 0:
		m.track(a, r.Update(func() {
			for range 1 + choose(3) {
				m.change(a, choose)
			}
		}))
	default:
		m.track(a, r.Update(func() { m.change(a, choose) }))
	}
}

// track holds that each request is answered, once and in order.
func (m *match) track(a *actor, request *tandem.Request) {
	if request.Done() {
		return
	}
	a.asked++
	place := a.asked
	request.Then(func(error) {
		if a.answered++; a.answered != place {
			m.t.Fatalf("answer %d was to request %d", a.answered, place)
		}
	})
}

func (m *match) change(a *actor, choose func(n int) int) {
	m.serial++
	r, key := a.room, allKeys[choose(len(allKeys))]
	var scope []tandem.PropertyOption
	if key == "c" {
		scope = append(scope, tandem.PerRound)
	}
	object := r.Object(1 << 40)
	if objects := slices.Collect(r.Objects()); len(objects) > 0 {
		object = objects[choose(len(objects))]
	}
	players, peers := r.Players(), r.Peers()
	switch choose(22) {
	case 0:
		tandem.RoomProperty[int](key, scope...).Set(r, m.serial)
	case 1:
		property := tandem.RoomProperty[int](key, scope...)
		property.CompareAndSet(r, property.Get(r), m.serial)
	case 2:
		tandem.RoomProperty[int](key, scope...).Delete(r)
	case 3:
		tandem.PlayerProperty[int](key, scope...).Set(players[choose(len(players))], m.serial)
	case 4:
		tandem.ObjectProperty[int](key, scope...).Set(object, m.serial)
	case 5:
		tokens.Add(r, choose(5)-2)
	case 6, 7:
		options := tandem.SpawnOptions{Keep: choose(2) == 0, ForHost: choose(4) == 0, PerRound: choose(2) == 0}
		if choose(2) == 0 {
			options.With = []tandem.Initial{speed.With(m.serial), tandem.ObjectProperty[int](key).With(m.serial)}
		}
		if choose(4) == 0 {
			options.Key = key
		}
		r.Spawn("cart", options)
	case 8:
		object.Despawn()
	case 9, 10:
		object.Take()
	case 11:
		_ = speed.Set(object, m.serial) // it may be another's
		object.Give(peers[choose(len(peers))])
	case 12:
		object.SetLocked(choose(3) == 0)
	case 13:
		r.Me().Claim(key, [][]tandem.ClaimOption{nil, {tandem.Held}, {tandem.PerRound}}[choose(3)]...)
	case 14:
		r.Release(key)
	case 15:
		if choose(3) == 0 {
			r.Kick(peers[choose(len(peers))], "")
		} else {
			r.NextRound()
		}
	case 16, 17:
		say.Send(r, tandem.All, m.serial)
	default:
		for object := range r.Objects() {
			if object.Mine() {
				_ = speed.Set(object, m.serial)
			}
		}
	}
}

func (m *match) settle() {
	quiet := func() bool {
		return !slices.ContainsFunc(m.actors, func(a *actor) bool { return a.room == nil || a.answered < a.asked })
	}
	// A kick that is under way makes its victim join again.
	var difference string
	for range 60 {
		m.sim.Run(time.Second)
		if difference = "a request or a join is open"; quiet() {
			if difference = m.difference(); difference == "" {
				return
			}
		}
	}
	m.t.Fatalf("after a minute, %s", difference)
}

func (m *match) difference() string {
	state := m.sim.world.Server.Node.State(m.actors[0].room.Code())
	if state == nil {
		return "the server has no such room"
	}
	truth := factsOfState(state)
	for i, a := range m.actors {
		if d := truth.differ(factsOfRoom(a.room)); d != "" {
			return fmt.Sprintf("the room of peer %d differs from the server's: %s", i, d)
		}
		// A writer gets no events for its own stream values.
		for object := range a.room.Objects() {
			if object.Mine() {
				a.model.set(truth[streamKey(object.ID())], streamKey(object.ID()))
			}
		}
		if d := truth.differ(a.model); d != "" {
			return fmt.Sprintf("the events of peer %d do not add up to the server's state: %s", i, d)
		}
		mine, first := a.said, m.actors[0].said
		if both := min(len(mine), len(first)); !slices.Equal(mine[len(mine)-both:], first[len(first)-both:]) {
			return fmt.Sprintf("peer %d heard %v, and peer 0 heard %v", i, mine, first)
		}
	}
	return ""
}

func (f facts) differ(other facts) string {
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(f)), slices.Sorted(maps.Keys(other))) {
		if f[key] != other[key] {
			return fmt.Sprintf("%s is %q and should be %q", key, other[key], f[key])
		}
	}
	return ""
}

func (f facts) set(v any, key ...any) {
	if name := fmt.Sprint(key...); v == "" {
		delete(f, name)
	} else {
		f[name] = fmt.Sprint(v)
	}
}

func streamKey(id tandem.ObjectID) string { return fmt.Sprint(id, "/stream") }

func shown(v tandem.Value) string {
	var n any
	if !v.Exists() || v.Decode(&n) != nil {
		return ""
	}
	return fmt.Sprint(n)
}

func factsOfState(s *room.State) facts {
	f := facts{"host": fmt.Sprint(s.Host), "round": fmt.Sprint(s.Round)}
	number := func(encoded []byte) any {
		if n, ok := value.Integer(encoded); ok {
			return n
		}
		return ""
	}
	properties := func(id uint64, table *room.Table[room.Property]) {
		for key, property := range table.All() {
			f.set(number(property.Value), id, "/", key)
		}
	}
	properties(0, &s.Props)
	for player := range s.Players.All() {
		f.set(fmt.Sprint(player.Name, player.Peer), player.ID, "/player")
		properties(uint64(player.ID), &player.Props)
	}
	for object := range s.Objects.All() {
		f.set(s.Writer(object), object.ID, "/owner")
		f.set(object.Locked, object.ID, "/locked")
		f.set(number(object.Stream.Value), streamKey(object.ID))
		properties(uint64(object.ID), &object.Props)
	}
	for key, claim := range s.Claims.All() {
		f.set(claim.Player, "claim/", key)
	}
	return f
}

func factsOfRoom(r *tandem.Room) facts {
	f := facts{"host": fmt.Sprint(r.Host().ID()), "round": fmt.Sprint(r.Round())}
	for key, v := range r.Properties() {
		f.set(shown(v), 0, "/", key)
	}
	for _, player := range r.Players() {
		f.follow(tandem.PlayerJoined{Player: player})
		for key, v := range player.Properties() {
			f.set(shown(v), player.ID(), "/", key)
		}
	}
	for object := range r.Objects() {
		f.follow(tandem.Spawned{Object: object})
		f.follow(tandem.Streamed{Object: object})
	}
	for key, player := range r.Claims() {
		f.set(player.ID(), "claim/", key)
	}
	return f
}

func (f facts) follow(event tandem.Event) {
	forget := func(id any) {
		prefix := fmt.Sprint(id, "/")
		maps.DeleteFunc(f, func(key, _ string) bool { return len(key) > len(prefix) && key[:len(prefix)] == prefix })
	}
	switch e := event.(type) {
	case tandem.PlayerJoined:
		f.set(fmt.Sprint(e.Player.Name(), e.Player.Peer().ID()), e.Player.ID(), "/player")
	case tandem.PlayerLeft:
		forget(e.Player.ID())
	case tandem.HostChanged:
		f.set(e.Host.ID(), "host")
	case tandem.RoundStarted:
		f.set(e.Round, "round")
	case tandem.PropertyChanged:
		f.set(shown(e.Value), uint64(e.Player.ID())+uint64(e.Object.ID()), "/", e.Key)
	case tandem.Spawned:
		f.set(e.Object.Owner().ID(), e.Object.ID(), "/owner")
		f.set(e.Object.Locked(), e.Object.ID(), "/locked")
		for key, v := range e.Object.Properties() {
			f.set(shown(v), e.Object.ID(), "/", key)
		}
	case tandem.Despawned:
		forget(e.Object.ID())
	case tandem.OwnerChanged:
		f.set(e.Owner.ID(), e.Object.ID(), "/owner")
		f.set(shown(e.Object.Stream()), streamKey(e.Object.ID()))
	case tandem.LockChanged:
		f.set(e.Object.Locked(), e.Object.ID(), "/locked")
	case tandem.Streamed:
		f.set(shown(e.Object.Stream()), streamKey(e.Object.ID()))
	case tandem.Claimed:
		f.set(e.Player.ID(), "claim/", e.Key)
	case tandem.Released:
		f.set("", "claim/", e.Key)
	}
}
