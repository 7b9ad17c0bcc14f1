//go:build js

package main

import (
	"syscall/js"

	"github.com/tandem/tandem/couch"
	"github.com/tandem/tandem/examples/arcade/front"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/motion"
)

// devices are the keyboard, the pads and the pointer.
type devices struct {
	keys    front.Keys
	pointer kit.Pointer
	// clicked outlasts a click that ends before the next frame.
	down, clicked bool
}

func newDevices(app *front.App) *devices {
	d := &devices{}
	on(window, "keydown", func(e js.Value) {
		if code := e.Get("code").String(); app.Playing() && front.IsGameKey(code) && isPlain(e) {
			e.Call("preventDefault")
			d.keys.Press(code)
		}
	})
	on(window, "keyup", func(e js.Value) { d.keys.Release(e.Get("code").String()) })
	on(window, "blur", func(js.Value) { d.keys, d.down = front.Keys{}, false })

	canvas := byID("game")
	move := func(e js.Value) {
		d.pointer.At = motion.Vec2{X: e.Get("offsetX").Float(), Y: e.Get("offsetY").Float()}.Scale(zoomOf(canvas))
	}
	on(canvas, "pointermove", move)
	on(canvas, "pointerdown", func(e js.Value) {
		move(e)
		d.down, d.clicked = true, true
		canvas.Call("setPointerCapture", e.Get("pointerId"))
	})
	on(canvas, "lostpointercapture", func(js.Value) { d.down = false })
	on(canvas, "pointerup", func(js.Value) { d.down = false })
	return d
}

// isPlain is false for a key that is typed into a field, or is part of a shortcut.
func isPlain(e js.Value) bool {
	return e.Get("target").Get("tagName").String() != "INPUT" && !e.Get("ctrlKey").Truthy() && !e.Get("metaKey").Truthy() && !e.Get("altKey").Truthy()
}

func (d *devices) read() (couch.Devices, kit.Pointer) {
	d.pointer.Button, d.clicked = d.pointer.Hold(d.down || d.clicked), false
	all := couch.Devices{Keys: d.keys.Take()}
	pads := script.Call("pads")
	for i := range pads.Length() {
		all.Pads = append(all.Pads, padOf(pads.Index(i)))
	}
	return all, d.pointer
}

func padOf(pad js.Value) couch.Pad {
	stick := func(x, y string) motion.Vec2 { return motion.Vec2{X: pad.Get(x).Float(), Y: -pad.Get(y).Float()} }
	return couch.Pad{
		Slot: pad.Get("slot").Int(), Name: pad.Get("name").String(), Buttons: couch.Buttons(pad.Get("buttons").Int()),
		Move: stick("moveX", "moveY"), Aim: stick("aimX", "aimY"),
	}
}
