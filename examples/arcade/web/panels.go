//go:build js

package main

import (
	"fmt"
	"strings"
	"syscall/js"

	"github.com/tandem/tandem/examples/arcade/front"
)

// namesInBar is how many players the bar has room to name.
const namesInBar = 5

func person(p front.Person) js.Value {
	e := element("span", "person"+classIf(p.Mine, "mine")+classIf(p.Away, "away"), element("i", "face"), element("span", "name", p.Name))
	e.Set("title", p.Name)
	return tinted(e, p.Colour)
}

func showPeople(people []front.Person) {
	setClass(byID("people"), "crowded", len(people) > namesInBar)
	fill(byID("people"), people, func(_ int, p front.Person) js.Value { return person(p) })
}

func showScores(scores front.Scores) {
	round := ""
	if scores.Round > 0 {
		round = fmt.Sprint("Round ", scores.Round)
	}
	setText(byID("round"), round)
	fill(byID("columns"), append([]string{"", ""}, scores.Columns...), func(_ int, name string) js.Value { return element("th", "", name) })
	fill(byID("rows"), scores.Rows, func(i int, row front.Row) js.Value {
		who := element("td", "who", person(row.Person))
		for _, badge := range strings.Fields(classIf(row.Bot, "bot") + classIf(row.Host, "host") + classIf(row.Away, "away")) {
			who.Call("append", element("span", "badge", badge))
		}
		line := element("tr", classIf(row.Mine, "mine"), element("td", "rank", fmt.Sprint(i+1)), who)
		for _, cell := range row.Cells {
			line.Call("append", element("td", "", cell))
		}
		return line
	})
}

func showHelp(all []front.Help) {
	fill(byID("controls"), all, func(_ int, help front.Help) js.Value {
		row := element("p", "", fill(element("span", "faces"), help.Colours, func(_ int, colour string) js.Value {
			return tinted(element("i", "face"), colour)
		}))
		for _, control := range help.Controls {
			keys := fill(element("span", "control"), strings.Fields(control[0]), func(_ int, key string) js.Value { return element("kbd", "", key) })
			keys.Call("append", " ", control[1])
			row.Call("append", keys)
		}
		return row
	})
}

func showNetwork(n front.Network) {
	for id, text := range map[string]string{
		"transport": n.Transport, "ping": n.Ping, "bar-ping": n.Ping, "jitter": n.Jitter, "loss": n.Loss, "down": n.Down, "up": n.Up,
	} {
		setText(byID(id), text)
	}
	byID("network-button").Get("dataset").Set("quality", n.Quality)
	press(byID("links"), n.Link)
}

func showLines(list js.Value, lines []front.Line) {
	fill(list, lines, func(_ int, line front.Line) js.Value {
		return element("p", classIf(line.Old, "old"), tinted(element("b", "", line.Name), line.Colour), " ", element("span", "text", line.Text))
	})
}
