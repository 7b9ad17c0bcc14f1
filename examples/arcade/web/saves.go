//go:build js

package main

import (
	"syscall/js"

	"github.com/tandem/tandem/examples/arcade/front"
)

// longestFile is over any save of the arcade's, and keeps a wrong pick from filling the memory.
const longestFile = 4 << 20

// savesPanel is the menu's list of saved games.
type savesPanel struct {
	*page
	games shown[[]front.SavedGame]
}

func newSavesPanel(p *page) *savesPanel {
	picker := byID("save-file")
	on(byID("open-save"), "click", func(js.Value) { picker.Call("click") })
	opened := js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		bytes := window.Get("Uint8Array").New(arguments[0])
		file := make([]byte, bytes.Length())
		js.CopyBytesToGo(file, bytes)
		picker.Set("value", "") // so that the same file can be picked again
		p.app.Import(file)
		return nil
	})
	on(picker, "change", func(js.Value) {
		if file := picker.Get("files").Index(0); file.Truthy() {
			file.Call("slice", 0, longestFile).Call("arrayBuffer").Call("then", opened)
		}
	})
	s := &savesPanel{page: p}
	p.act(byID("saved-games"), "click", s.click)
	return s
}

func (s *savesPanel) click(e js.Value) {
	clicked := e.Get("target").Call("closest", "button")
	if !clicked.Truthy() {
		return
	}
	save := (*s.games.value)[clicked.Get("parentElement").Get("place").Int()]
	if clicked.Get("value").String() == "continue" {
		s.app.Continue(save, byID("private").Get("checked").Bool())
	} else {
		s.app.Export(save, download)
	}
}

func download(name string, file []byte) {
	bytes := window.Get("Uint8Array").New(len(file))
	js.CopyBytesToJS(bytes, file)
	script.Call("download", name, bytes)
}

func (s *savesPanel) refresh() {
	s.games.update(s.app.SavedGames(), func(games []front.SavedGame) {
		fill(byID("saved-games"), games, func(i int, save front.SavedGame) js.Value {
			when := "offline"
			if !save.Offline {
				when = save.When.Format("2 Jan, 15:04")
			}
			row := element("div", "saved",
				element("span", "", element("b", "", save.Game.Title), " ", save.Mode, element("small", "", when)),
				button("primary", "continue", "Continue"), button("", "export", "Download"))
			row.Set("place", i)
			return row
		})
	})
}
