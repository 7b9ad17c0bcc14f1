//go:build js

package main

import (
	"reflect"
	"syscall/js"
)

// Text reaches the document only as text nodes. Nothing here, or anywhere in the page, sets HTML.

var (
	window   = js.Global()
	document = window.Get("document")
)

func byID(id string) js.Value { return document.Call("getElementById", id) }

// element makes one. Each child is an element or a string.
func element(tag, class string, children ...any) js.Value {
	e := document.Call("createElement", tag)
	if class != "" {
		e.Set("className", class)
	}
	e.Call("append", children...)
	return e
}

func button(class, value string, children ...any) js.Value {
	b := element("button", class, children...)
	b.Set("type", "button")
	b.Set("value", value)
	return b
}

func tinted(e js.Value, colour string) js.Value {
	e.Get("style").Call("setProperty", "--tint", colour)
	return e
}

func setText(e js.Value, text string) {
	if e.Get("textContent").String() != text {
		e.Set("textContent", text)
	}
}

func setClass(e js.Value, class string, has bool) { e.Get("classList").Call("toggle", class, has) }

func classIf(condition bool, class string) string {
	if condition {
		return " " + class
	}
	return ""
}

// fill gives an element one child for each item, in place of those that it had.
func fill[T any](parent js.Value, items []T, child func(i int, item T) js.Value) js.Value {
	children := make([]any, len(items))
	for i, item := range items {
		children[i] = child(i, item)
	}
	parent.Call("replaceChildren", children...)
	return parent
}

// press marks the button with a value as the chosen one of its group.
func press(group js.Value, value string) {
	buttons := group.Get("children")
	for i := range buttons.Length() {
		buttons.Index(i).Call("setAttribute", "aria-pressed", buttons.Index(i).Get("value").String() == value)
	}
}

// on adds a handler for as long as the page lives.
func on(target js.Value, event string, f func(event js.Value)) {
	target.Call("addEventListener", event, js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		f(arguments[0])
		return nil
	}))
}

// A shown is what a part of the document shows, so that it is rebuilt only for a change.
type shown[T any] struct{ value *T }

func (s *shown[T]) update(value T, show func(T)) {
	if s.value == nil || !reflect.DeepEqual(*s.value, value) {
		s.value = &value
		show(value)
	}
}
