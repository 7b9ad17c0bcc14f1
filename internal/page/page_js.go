package page

import (
	"context"
	"errors"
	"syscall/js"
)

var (
	document   = js.Global().Get("document")
	uint8Array = js.Global().Get("Uint8Array")
)

// Hidden reports whether the tab is out of sight, where timers may take a minute.
func Hidden() bool { return document.Truthy() && document.Get("hidden").Truthy() }

// Array returns a Uint8Array with a copy of b.
func Array(b []byte) js.Value {
	array := uint8Array.New(len(b))
	js.CopyBytesToJS(array, b)
	return array
}

// Bytes returns a copy of an ArrayBuffer or a Uint8Array.
func Bytes(v js.Value) []byte {
	if !v.InstanceOf(uint8Array) {
		v = uint8Array.New(v)
	}
	b := make([]byte, v.Length())
	js.CopyBytesToGo(b, v)
	return b
}

// Try returns what f throws as an error.
func Try(f func()) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case js.Error:
			err = asError(thrown.Value)
		default:
			panic(thrown)
		}
	}()
	f()
	return nil
}

func asError(thrown js.Value) error { return errors.New(js.Global().Call("String", thrown).String()) }

// Await waits for a promise. It must not be called from a JavaScript callback.
func Await(ctx context.Context, promise js.Value) (value js.Value, err error) {
	type outcome struct {
		value js.Value
		err   error
	}
	settled := make(chan outcome, 1)
	var kept, broken js.Func
	settle := func(o outcome) any {
		settled <- o
		kept.Release()
		broken.Release()
		return nil
	}
	kept = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(outcome{value: args[0]}) })
	broken = js.FuncOf(func(_ js.Value, args []js.Value) any { return settle(outcome{err: asError(args[0])}) })
	promise.Call("then", kept, broken)
	select {
	case o := <-settled:
		return o.value, o.err
	case <-ctx.Done():
		return js.Undefined(), ctx.Err()
	}
}

// Forget keeps a promise's rejection out of the console.
func Forget(promise js.Value) { promise.Call("catch", doNothing) }

var doNothing = js.Global().Get("Function").Get("prototype")
