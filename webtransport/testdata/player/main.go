//go:build js

// Player is a game for the browser tests. It runs in animation frames, takes its
// settings from the page's query, and shows what it has seen in the global "seen".
package main

import (
	"bytes"
	"net/url"
	"strconv"
	"syscall/js"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

var (
	position = tandem.Stream[int]("dog")
	parcel   = tandem.Message[[]byte]("parcel")
	flyer    = tandem.Message[[]byte]("flyer", tandem.Unreliable)
)

type object = map[string]any

var seen = js.ValueOf(object{"positions": object{}, "parcels": object{}, "flyers": object{}, "moves": 0, "flyerCount": 0, "resets": 0})

func main() {
	query, _ := url.ParseQuery(js.Global().Get("location").Get("search").String()[1:])
	transport, _ := strconv.Atoi(query.Get("transport"))
	options := tandem.Options{Name: query.Get("name"), Transport: tandem.Transport(transport)}
	if query.Get("address") == "" {
		srv, err := server.Start(server.Options{})
		if err != nil {
			panic(err)
		}
		options.Network = srv.Network()
	}
	client := tandem.Connect(query.Get("address"), options)
	g := &game{client: client}
	client.JoinOrCreate(query.Get("room"), tandem.RoomOptions{}).Then(g.enter)

	export("send", func(size int) { parcel.Send(g.room, tandem.All, pattern(size)) })
	export("cast", func(size int) { flyer.Send(g.room, tandem.Others, pattern(size)) })
	export("move", func(x int) { _ = position.Set(g.dog, x) })
	export("quit", func(int) { client.Close() })
	js.Global().Set("seen", seen)

	var frame js.Func
	frame = js.FuncOf(func(js.Value, []js.Value) any {
		g.frame()
		return js.Global().Call("requestAnimationFrame", frame)
	})
	js.Global().Call("requestAnimationFrame", frame)
	select {}
}

type game struct {
	client *tandem.Client
	room   *tandem.Room
	dog    tandem.Object
}

func (g *game) frame() {
	g.client.Poll()
	if err := g.client.Err(); err != nil {
		seen.Set("error", err.Error())
	}
	if g.room != nil {
		seen.Set("host", g.room.IsHost())
		seen.Set("time", g.room.Time().Seconds())
		seen.Set("transport", g.client.Stats().Transport)
	}
	g.client.Flush()
}

func (g *game) enter(room *tandem.Room, err error) {
	if err != nil {
		return
	}
	g.room = room
	room.Spawn("dog", tandem.SpawnOptions{}).Then(func(dog tandem.Object, err error) {
		g.dog = dog
		seen.Set("ready", err == nil)
	})
	position.Handle(room, func(dog tandem.Object, x int) {
		seen.Get("positions").Set(dog.Owner().Name(), x)
		count("moves")
	})
	parcel.Handle(room, func(from tandem.Peer, got []byte) { note("parcels", from, got) })
	flyer.Handle(room, func(from tandem.Peer, got []byte) {
		note("flyers", from, got)
		count("flyerCount")
	})
	tandem.On(room, func(tandem.Reset) { count("resets") })
}

func count(what string) { seen.Set(what, seen.Get(what).Int()+1) }

// note keeps the size of a message that came whole.
func note(what string, from tandem.Peer, got []byte) {
	if !bytes.Equal(got, pattern(len(got))) {
		panic("a message was changed on its way")
	}
	seen.Get(what).Set(from.Name(), len(got))
}

func pattern(size int) []byte { return bytes.Repeat([]byte("parcels"), size/7+1)[:size] }

func export(name string, f func(int)) {
	js.Global().Set(name, js.FuncOf(func(_ js.Value, args []js.Value) any {
		f(args[0].Int())
		return nil
	}))
}
