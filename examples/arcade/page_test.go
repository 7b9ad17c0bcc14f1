package main

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/examples/arcade/games"
	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/internal/lag"
	"github.com/tandem/tandem/internal/netsim"
)

func TestANewcomerNamesHerselfAndJoinsTheBotsFromTheList(t *testing.T) {
	h := newHall(t, options{})
	ada := h.open("", h.url(""))
	ada.name = "Ada"
	ada.Eval(`document.getElementById("name").select(), document.getElementById("name").focus()`, nil)
	ada.write("Ada")
	ada.Do(chromedp.Reload())
	ada.WaitFor(`document.getElementById("name")?.value == "Ada"`)

	game := games.All[0]
	ada.shows(".room", fmt.Sprintf("%d / %d", game.Bots, game.Seats))
	ada.shoot("menu")
	ada.click(".room")

	ada.until("she is among bots", func(s state) bool { return s.Title == game.Title && s.has("Ada") && len(s.People) == 1+game.Bots })
	ada.shows("#help", game.Help[0][1])
	ada.walks()
	ada.tap("Tab")
	ada.shows("#scores tr.mine", "Ada")
	ada.tap("KeyN")
	ada.shows("#down", "kB/s")
	ada.shoot("panels")
}

func TestTheHelpHidesNothingAndBackReturnsToTheMenu(t *testing.T) {
	h := newHall(t, options{noBots: true})
	ada := h.open("Ada", h.url(""))
	code := ada.start(games.All[0], "create").Code
	ada.WaitFor(`help.checkVisibility() && help.getBoundingClientRect().top >= game.getBoundingClientRect().bottom`)

	ada.Eval("history.back()", nil)
	ada.WaitFor(`document.body.dataset.screen == "menu" && !location.search.includes("room")`)
	ada.Eval("history.forward()", nil)
	ada.until("she is in her room again", func(s state) bool { return s.Code == code })
}

func TestChatAndNamesThatHoldHTMLStayText(t *testing.T) {
	const name, line = `<img src=x><b>`, `<img src=x onerror="window.broken=1"><script>window.broken=1</script> &amp; wasd`
	h := newHall(t, options{noBots: true})
	ada := h.open(name, h.url(""))
	code := ada.start(games.All[0], "create").Code
	bo := h.open("Bo", h.url(""))
	bo.shows(".room", name+"’s room")
	bo.click("#code")
	bo.write(" " + strings.ToLower(code))
	bo.click("#join button")
	bo.until("he is in", anyState)

	ada.say(line)

	for _, p := range []*tab{ada, bo} {
		p.tap("Tab")
		p.tap("Enter")
		p.shows("#lines p", name+" "+line)
		p.shows("#scores .name", name)
		var elements int
		if p.Eval(`document.querySelectorAll("#stage img, #stage script, #rooms img").length + (window.broken ?? 0)`, &elements); elements > 0 {
			t.Errorf("text became %d elements on the page of %s", elements, p.name)
		}
	}
	bo.shoot("chat")
}

func TestEachTroubleIsExplainedAndHasAWayOn(t *testing.T) {
	h := newHall(t, options{noBots: true})
	game := games.All[0]
	notice := func(p *tab, kind, heading string) {
		t.Helper()
		p.shows(fmt.Sprintf("#notice[data-kind=%s] h2", kind), heading)
		p.shoot("notice-" + kind)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*patience)
	defer cancel()
	host := tandem.Connect(h.server.Addr(), kit.ClientOptions("Cy", false))
	defer host.Close()
	oneSeat := game.RoomOptions("")
	oneSeat.MaxPlayers = 1
	room, err := host.Create("", oneSeat).Wait(ctx)
	must(t, err)

	// She comes through a proxy that can be taken away.
	proxy, err := lag.Listen("127.0.0.1:0", h.server.Addr(), netsim.Link{}, 1)
	must(t, err)
	defer func() { proxy.Close() }()
	way := proxy.Addr().String()
	ada := h.open("Ada", h.url("via=websocket&server="+way+"&room=NOSUCH"))
	ada.mayComplain = true
	notice(ada, "missing", "There is no such room")
	ada.click("#notice button")

	ada.click("#code")
	ada.write(h.url("room=" + room.Code()))
	ada.click("#join button")
	notice(ada, "full", "That room is full")
	must(t, room.SetMaxPlayers(2).Wait(ctx))
	ada.click("#notice .primary")
	ada.until("she is in", anyState)

	// Cy polls only now and then, so he may have to ask for the role back.
	for kicked := false; !kicked && ctx.Err() == nil; {
		must(t, kit.Chat.Send(room, tandem.All, "bye").Wait(ctx))
		if kicked = room.IsHost() && room.Kick(room.Peers()[1], "no running in the hall").Wait(ctx) == nil; !kicked {
			ada.hide()()
		}
	}
	notice(ada, "kicked", "The host removed you")
	ada.shows("#notice p", "running in the hall")
	host.Close()
	ada.click("#notice .primary")
	code := ada.until("she is in another room", anyState).Code

	must(t, proxy.Close())
	notice(ada, "reconnecting", "Reconnecting")
	proxy, err = lag.Listen(way, h.server.Addr(), netsim.Link{}, 1)
	must(t, err)
	ada.WaitFor(`notice.dataset.kind == ""`)
	ada.say("back")
	ada.until("she is heard in the same room", func(s state) bool { return s.Code == code && len(s.Chat) == 1 })

	h.server.Close()
	notice(ada, "gone", "The server has gone")
	ada.click(`#notice [value="Play offline"]`)
	ada.until("she plays offline", func(s state) bool { return s.Code == "" && s.has(botName) })
}
