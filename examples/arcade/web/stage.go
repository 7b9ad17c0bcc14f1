//go:build js

package main

import (
	"syscall/js"
	"time"

	"github.com/tandem/tandem/examples/arcade/front"
	"github.com/tandem/tandem/examples/arcade/kit"
)

// helpShown is how long the controls show by themselves.
const helpShown = 10 * time.Second

// The panels that a key or a button of the bar opens, by that key.
var panelKeys = map[string]string{"Tab": "scores", "KeyN": "network", "KeyH": "help"}

// A stage is the screen of a game: its canvas, the bar and the panels.
type stage struct {
	*page
	open map[string]bool
	// greeting is set while the help is open because the game has just begun.
	greeting bool

	people       shown[[]front.Person]
	scores       shown[front.Scores]
	help         shown[[]front.Help]
	chat, toasts shown[[]front.Line]
	network      shown[front.Network]
}

func newStage(p *page) *stage {
	s := &stage{page: p}
	p.onButton(byID("tools"), s.use)
	p.onButton(fill(byID("links"), front.Links, func(i int, link string) js.Value {
		if i == 0 {
			return button("", link, "none")
		}
		return button("", link, link)
	}), p.app.SetLink)
	p.act(byID("invite"), "click", func(js.Value) { script.Call("copy", p.app.View().Invitation, byID("invite")) })
	// A button that kept the focus would be pressed again by the game's keys.
	on(byID("stage"), "mousedown", func(e js.Value) {
		if e.Get("target").Call("closest", "button").Truthy() {
			e.Call("preventDefault")
		}
	})
	p.act(window, "keydown", s.key)
	return s
}

func (s *stage) reset() {
	s.open, s.greeting = map[string]bool{"help": true}, true
	byID("say").Set("value", "")
	document.Get("activeElement").Call("blur")
}

func (s *stage) use(tool string) {
	switch tool {
	case "leave":
		s.app.Leave()
	case "save":
		s.app.Save()
	case "chat":
		s.setTyping(!s.typing())
	default:
		s.open[tool] = !s.open[tool]
		s.greeting = s.greeting && tool != "help"
	}
}

func (s *stage) key(e js.Value) {
	if !s.app.Playing() || e.Get("isComposing").Truthy() {
		return
	}
	tool := panelKeys[e.Get("code").String()]
	switch key := e.Get("key").String(); {
	case key == "Escape" && s.typing():
		s.setTyping(false)
	case key == "Escape":
		clear(s.open)
	case key == "Enter" && s.typing():
		s.app.Say(byID("say").Get("value").String())
		byID("say").Set("value", "")
		s.setTyping(false)
	case key == "Enter" && e.Get("target").Get("tagName").String() != "BUTTON":
		s.setTyping(true)
	case tool != "" && isPlain(e) && !e.Get("shiftKey").Truthy(): // Shift-Tab still reaches the buttons
		e.Call("preventDefault")
		if !e.Get("repeat").Truthy() {
			s.use(tool)
		}
	}
}

func (s *stage) typing() bool { return document.Get("activeElement").Equal(byID("say")) }

func (s *stage) setTyping(typing bool) {
	if setClass(byID("chat"), "open", typing); typing {
		byID("say").Call("focus")
	} else {
		byID("say").Call("blur")
	}
}

func (s *stage) draw() {
	canvas := byID("game")
	s.painter.paint(canvas, zoomOf(canvas), func(c *kit.Canvas) { s.app.Draw(c) })
}

// zoomOf is above 1 in a window too small for a game's panels, which shows the whole picture smaller.
func zoomOf(canvas js.Value) float64 {
	const leastWidth, leastHeight, mostZoom = 720, 400, 3
	return min(max(1, leastWidth/canvas.Get("clientWidth").Float(), leastHeight/canvas.Get("clientHeight").Float()), mostZoom)
}

func (s *stage) refresh() {
	view := s.app.View()
	if s.greeting && view.Played > helpShown {
		s.open["help"], s.greeting = false, false
	}
	s.open["chat"] = s.typing()
	for _, panel := range []string{"scores", "network", "help", "chat"} {
		setClass(byID(panel), "open", s.open[panel])
		setClass(byID(panel+"-button"), "on", s.open[panel])
	}
	for id, text := range map[string]string{"title": view.Title, "mode": view.Mode, "room-code": view.Code, "status": view.Status, "clock": view.Clock} {
		setText(byID(id), text)
	}
	byID("save-button").Set("hidden", !view.MaySave)
	setClass(byID("bar"), "offline", view.Code == "")

	s.people.update(view.People, showPeople)
	s.help.update(view.Help, showHelp)
	s.network.update(s.app.Network(), showNetwork)
	s.chat.update(view.Chat, func(lines []front.Line) { showLines(byID("lines"), lines) })
	s.toasts.update(view.Toasts, func(lines []front.Line) { showLines(byID("toasts"), lines) })
	if s.open["scores"] {
		s.scores.update(view.Scores, showScores)
	}
}
