//go:build js

package main

import (
	"fmt"
	"syscall/js"
	"time"

	"github.com/tandem/tandem/examples/arcade/front"
	"github.com/tandem/tandem/examples/arcade/games"
	"github.com/tandem/tandem/examples/arcade/kit"
)

const coverFrame = time.Second / 32

type menu struct {
	*page
	covers  []js.Value
	drawAt  time.Duration
	calm    js.Value
	lobby   shown[front.Lobby]
	regions shown[[]front.Region]
	saves   *savesPanel
}

func newMenu(p *page) *menu {
	m := &menu{page: p, calm: window.Call("matchMedia", "(prefers-reduced-motion: reduce)")}
	m.saves = newSavesPanel(p)
	fill(byID("cards"), games.All, func(_ int, game *kit.Game) js.Value { return m.card(game) })

	name := byID("name")
	name.Set("value", p.app.Name())
	p.act(name, "input", func(js.Value) { p.app.Rename(name.Get("value").String()) })
	p.act(name, "change", func(js.Value) { name.Set("value", p.app.Name()) })
	p.act(byID("region"), "change", func(js.Value) { p.app.ChooseRegion(byID("region").Get("value").String()) })
	p.act(byID("join"), "submit", func(e js.Value) {
		e.Call("preventDefault")
		p.app.Enter(front.Wish{How: front.Join, Code: byID("code").Get("value").String()})
	})
	p.onButton(byID("rooms"), func(code string) { p.app.Enter(front.Wish{How: front.Join, Code: code}) })
	p.onButton(byID("notice-ways"), func(way string) { p.app.Take(front.Way(way)) })
	return m
}

func (m *menu) card(game *kit.Game) js.Value {
	cover := element("canvas", "cover")
	m.covers = append(m.covers, cover)

	mode := game.EveryMode()[0]
	modes := fill(element("div", "choices"), game.Modes, func(_ int, mode string) js.Value { return button("", mode, mode) })
	press(modes, mode)
	m.onButton(modes, func(picked string) {
		mode = picked
		press(modes, mode)
	})

	enter := func(how front.How) {
		m.app.Enter(front.Wish{How: how, Game: game, Mode: mode, Hidden: byID("private").Get("checked").Bool()})
	}
	ways := element("div", "ways", button("primary", "play", "Play"), button("", "create", "New room"), button("", "offline", "Offline"))
	m.onButton(ways, func(way string) {
		enter(map[string]front.How{"play": front.Quick, "create": front.Create, "offline": front.Offline}[way])
	})
	m.act(cover, "click", func(js.Value) { enter(front.Quick) })

	card := element("article", "card", cover, element("div", "about",
		element("header", "", element("h2", "", game.Title), element("span", "technique", game.Technique)),
		element("p", "", game.Blurb), modes, ways))
	card.Set("id", "card-"+game.ID)
	return card
}

func (m *menu) draw(now time.Duration) {
	if now < m.drawAt {
		return
	}
	m.drawAt = now + coverFrame
	seconds := now.Seconds()
	if m.calm.Get("matches").Bool() {
		m.drawAt, seconds = now+time.Second, 1
	}
	for i, game := range games.All {
		if game.Cover != nil {
			m.painter.paint(m.covers[i], 1, func(c *kit.Canvas) { game.Cover(c, seconds) })
		}
	}
}

func (m *menu) refresh() {
	m.regions.update(m.app.Regions(), func(regions []front.Region) {
		byID("regions").Set("hidden", len(regions) == 0)
		fill(byID("region"), regions, func(_ int, region front.Region) js.Value {
			option := window.Get("Option").New(region.Label, region.Name, false, region.Chosen)
			option.Set("disabled", !region.Answers)
			return option
		})
	})
	m.saves.refresh()
	m.lobby.update(m.app.Lobby(), func(lobby front.Lobby) {
		byID("lobby").Get("dataset").Set("state", lobby.State)
		setText(byID("lobby-problem"), lobby.Problem)
		fill(byID("rooms"), lobby.Rooms, func(_ int, room front.Listing) js.Value { return listing(room) })
	})
}

func listing(room front.Listing) js.Value {
	whose := "Open to all"
	if room.Maker != "" {
		whose = room.Maker + "’s room"
	}
	row := button("room", room.Code,
		element("span", "what", element("b", "", room.Game), " ", room.Mode),
		element("span", "seats", fmt.Sprintf("%d / %d", room.Players, room.Seats)),
		element("span", "whose", whose), element("span", "code", room.Code))
	row.Set("disabled", !room.Open)
	return row
}
