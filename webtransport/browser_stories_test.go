package webtransport_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/browsertest"
)

func (s *stage) play(t *testing.T, over string) {
	ada := s.join(t, visit{name: "ada", transport: choices[over]}, over)
	bo := s.join(t, visit{name: "bo", address: "#" + s.srv.Key(), transport: choices[over]}, over)
	cy := join(t, s.srv.Addr(), nil, "cy")
	cy.say(3)
	for _, page := range []*browsertest.Page{ada, bo} {
		page.Eval("for (let x = 1; x <= 50; x++) move(x); cast(10000); send(200000)", nil)
	}
	cy.until(func() bool { return cy.heard("ada", 50) && cy.heard("bo", 50) })
	for other, page := range map[string]*browsertest.Page{"bo": ada, "ada": bo} {
		for name, x := range map[string]string{other: "50", "cy": "3"} {
			page.WaitFor("seen.positions." + name + " == " + x + " && seen.parcels." + name + " == 200000 && seen.flyers." + name + " == 10000")
		}
	}
	ada.Eval("quit(0)", nil)
	cy.until(func() bool { return len(cy.room.Peers()) == 2 })
	quiet(t, ada)
	quiet(t, bo)
}

// breakable gives a page cut(), which breaks its connections as a network would.
const breakable = `{
	const opened = [];
	for (const name of ["WebSocket", "WebTransport"]) {
		window[name] = new Proxy(window[name], { construct(kind, args) {
			if (window.blocked == name) throw new Error("blocked");
			opened.push(new kind(...args));
			return opened.at(-1);
		} });
	}
	window.cut = () => opened.splice(0).forEach(connection => connection.close());
}`

func (s *stage) resume(t *testing.T, over string) {
	before, after, next := "", "WebTransport", "websocket"
	if over == "websocket" {
		before, after, next = "WebTransport", "", "webtransport"
	}
	ada := s.join(t, visit{name: "ada", scripts: []string{breakable, "blocked = '" + before + "'"}}, over)
	bo := join(t, s.srv.Addr(), nil, "bo")
	ada.Eval("blocked = '"+after+"'; cut(); move(7); send(200000)", nil)
	bo.until(func() bool { return bo.positions["ada"] == 7 && bo.parcels["ada"] == 200_000 })
	ada.WaitFor("seen.parcels.ada == 200000 && seen.transport == '" + next + "'")
	expect(t, ada, "seen.resets", 0)
}

// hideable gives a page hide() and show(). While it is hidden it gets no frames and no
// timers at all, which is the worst minute of a real tab.
const hideable = `{
	let hidden = false;
	const held = new Map();
	Object.defineProperty(document, "hidden", { get: () => hidden });
	for (const name of ["requestAnimationFrame", "setTimeout"]) {
		const start = window[name];
		window[name] = (call, delay) => {
			const id = start(() => hidden ? held.set(name + id, call) : call(), delay);
			return id;
		};
	}
	const clear = clearTimeout;
	window.clearTimeout = id => { held.delete("setTimeout" + id); clear(id) };
	window.hide = () => { hidden = true };
	window.show = () => { hidden = false; held.forEach(call => call()); held.clear() };
}`

func (s *stage) hide(t *testing.T, over string) {
	ada := s.join(t, visit{name: "ada", transport: choices[over], scripts: []string{breakable, hideable}}, over)
	bo := join(t, s.srv.Addr(), nil, "bo")
	tandem.On(bo.room, func(tandem.PeerAway) { t.Error("the hidden tab was taken for away") })
	expect(t, ada, "seen.host", true)
	ada.Eval("hide()", nil)

	// For a while only pings come, and then a game's traffic.
	bo.until(bo.room.IsHost)
	ada.Eval("cut()", nil)
	x, end := 0, bo.room.Time()+5*time.Second
	for ; bo.room.Time() < end; time.Sleep(20 * time.Millisecond) {
		if bo.room.Time() < end-time.Second {
			x++
			_ = position.Set(bo.dog, x)
			flyer.Send(bo.room, tandem.Others, pattern(20))
		}
		bo.client.Poll()
	}
	if err := parcel.Send(bo.room, tandem.Others, pattern(9)).Wait(patience(t)); err != nil {
		t.Fatal(err)
	}
	expect(t, ada, "seen.moves", 0)

	// The first frame has the present, and nothing that led up to it.
	var first struct {
		Host              bool
		Time              float64
		Moves, FlyerCount int
		Positions         map[string]int
	}
	if ada.Eval("show(), seen", &first); first.Host || first.Moves != 1 || first.FlyerCount != 0 || first.Positions["bo"] != x || first.Time < end.Seconds()-0.5 {
		t.Errorf("at %v, with bo at %d, the first frame has %+v", end, x, first)
	}
	ada.WaitFor("seen.parcels.bo == 9")
	expect(t, ada, "seen.error ?? seen.resets", 0)
}
