package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tandem/tandem/examples/arcade/games"
)

const simulatedPads = `
globalThis.pads = [null, null, null, null];
navigator.getGamepads = () => [...pads];
globalThis.plug = (index, id) => {
	pads[index] = { index, id, connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false })) };
};
globalThis.bumpers = (index, pressed) => { pads[index].buttons[4].pressed = pads[index].buttons[5].pressed = pressed; };
// A toast may be gone before a test on a busy machine looks.
globalThis.toasted = "";
addEventListener("DOMContentLoaded", () => new MutationObserver(() => toasted += toasts.textContent).observe(toasts, { childList: true }));
globalThis.nextFrames = async (count) => { while (count--) await new Promise(requestAnimationFrame); };`

func (p *tab) toasts(text string) {
	p.t.Helper()
	p.WaitFor(fmt.Sprintf("toasted.includes(%q)", text))
}

func (p *tab) tilt(slot int) func(way float64) (release func()) {
	return func(way float64) func() {
		p.Eval(fmt.Sprintf("pads[%d].axes[0] = %v", slot, way), nil)
		return func() { p.Eval(fmt.Sprintf("pads[%d].axes[0] = 0", slot), nil) }
	}
}

func TestFourPadsDropInUnplugAndComeBack(t *testing.T) {
	h := newHall(t, options{})
	game, names := games.All[0], []string{"Ada", "Ada 2", "Ada 3", "Ada 4"}
	ada := h.open("Ada", h.url(""), simulatedPads)
	bo := h.open("Bo", h.url("room="+ada.start(game, "play").Code))

	for slot, name := range names {
		ada.Eval(fmt.Sprintf("(async () => { plug(%[1]d, 'pad %[1]d'); await nextFrames(2); bumpers(%[1]d, true); await nextFrames(2); bumpers(%[1]d, false); })()", slot), nil)
		bo.until(name+" has dropped in", func(s state) bool { return s.has(name) })
	}
	ada.toasts("Ada 4 dropped in")
	ada.shoot("pads")
	for slot, name := range names {
		steers(name, ada.tilt(slot), ada, bo)
	}
	before := bo.until("each has a colour of its own", func(s state) bool {
		colours := map[string]bool{}
		for _, person := range s.People {
			colours[person.Colour] = true
		}
		return len(colours) == len(s.People)
	})

	// All four come back, each in another's slot.
	ada.Eval("pads.fill(null)", nil)
	ada.toasts("Ada 3 is unplugged")
	ada.shoot("pads-unplugged")
	ada.Eval("[3, 2, 1, 0].forEach((was, slot) => plug(slot, 'pad ' + was))", nil)
	ada.toasts("Ada 3 has picked up a pad")
	for was, name := range names {
		steers(name, ada.tilt(3-was), ada, bo)
	}
	after := bo.until("he looks", anyState)
	for _, name := range names {
		was, _ := before.person(name)
		if is, _ := after.person(name); is.Colour != was.Colour {
			t.Errorf("%s was %+v and is %+v", name, was, is)
		}
	}
	for _, line := range after.Toasts {
		if strings.HasPrefix(line.Name, "Ada") && line.Text == "left" {
			t.Errorf("Bo saw %s leave", line.Name)
		}
	}

	ada.Eval("bumpers(0, true)", nil)
	bo.until("Ada 4 has dropped out", func(s state) bool { return !s.has("Ada 4") && s.has("Ada 3") })
}
