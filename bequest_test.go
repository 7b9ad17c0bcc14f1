package tandem_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

func (w world) bequeath(g *guest, state string) (err error) {
	w.t.Helper()
	done := false
	g.authority().Bequeath([]byte(state), func(e error) { done, err = true, e })
	w.until("the hand-over is answered", func() bool { return done })
	return err
}

func (g *guest) inheritance() string { return string(g.authority().Inheritance()) }

// inheritances collects what the guest has inside each event that makes it the host.
func (g *guest) inheritances() *[]string {
	var got []string
	tandem.On(g.Room, func(e tandem.Event) {
		switch e.(type) {
		case tandem.HostChanged, tandem.Reset:
			if g.IsHost() {
				got = append(got, g.inheritance())
			}
		}
	})
	return &got
}

func TestOnlyTheSuccessorInheritsHoweverTheHostGoes(t *testing.T) {
	for way, part := range map[string]func(ada, bo *guest){
		"leaves":     func(ada, _ *guest) { ada.Leave() },
		"closes":     func(ada, _ *guest) { ada.client.Close() },
		"is killed":  func(ada, _ *guest) { ada.client.Kill() },
		"stalls":     func(ada, _ *guest) { ada.client.Stall(7 * time.Second) },
		"hands over": func(ada, bo *guest) { ada.HandOver(ada.peer(bo)) },
	} {
		t.Run(way, func(t *testing.T) {
			onLinks(t, 1, []string{"perfect", "mobile"}, func(t *testing.T, w world) {
				ada, bo := w.join("Ada"), w.join("Bo")
				fan := w.enter("Fan", "arena", tandem.RoomOptions{Spectator: true})
				got, before := bo.inheritances(), fan.client.Stats().BytesReceived
				newest := string(bytes.Repeat([]byte("coins"), 10_000))
				check(t, w.bequeath(ada, "old"))
				check(t, w.bequeath(ada, newest))
				part(ada, bo)
				w.settle()
				same(t, "Bo had it at once, and has it still", []bool{len(*got) == 1 && (*got)[0] == newest, bo.inheritance() == newest}, []bool{true, true})
				same(t, "what the others have", ada.inheritance()+fan.inheritance()+w.join("Cy").inheritance(), "")
				if received := fan.client.Stats().BytesReceived - before; received > 10_000 {
					t.Errorf("a spectator was sent %d bytes", received)
				}
			})
		})
	}
}

func TestAnInheritanceLastsUntilItsHeirBequeathsOrLosesTheRole(t *testing.T) {
	w := newWorld(t)
	ada, bo, _ := w.trio()
	adas, bos := ada.inheritances(), bo.inheritances()
	pass := func(from, to *guest) {
		succeeds(t, from.HandOver(from.peer(to)))
		w.settle()
		same(t, "what the last host has", from.inheritance(), "")
	}
	check(t, w.bequeath(ada, "Ada's"))
	pass(ada, bo)
	pass(bo, ada)
	pass(ada, bo)
	check(t, w.bequeath(bo, "Bo's"))
	same(t, "what Bo has after bequeathing", bo.inheritance(), "")
	pass(bo, ada)
	check(t, w.bequeath(ada, ""))
	pass(ada, bo)
	same(t, "what they inherited", [][]string{*adas, *bos}, [][]string{{"Ada's", "Bo's"}, {"Ada's", "Ada's", ""}})
	same(t, "the term", bo.authority().Term(), 6)
}

func TestAHandOverIsTakenOnlyFromTheHostOfThePresentTerm(t *testing.T) {
	w := newWorld(t)
	ada, bo, cy := w.trio()
	check(t, w.bequeath(ada, "good"))
	is(t, w.bequeath(bo, "not the host"), tandem.ErrNotHost)
	ada.HandOver(ada.peer(bo))
	is(t, w.bequeath(ada, "deposed"), tandem.ErrNotHost)
	w.settle()

	// Bo loses the role and gets it back, and has heard of neither.
	bo.client.Pause()
	bo.HandOver(bo.peer(ada))
	w.Run(time.Second)
	succeeds(t, ada.HandOver(ada.peer(bo)))
	var err error
	bo.authority().Bequeath([]byte("an old term"), func(e error) { err = e })
	bo.client.Unpause()
	w.settle()
	is(t, err, tandem.ErrNotHost)
	same(t, "what Bo has", bo.inheritance(), "good")
	succeeds(t, bo.HandOver(bo.peer(cy)))
	w.settle()
	same(t, "what Cy has", cy.inheritance(), "good")
	same(t, "refusals", len(eventsOf[tandem.Refused](ada))+len(eventsOf[tandem.Refused](bo)), 0)
}

func TestTheLargestHandOverCountsAgainstNoOtherLimit(t *testing.T) {
	w := worldWith(t, map[string]int{"update_bytes": 1000, "room_bytes": 1000, "backlog_bytes": 1000})
	ada, bo := w.join("Ada"), w.join("Bo")
	largest := string(make([]byte, 1<<20))
	check(t, w.bequeath(ada, largest))
	passes(t, w.bequeath(ada, largest+"!"), "hand_over_bytes", 1<<20)
	succeeds(t, level.Set(ada.Room, "cave"))
	for range 3 {
		succeeds(t, ada.HandOver(ada.peer(bo)))
		w.until("Bo hosts", bo.IsHost)
		same(t, "the size", len(bo.inheritance()), len(largest))
		ada, bo = bo, ada
	}
	same(t, "resets", len(eventsOf[tandem.Reset](ada))+len(eventsOf[tandem.Reset](bo)), 0)
}

func TestAHandOverThatWaitsBehindOtherEventsBringsNoReset(t *testing.T) {
	w := worldWith(t, map[string]int{"backlog_bytes": 600_000})
	ada, bo := w.join("Ada"), w.join("Bo")
	check(t, w.bequeath(ada, string(make([]byte, 1<<20))))
	bo.client.SetLink("rtt=40ms,rate=4mbit")
	for range 4 {
		blob.Send(ada.Room, tandem.Others, make([]byte, 200_000))
	}
	ada.Leave()
	w.until("Bo hosts", bo.IsHost)
	same(t, "the size, and resets", []int{len(bo.inheritance()), len(eventsOf[tandem.Reset](bo))}, []int{1 << 20, 0})
}

func TestANewHostThatIsBehindInheritsInItsReset(t *testing.T) {
	for _, appointedFirst := range []bool{true, false} {
		w := worldWith(t, map[string]int{"backlog_bytes": 2 << 20})
		ada, bo := w.join("Ada"), w.join("Bo")
		fan := w.enter("Fan", "arena", tandem.RoomOptions{Spectator: true})
		check(t, w.bequeath(ada, "coins"))
		got := bo.inheritances()
		flood := func(from *guest, messages int) {
			for range messages {
				succeeds(t, blob.Send(from.Room, from.peer(bo), make([]byte, 250_000)))
			}
		}
		bo.client.SetLink("rtt=40ms,rate=100kbit")
		if flood(ada, 5); !appointedFirst {
			flood(ada, 10)
		}
		succeeds(t, ada.Leave())
		flood(fan, 10)
		bo.client.SetLink("rtt=40ms")
		w.settle()
		same(t, "what Bo inherited, and resets", []any{*got, len(eventsOf[tandem.Reset](bo))}, []any{[]string{"coins"}, 1})
	}
}

func TestWhoeverJoinsALingeringRoomInheritsWithTheJoin(t *testing.T) {
	w := newWorld(t)
	ada := w.enter("Ada", "arena", tandem.RoomOptions{Linger: time.Minute})
	check(t, w.bequeath(ada, "coins"))
	ada.Leave()
	elsewhere := result(t, ada.client.Create("elsewhere", usual))
	same(t, "what Ada has elsewhere", (&guest{Room: elsewhere}).inheritance(), "")
	elsewhere.Leave()
	same(t, "what Ada has on her return", (&guest{Room: result(t, ada.client.Join("arena", usual))}).inheritance(), "coins")
}

func TestAHeadlessHostInheritsWhenItArrivesAndWhenItReturns(t *testing.T) {
	w := world{tandemtest.New(t, tandemtest.Options{Link: "rtt=40ms", HostKeys: map[string]string{"demo": "secret"}}), t}
	ada := w.join("Ada")
	check(t, w.bequeath(ada, "first"))
	client := w.Connect(tandem.Options{HostKey: "secret"})
	server := &guest{Room: result(t, client.Join("arena", tandem.RoomOptions{Headless: true}))}
	servers, adas := server.inheritances(), ada.inheritances()
	w.settle()
	check(t, w.bequeath(server, "second"))
	client.Freeze(8 * time.Second)
	w.until("Ada stands in", ada.IsHost)
	check(t, w.bequeath(ada, "third"))
	w.settle()
	same(t, "what they inherited", [][]string{*servers, *adas}, [][]string{{"first", "third"}, {"second"}})
}

func TestALastHandOverPrecedesAParting(t *testing.T) {
	for way, part := range map[string]func(ada, bo *guest){
		"Leave":              func(ada, _ *guest) { ada.Leave(); ada.Leave() },
		"Close":              func(ada, _ *guest) { ada.client.Close() },
		"HandOver":           func(ada, bo *guest) { ada.HandOver(ada.peer(bo)) },
		"HandOver in Update": func(ada, bo *guest) { ada.Update(func() { ada.HandOver(ada.peer(bo)) }) },
	} {
		w := newWorld(t)
		ada, bo := w.join("Ada"), w.join("Bo")
		w.settle()
		calls := 0
		ada.authority().BeforeParting(func() {
			calls++
			ada.authority().Bequeath([]byte("last"), nil)
		})
		ada.authority().BeforeParting(func() { t.Error("a removed function was called") })()
		part(ada, bo)
		w.settle()
		same(t, way, []any{calls, bo.inheritance()}, []any{1, "last"})
	}
}
