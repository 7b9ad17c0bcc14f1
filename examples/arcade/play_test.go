package main

import (
	"fmt"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"

	"github.com/tandem/tandem/examples/arcade/games"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/internal/browsertest"
)

const botName = "Pixel"

// stride is far enough, in any game's units, to be no tremor.
const stride = 0.5

// A trail notes how far a page has shown a player go to the right (1) or to the left (-1).
type trail struct {
	name            string
	way             float64
	seen            bool
	least, furthest float64
}

func (t *trail) strode(s state) bool {
	for _, place := range s.Places {
		if along := t.way * place.X; place.Name == t.name {
			if !t.seen || along < t.least {
				t.least, t.seen = along, true
			}
			t.furthest = max(t.furthest, along-t.least)
		}
	}
	return t.furthest > stride
}

// steers has a player go right and then left, and every page see each.
func steers(name string, push func(way float64) (release func()), pages ...*tab) {
	for _, way := range []float64{1, -1} {
		trails := make([]trail, len(pages))
		for i, p := range pages {
			p.t.Helper()
			trails[i] = trail{name: name, way: way}
			p.until(name+" is drawn", func(s state) bool { trails[i].strode(s); return trails[i].seen })
		}
		release := push(way)
		// All are watched at once, since the walk may soon end at a wall.
		pages[0].until(fmt.Sprint("every page sees ", name, " go the way ", way), func(s state) bool {
			all := trails[0].strode(s)
			for i := 1; i < len(pages); i++ {
				all = trails[i].strode(pages[i].until("it plays", anyState)) && all
			}
			return all
		})
		release()
	}
}

// walks has a page's keys move its player, as it and the others see.
func (p *tab) walks(others ...*tab) {
	p.t.Helper()
	keys := map[float64]string{1: "KeyD", -1: "ArrowLeft"}
	steers(p.name, func(way float64) func() { return p.hold(keys[way]) }, append([]*tab{p}, others...)...)
}

// meet has Ada make a room, and Bo and a native bot join it.
func meet(h *hall, game *kit.Game, query string) (ada, bo *tab) {
	h.t.Helper()
	ada = h.open("Ada", h.url(query))
	code := ada.start(game, "create").Code
	h.addBot(game, code)
	bo = h.open("Bo", h.url(query+"&room="+code))
	for _, p := range []*tab{ada, bo} {
		p.until("all three are in", func(s state) bool { return s.has("Ada") && s.has("Bo") && s.has(botName) })
	}
	return ada, bo
}

func TestTwoPagesPlayEachGameBesideANativeBot(t *testing.T) {
	for _, game := range games.All {
		for _, transport := range []string{"WebTransport", "WebSocket"} {
			t.Run(game.ID+"/"+transport, func(t *testing.T) {
				ada, bo := meet(newHall(t, options{noBots: true}), game, "via="+strings.ToLower(transport))

				ada.walks(bo)
				bo.walks(ada)
				for _, p := range []*tab{ada, bo} {
					right, left := trail{name: botName, way: 1}, trail{name: botName, way: -1}
					now := p.until("the bot moves", func(s state) bool { return right.strode(s) || left.strode(s) })
					if now.Network.Transport != transport {
						t.Errorf("%s plays over %s", p.name, now.Network.Transport)
					}
					p.WaitFor(manyColours)
				}
				bo.shoot(game.ID)
			})
		}
	}
}

const manyColours = `new Set(new Uint32Array(game.getContext("2d").getImageData(0, 0, game.width, game.height).data.buffer)).size > 100`

func TestTheRoundGoesOnWhenTheHostClosesHerTab(t *testing.T) {
	for _, game := range games.All {
		t.Run(game.ID, func(t *testing.T) {
			ada, bo := meet(newHall(t, options{noBots: true, brief: true}), game, "")
			ada.walks(bo)
			before := bo.until("a page hosts a round", func(s state) bool {
				return s.Scores.Round > 0 && s.Clock != "" && (s.host() == "Ada" || s.host() == "Bo")
			})
			host, other := ada, bo
			if before.host() == "Bo" { // a busy machine has held her up
				host, other = bo, ada
			}

			host.Close()

			after := other.until("another is host", func(s state) bool { return s.host() != "" && s.host() != host.name })
			if after.Scores.Round < before.Scores.Round {
				t.Errorf("round %d became round %d", before.Scores.Round, after.Scores.Round)
			}
			other.walks()
			other.until("the next round begins", func(s state) bool { return s.Scores.Round > before.Scores.Round })
		})
	}
}

func TestEachGamePlaysOfflineOnceTheServerHasGone(t *testing.T) {
	h := newHall(t, options{noBots: true})
	ada := h.open("Ada", h.url(""))
	ada.mayComplain = true
	ada.shows("#lobby", "Nobody is playing")
	h.server.Close()
	ada.shows("#lobby .unreachable", "The server does not answer")
	ada.shoot("menu-unreachable")

	for _, game := range games.All {
		ada.start(game, "offline")
		ada.until("the bots are in", func(s state) bool { return len(s.People) == 1+game.Bots })
		ada.walks()
		ada.shoot(game.ID + "-offline")
		ada.click("#tools [value=leave]")
	}
}

func TestAPageThatIsNoSecureContextPlaysWithOneFromAnotherOrigin(t *testing.T) {
	h := newHall(t, options{})
	pages, _ := builtSite()
	elsewhere := httptest.NewServer(pages)
	t.Cleanup(elsewhere.Close)

	ada := h.open("Ada", strings.Replace(h.url(""), "127.0.0.1", browsertest.InsecureHost, 1))
	ada.WaitFor("!isSecureContext")
	first := ada.start(games.All[0], "play")
	bo := h.open("Bo", elsewhere.URL+"/?server="+h.server.Addr()+"&room="+first.Code)

	ada.walks(bo)
	bo.walks(ada)
	if first.Network.Transport != "WebSocket" {
		t.Errorf("a page that is no secure context plays over %s", first.Network.Transport)
	}
	ada.Eval(`addEventListener("copy", (e) => globalThis.copied = e.target.value)`, nil)
	ada.click("#invite")
	ada.WaitFor(fmt.Sprintf("globalThis.copied == %q", first.Invitation))
}

func TestABadLinkIsFeltOverEachTransportAndOffline(t *testing.T) {
	h := newHall(t, options{})
	for _, way := range []struct{ query, button string }{{"via=webtransport", "play"}, {"via=websocket", "play"}, {"", "offline"}} {
		ada := h.open("Ada", h.url(way.query))
		ada.start(games.All[0], way.button)
		ada.tap("KeyN")
		ping := func(s state) int {
			milliseconds, err := strconv.Atoi(strings.TrimSuffix(s.Network.Ping, " ms"))
			must(t, err)
			return milliseconds
		}

		ada.click("#links [value=satellite]")
		ada.until("the ping is a satellite's", func(s state) bool { return s.Network.Link == "satellite" && ping(s) > 550 })
		if way.query != "via=websocket" {
			ada.click("#links [value=awful]")
			ada.until("packets are lost", func(s state) bool {
				percent, err := strconv.ParseFloat(strings.TrimSuffix(s.Network.Loss, "%"), 64)
				return err == nil && percent > 4
			})
		}
		ada.click("#links [value=mobile]")
		ada.until("the ping has fallen", func(s state) bool { return ping(s) < 550 })
		ada.walks()
		ada.shoot("mobile-" + way.query + way.button)
		ada.Close()
	}
}

// hide minimizes the tab's window, and shows it again.
func (p *tab) hide() (show func()) {
	window, err := chromedp.Call(p.Context(), browser.GetWindowForTarget, browser.GetWindowForTargetParams{})
	must(p.t, err)
	set := func(to browser.WindowState, hidden string) {
		_, err := chromedp.Call(p.Context(), browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: window.WindowID, Bounds: &browser.Bounds{WindowState: to}})
		must(p.t, err)
		p.WaitFor("document.hidden == " + hidden)
	}
	set("minimized", "true")
	return func() { set("normal", "false") }
}

// Timers in a tab that has been hidden for minutes fire once a minute.
const throttledTimers = `{
	const setTimeoutNow = setTimeout;
	globalThis.setTimeout = (f, delay) => setTimeoutNow(f, document.hidden ? Math.max(delay, 60000) : delay);
}`

// This is case S10. The time is long enough to lose the host's role, and to be away if pings went unanswered.
func TestAHiddenTabKeepsItsSeatHandsOverAndDoesNotFastForward(t *testing.T) {
	const hiddenFor = 8 * time.Second
	h := newHall(t, options{noBots: true})
	ada := h.open("Ada", h.url(""), throttledTimers)
	bo := h.open("Bo", h.url("room="+ada.start(games.All[0], "create").Code))
	ada.until("Bo is in", func(s state) bool { return s.has("Bo") })

	show := ada.hide()
	before, from := ada.until("she is hidden", anyState), bo.until("he is host", func(s state) bool { return s.host() == "Bo" })
	bo.say("are you there?")
	bo.until("time has passed", func(s state) bool {
		if person, seated := s.person("Ada"); !seated || person.Away {
			t.Fatalf("Bo sees %+v", s.People)
		}
		return s.Played > from.Played+hiddenFor
	})
	if played := ada.until("she is hidden", anyState).Played; played != before.Played {
		t.Fatalf("the hidden tab played %v", played-before.Played)
	}
	shownAt := time.Now()
	show()

	after := ada.until("she plays again", func(s state) bool { return len(s.Chat) == 1 && s.host() == "Bo" })
	if played, real := after.Played-before.Played, time.Since(shownAt); played > real+2*kit.LongestFrame {
		t.Errorf("she played %v in %v", played, real)
	}
	ada.walks(bo)
}

func anyState(state) bool { return true }
