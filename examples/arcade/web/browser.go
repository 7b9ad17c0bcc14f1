//go:build js

package main

import (
	"encoding/base64"
	"strings"
	"syscall/js"
	"unsafe"

	"github.com/tandem/tandem/examples/arcade/kit"
)

// script is what boot.js offers: the painter, and the calls that may throw.
var script = window.Get("arcadeScript")

// A painter sends a frame to paint.js in one call, since each call out of WebAssembly is slow.
type painter struct {
	canvas kit.Canvas
	bytes  js.Value
	size   int
}

// paint draws with zoom of the canvas's units to a CSS pixel.
func (p *painter) paint(target js.Value, zoom float64, draw func(*kit.Canvas)) {
	c := &p.canvas
	if c.Reset(zoom*target.Get("clientWidth").Float(), zoom*target.Get("clientHeight").Float()); c.Width < 1 || c.Height < 1 {
		return
	}
	draw(c)
	ops := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(c.Ops))), 4*len(c.Ops))
	if len(ops) >= p.size {
		p.size = 2*len(ops) + 4
		p.bytes = window.Get("Uint8Array").New(p.size)
	}
	js.CopyBytesToJS(p.bytes, ops)
	for i, text := range c.Texts {
		c.Texts[i] = strings.ReplaceAll(text, "\n", " ")
	}
	script.Call("paint", target, c.Width, c.Height, p.bytes, len(c.Ops), strings.Join(c.Texts, "\n"))
}

// storage is the browser's, and falls back on memory where that is refused or full.
type storage struct{ memory kit.Memory }

func newStorage() storage { return storage{kit.Memory{}} }

func (s storage) Load(key string) []byte {
	if value, saved := s.memory[key]; saved {
		return value
	}
	value, err := base64.StdEncoding.DecodeString(script.Call("load", key).String())
	if err != nil || len(value) == 0 {
		return nil
	}
	return value
}

func (s storage) Save(key string, value []byte) {
	s.memory.Save(key, value)
	script.Call("save", key, base64.StdEncoding.EncodeToString(value))
}
