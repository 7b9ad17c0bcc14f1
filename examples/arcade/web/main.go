//go:build js

// Web is the arcade's page. It joins package front to the browser: frames, devices and the document.
package main

import (
	"encoding/json"
	"math/rand/v2"
	"syscall/js"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/front"
	"github.com/tandem/tandem/examples/arcade/games"
)

// refreshEvery is how often the document follows the game, when nothing was clicked.
const refreshEvery = 100 * time.Millisecond

type page struct {
	app     *front.App
	devices *devices
	menu    *menu
	stage   *stage
	painter painter

	refreshAt time.Duration
	notice    shown[front.Notice]
	location  shown[location]
}

type location struct {
	url     string
	playing bool
}

func main() {
	p := &page{app: front.New(front.Options{
		Location: window.Get("location").Get("href").String(),
		Games:    games.All,
		Store:    newStorage(),
		Rand:     rand.New(rand.NewPCG(rand.Uint64(), 0)),
		Connect:  tandem.Connect,
	})}
	p.devices = newDevices(p.app)
	p.menu, p.stage = newMenu(p), newStage(p)

	// A hidden page gets no frames. Its client still answers the server, and keeps its seat.
	on(document, "visibilitychange", func(js.Value) {
		if document.Get("hidden").Bool() {
			p.app.Hide()
		}
	})
	on(window, "pagehide", func(js.Value) { p.app.Leave() })
	p.act(window, "popstate", func(js.Value) { p.app.Follow(window.Get("location").Get("href").String()) })
	window.Set("arcadeState", js.FuncOf(func(js.Value, []js.Value) any { return p.state() }))

	var frame js.Func
	frame = js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		p.frame(time.Duration(arguments[0].Float() * float64(time.Millisecond)))
		return window.Call("requestAnimationFrame", frame)
	})
	window.Call("requestAnimationFrame", frame)
	select {}
}

func (p *page) frame(now time.Duration) {
	devices, pointer := p.devices.read()
	p.app.Frame(now, devices, pointer)
	screen := "menu"
	if p.app.Playing() {
		screen = "stage"
	}
	if body := document.Get("body").Get("dataset"); body.Get("screen").String() != screen {
		body.Set("screen", screen)
		p.stage.reset()
		p.refreshAt = 0
	}
	if now >= p.refreshAt {
		p.refreshAt = now + refreshEvery
		p.refresh()
	}
	if p.app.Playing() {
		p.stage.draw()
	} else {
		p.menu.draw(now)
	}
}

func (p *page) refresh() {
	p.notice.update(p.app.Notice(), p.showNotice)
	if p.app.Notice().Kind != "connecting" {
		p.location.update(location{p.app.Location(), p.app.Playing()}, p.showLocation)
	}
	if p.app.Playing() {
		p.stage.refresh()
	} else {
		p.menu.refresh()
	}
}

// showLocation gives the games one entry in the history, after the menu's, so that Back leaves a game for the menu.
func (p *page) showLocation(at location) {
	history := window.Get("history")
	if at.playing && !history.Get("state").Truthy() {
		history.Call("replaceState", nil, "", p.app.MenuLocation())
		history.Call("pushState", "game", "", at.url)
		return
	}
	history.Call("replaceState", history.Get("state"), "", at.url)
}

func (p *page) showNotice(n front.Notice) {
	byID("notice").Get("dataset").Set("kind", n.Kind)
	byID("menu").Set("inert", n.Kind != "")
	setText(byID("notice-heading"), n.Heading)
	setText(byID("notice-detail"), n.Detail)
	waiting := n.Kind == "connecting" || n.Kind == "reconnecting"
	fill(byID("notice-ways"), n.Ways, func(i int, way front.Way) js.Value {
		return button(classIf(i == 0 && !waiting, "primary"), string(way), string(way))
	})
	if n.Kind != "" && !waiting {
		byID("notice-panel").Call("focus") // and not a button, which the next jump would press
	}
}

// act has f called for an event, and the document follow at once.
func (p *page) act(target js.Value, event string, f func(event js.Value)) {
	on(target, event, func(e js.Value) {
		f(e)
		p.refreshAt = 0
	})
}

// onButton has f called with the value of any button that is clicked inside an element.
func (p *page) onButton(inside js.Value, f func(value string)) {
	p.act(inside, "click", func(e js.Value) {
		if clicked := e.Get("target").Call("closest", "button"); clicked.Truthy() {
			f(clicked.Get("value").String())
		}
	})
}

// state is what the page shows, for scripts that play it. It is null outside a game.
func (p *page) state() any {
	if !p.app.Playing() {
		return nil
	}
	state, err := json.Marshal(struct {
		front.View
		Network front.Network
		Places  []front.Place
	}{p.app.View(), p.app.Network(), p.app.Places()})
	if err != nil {
		return err.Error()
	}
	return window.Get("JSON").Call("parse", string(state))
}
