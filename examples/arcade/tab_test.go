package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/bots"
	"github.com/tandem/tandem/examples/arcade/front"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/internal/browsertest"
)

// patience is for a machine so busy that a page has two frames a second, which slows its game fivefold.
const patience = 2 * time.Minute

var builtSite = sync.OnceValues(func() (*site, error) {
	s := newSite()
	return s, s.build(context.Background())
})

// A hall is an arcade and a browser.
type hall struct {
	*arcade
	t       *testing.T
	brief   bool
	browser *browsertest.Browser
}

// complaints makes whatever a bot reports fail the test.
type complaints struct{ t *testing.T }

func (c complaints) Write(text []byte) (int, error) {
	c.t.Errorf("%s", text)
	return len(text), nil
}

func newHall(t *testing.T, o options) *hall {
	t.Helper()
	browsertest.SkipUnlessWanted(t)
	pages, err := builtSite()
	must(t, err)
	o.listen = "127.0.0.1:0"
	a, err := open(o, pages, complaints{t})
	must(t, err)
	t.Cleanup(a.close)
	return &hall{a, t, o.brief, browsertest.Start(t)}
}

func (h *hall) url(query string) string {
	if h.brief {
		query += "&brief"
	}
	return "http://" + h.server.Addr() + "/?" + query
}

// addBot puts one native bot into a room, over UDP. If a busy machine holds Ada up
// until the bot is made host, it gives her the role back.
func (h *hall) addBot(game *kit.Game, code string) {
	one := *game
	one.Bots = 1
	one.Start = func(room *tandem.Room, setup kit.Setup) (kit.Session, error) {
		session, err := game.Start(room, setup)
		return &modest{Session: session, room: room}, err
	}
	ctx, stop := context.WithCancel(context.Background())
	h.t.Cleanup(stop)
	h.keep(ctx, bots.NewCrew(bots.Options{
		Game: &one, Brief: h.brief, Rand: rand.New(rand.NewPCG(1, 1)),
		Connect: func(options tandem.Options) *tandem.Client { return tandem.Connect(h.server.Addr(), options) },
		Failed:  func(err error) { _, _ = io.WriteString(complaints{h.t}, err.Error()) },
	}, code, ""))
}

type modest struct {
	kit.Session
	room   *tandem.Room
	asking *tandem.Request
}

func (m *modest) Update(frame kit.Frame) error {
	if first := m.room.Peers()[0]; m.room.IsHost() && first.Name() == "Ada" && (m.asking == nil || m.asking.Done()) {
		m.asking = m.room.HandOver(first)
	}
	return m.Session.Update(frame)
}

// A tab is one player's page.
type tab struct {
	*browsertest.Page
	t    *testing.T
	name string
	// mayComplain is set where the browser itself logs connections that fail.
	mayComplain bool
}

// open loads a page for a player who has been here before. Any error on its console fails the test.
func (h *hall) open(name, url string, scripts ...string) *tab {
	h.t.Helper()
	remembered := fmt.Sprintf(`localStorage.setItem("arcade/1/name", btoa(%q))`, name)
	if name != "" {
		scripts = append(scripts, remembered)
	}
	p := &tab{Page: h.browser.Open(h.t, url, scripts...), t: h.t, name: name}
	if os.Getenv("TANDEM_SCREENSHOTS") == "" {
		p.Do(chromedp.EmulateViewport(800, 500, chromedp.EmulateScale(0.4))) // there is no GPU, so pixels are dear
	} else {
		p.Do(chromedp.EmulateViewport(1280, 720))
	}
	h.t.Cleanup(func() {
		for _, line := range p.Errors() {
			if !p.mayComplain || !strings.Contains(line, "net::ERR_") {
				h.t.Errorf("%s's console: %s", name, line)
			}
		}
	})
	p.WaitFor(`globalThis.arcadeState && document.body.dataset.screen != "loading"`)
	return p
}

// shoot keeps a picture, if TANDEM_SCREENSHOTS names a folder.
func (p *tab) shoot(name string) {
	if folder := os.Getenv("TANDEM_SCREENSHOTS"); folder != "" {
		p.Screenshot(filepath.Join(folder, name+".png"))
	}
}

func (p *tab) click(selector string) {
	p.t.Helper()
	p.Do(chromedp.Click(chromedp.CSS(selector)))
}

// start presses one of the buttons on a game's card, and waits for the game.
func (p *tab) start(game *kit.Game, button string) state {
	p.t.Helper()
	p.click(fmt.Sprintf("#card-%s .ways [value=%s]", game.ID, button))
	return p.until("the game starts", anyState)
}

func (p *tab) key(kind input.DispatchKeyEventType, code string) {
	p.t.Helper()
	_, err := chromedp.Call(p.Context(), input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: code})
	must(p.t, err)
}

func (p *tab) hold(code string) (release func()) {
	p.key("keyDown", code)
	return func() { p.key("keyUp", code) }
}

func (p *tab) tap(code string) { p.hold(code)() }

// write types into the field that has the focus.
func (p *tab) write(text string) {
	p.t.Helper()
	_, err := chromedp.Call(p.Context(), input.InsertText, input.InsertTextParams{Text: text})
	must(p.t, err)
}

func (p *tab) say(line string) {
	p.tap("Enter")
	p.write(line)
	p.tap("Enter")
}

// shows waits for an element that can be seen, and has the text in it.
func (p *tab) shows(selector, text string) {
	p.t.Helper()
	p.WaitFor(fmt.Sprintf(`[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))`, selector, text))
}

type state struct {
	front.View
	Network front.Network
	Places  []front.Place
}

func (s state) person(name string) (person front.Person, found bool) {
	i := slices.IndexFunc(s.People, func(p front.Person) bool { return p.Name == name })
	if i < 0 {
		return person, false
	}
	return s.People[i], true
}

func (s state) has(name string) bool {
	_, found := s.person(name)
	return found
}

func (s state) host() string {
	for _, person := range s.People {
		if person.Host {
			return person.Name
		}
	}
	return ""
}

// until waits for a game in which something holds.
func (p *tab) until(what string, holds func(state) bool) state {
	p.t.Helper()
	var now *state
	for start := time.Now(); time.Since(start) < patience; time.Sleep(50 * time.Millisecond) {
		now = nil
		if p.Eval("arcadeState()", &now); now != nil && holds(*now) {
			if waited := time.Since(start); waited > patience/20 {
				p.t.Logf("%s waited %.0f s until %s", p.name, waited.Seconds(), what)
			}
			return *now
		}
	}
	var text string
	p.Eval("document.body.innerText", &text)
	p.t.Fatalf("%s waited in vain until %s. The page has %+v, and says:\n%s", p.name, what, now, text)
	return state{}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
