package tandem_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

var (
	level = tandem.RoomProperty[string]("level")
	mode  = tandem.RoomProperty[string]("mode", tandem.Listed)
	skill = tandem.RoomProperty[int]("skill", tandem.Listed)
	coins = tandem.RoomCounter("coins", 0, 100, tandem.Shared)
	score = tandem.PlayerProperty[int]("score")
	ammo  = tandem.ObjectProperty[int]("ammo")
	chat  = tandem.Message[string]("chat")
	blob  = tandem.Message[[]byte]("blob")
	spot  = tandem.Stream[int]("dog")

	// A Wait in the simulator ends by itself.
	ctx = context.Background()

	usual tandem.RoomOptions
)

// A world is a simulator with the test that it reports to.
type world struct {
	*tandemtest.Sim
	t *testing.T
}

func newWorld(t *testing.T) world { return worldWith(t, nil) }

func worldWith(t *testing.T, limits map[string]int) world {
	return world{tandemtest.New(t, tandemtest.Options{Seed: 1, Link: "rtt=40ms", Limits: limits}), t}
}

// onEveryLink tells a story over good and bad links, with a few seeds for each.
func onEveryLink(t *testing.T, story func(*testing.T, world)) {
	onLinks(t, 3, []string{"perfect", "wifi", "mobile", "awful"}, story)
}

func onLinks(t *testing.T, seeds uint64, links []string, story func(*testing.T, world)) {
	for _, link := range links {
		for seed := range seeds {
			t.Run(fmt.Sprintf("%s/seed%d", link, seed), func(t *testing.T) {
				story(t, world{tandemtest.New(t, tandemtest.Options{Seed: seed, Link: link}), t})
			})
		}
	}
}

// A guest is a client in a room, with all that it has been told there.
type guest struct {
	*tandem.Room
	client *tandemtest.Client
	events []tandem.Event
	// diary has the events in words, as they read inside their handlers.
	diary []string
}

func (w world) connect(name string) *tandemtest.Client {
	w.t.Helper()
	client := w.Connect(tandem.Options{Name: name})
	w.until(name+" connects", client.Connected)
	return client
}

func (w world) join(name string) *guest {
	w.t.Helper()
	return w.enter(name, "arena", usual)
}

func (w world) enter(name, room string, options tandem.RoomOptions) *guest {
	w.t.Helper()
	client := w.Connect(tandem.Options{Name: name})
	g := &guest{Room: result(w.t, client.JoinOrCreate(room, options)), client: client}
	tandem.On(g.Room, func(e tandem.Event) { g.events, g.diary = append(g.events, e), append(g.diary, inWords(e)) })
	return g
}

// trio is Ada, the host, with Bo and Cy, once nothing is under way.
func (w world) trio() (ada, bo, cy *guest) {
	w.t.Helper()
	ada, bo, cy = w.join("Ada"), w.join("Bo"), w.join("Cy")
	w.forget(ada, bo, cy)
	return ada, bo, cy
}

func (w world) forget(guests ...*guest) {
	w.settle()
	for _, g := range guests {
		g.events, g.diary = nil, nil
	}
}

// settle is long enough for the worst link to deliver what is under way.
func (w world) settle() { w.Run(8 * time.Second) }

func (w world) until(what string, done func() bool) {
	w.t.Helper()
	if !w.Until(time.Minute, done) {
		w.t.Fatalf("waited a minute until %s", what)
	}
}

func (w world) spawn(g *guest, options tandem.SpawnOptions) tandem.Object {
	w.t.Helper()
	object := result(w.t, g.Spawn("dog", options))
	w.settle()
	return object
}

// own is g's handle for another peer's object.
func (g *guest) own(o tandem.Object) tandem.Object { return g.Object(o.ID()) }

// peer is g's handle for another guest.
func (g *guest) peer(other *guest) tandem.Peer { return g.Peer(other.Self().ID()) }

// player is g's handle for another guest's first player.
func (g *guest) player(other *guest) tandem.Player { return g.Player(other.Me().ID()) }

func eventsOf[E tandem.Event](g *guest) (events []E) {
	for _, event := range g.events {
		if e, ok := event.(E); ok {
			events = append(events, e)
		}
	}
	return events
}

func inWords(event tandem.Event) string {
	switch e := event.(type) {
	case tandem.PeerJoined:
		return e.Peer.Name() + " joins"
	case tandem.PeerLeft:
		return e.Peer.Name() + " leaves"
	case tandem.PlayerJoined:
		return e.Player.Name() + " sits"
	case tandem.PlayerLeft:
		return e.Player.Name() + " stands"
	case tandem.HostChanged:
		return e.Host.Name() + " hosts"
	case tandem.PropertyChanged:
		return e.Key + "=" + shown(e.Value)
	case tandem.Spawned:
		return e.Object.Kind() + " appears"
	case tandem.Despawned:
		return e.Object.Kind() + " vanishes"
	case tandem.OwnerChanged:
		return e.Owner.Name() + " owns " + e.Object.Kind()
	case tandem.Streamed:
		return e.Object.Kind() + " at " + shown(e.Object.Stream())
	case tandem.Claimed:
		return e.Player.Name() + " claims " + e.Key
	case tandem.Released:
		return e.Key + " is free"
	case tandem.Received:
		return e.From.Name() + ": " + shown(e.Value)
	}
	return reflect.TypeOf(event).Name()
}

func shown(v tandem.Value) string {
	var decoded any
	if !v.Exists() || v.Decode(&decoded) != nil {
		return ""
	}
	if raw, ok := decoded.([]byte); ok {
		return fmt.Sprint(len(raw), " bytes")
	}
	return fmt.Sprint(decoded)
}

func (g *guest) saw(t *testing.T, diary ...string) {
	t.Helper()
	if !slices.Equal(g.diary, diary) {
		t.Fatalf("%s saw %q, want %q", g.Self().Name(), g.diary, diary)
	}
}

func names[T interface{ Name() string }](all []T) string {
	var list []string
	for _, one := range all {
		list = append(list, one.Name())
	}
	return strings.Join(list, " ")
}

func objectIDs(g *guest) (ids []tandem.ObjectID) {
	for object := range g.Objects() {
		ids = append(ids, object.ID())
	}
	return ids
}

func spotOf(o tandem.Object) int {
	if x, ok := spot.Get(o); ok {
		return x
	}
	return -1
}

func with(values ...tandem.Initial) []tandem.Initial { return values }

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func succeeds(t *testing.T, request *tandem.Request) {
	t.Helper()
	check(t, request.Wait(ctx))
}

func result[T any](t *testing.T, request *tandem.RequestFor[T]) T {
	t.Helper()
	v, err := request.Wait(ctx)
	check(t, err)
	return v
}

func failure[T any](request *tandem.RequestFor[T]) error {
	_, err := request.Wait(ctx)
	return err
}

func is(t *testing.T, err error, code tandem.Code) {
	t.Helper()
	if !errors.Is(err, code) {
		t.Fatalf("got error %v, want %s", err, code)
	}
}

func fails(t *testing.T, request *tandem.Request, code tandem.Code) {
	t.Helper()
	is(t, request.Wait(ctx), code)
}

// passes checks that err is for passing the limit, and says so.
func passes(t *testing.T, err error, limit string, value int) {
	t.Helper()
	typed, ok := errors.AsType[*tandem.Error](err)
	if !ok || typed.Limit != limit || !strings.Contains(typed.Error(), fmt.Sprintf("%s is %d", limit, value)) {
		t.Fatalf("got error %#v, want one that names %s and %d", err, limit, value)
	}
}
