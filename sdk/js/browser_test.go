package js

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/browsertest"
	"github.com/tandem/tandem/server"
	"github.com/tandem/tandem/webtransport"
)

const (
	likeSafari = `{
		const {get} = Object.getOwnPropertyDescriptor(WebTransportDatagramDuplexStream.prototype, "writable");
		delete WebTransportDatagramDuplexStream.prototype.writable;
		WebTransportDatagramDuplexStream.prototype.createWritable = get;
	}`
	neverReady = `Object.defineProperty(WebTransport.prototype, "ready", {value: new Promise(() => {})})`
	keepLane   = `window.WebTransport = class extends WebTransport {
		constructor(...offer) { super(...offer); window.lane = this.datagrams; }
	}`
	// The example's first orb is at (480, 470).
	goToOrb = `{
		const canvas = document.querySelector("canvas"), zoom = canvas.clientWidth / canvas.width;
		canvas.onpointermove({offsetX: 480 * zoom, offsetY: 470 * zoom});
	}`
)

func TestTheExampleIsPlayedInChromiumOverBothTransports(t *testing.T) {
	browser := browsertest.Start(t)
	run(t, ".", "conformance/build")
	srv := serve(t, server.Options{Pages: http.FileServer(http.Dir(".")), WebTransport: webtransport.New(webtransport.Options{})})
	open := func(name, transport string, scripts ...string) *browsertest.Page {
		t.Helper()
		page := browser.Open(t, "http://"+srv.Addr()+"/example/?name="+name+"&server="+srv.Addr(), scripts...)
		page.WaitFor("window.room")
		var got string
		if page.Eval("client.stats.transport", &got); got != transport {
			t.Fatalf("%s plays over %s, want %s", name, got, transport)
		}
		return page
	}
	// With no WebSocket to fall back on, a busy machine cannot decide the race.
	const noWebSocket = "delete window.WebSocket"
	ada, bo, cy := open("Ada", "webtransport", noWebSocket, keepLane), open("Bo", "websocket", neverReady), open("Cy", "webtransport", noWebSocket, likeSafari)

	ada.WaitFor(`lane.outgoingMaxAge === 250 &&
		["incoming", "outgoing"].every((way) => (lane[way + "MaxBufferedDatagrams"] ?? lane[way + "HighWaterMark"]) === 256)`)
	ada.Eval("client.reconnect()", nil)
	cy.Eval(goToOrb, nil)
	cy.Eval(`room.me.set("long", "🐶".repeat(16000))`, nil)
	for _, page := range []*browsertest.Page{ada, bo, cy} {
		page.WaitFor(`[...balls].length === 3 && room.players.some((player) => player.get(Points) > 0)`)
		page.WaitFor(`[...balls].some(([ball, {position}]) => ball.owner.name === "Cy" && Math.hypot(position.x - 480, position.y - 470) < 1)`)
		page.WaitFor(`room.players[2].get("long") === "🐶".repeat(16000)`)
		if complaints := page.Errors(); len(complaints) > 0 {
			t.Errorf("the console has %q", complaints)
		}
	}
	if folder := os.Getenv("TANDEM_TEST_SCREENSHOTS"); folder != "" {
		ada.Screenshot(filepath.Join(folder, "orbs.png"))
	}

	// A hidden tab gets no frames.
	ada.Eval("window.requestAnimationFrame = () => {}", nil)
	bo.WaitFor(`room.host.name !== "Ada" && !room.peers[0].away`)
}
