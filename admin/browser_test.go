package admin

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/browsertest"
	"github.com/tandem/tandem/server"
)

func TestHostileNamesStayTextInTheDashboard(t *testing.T) {
	browser := browsertest.Start(t)
	hostile := func(what string) string { return `"><img src=x onerror=alert(1)><b>` + what }
	node := start(t, server.Options{})
	client, room := node.join(tandem.Options{Name: hostile("name"), App: hostile("app")}, hostile("room"), tandem.RoomOptions{})
	_, err := tandem.Leaderboard[int](hostile("board"), tandem.HigherWins).Submit(client, 1, nil).Wait(patience(t))
	check(t, err)
	node.ask("POST /api/ban?account=eve&reason="+url.QueryEscape(hostile("reason")), "banned")

	page := browser.Open(t, "http://"+node.Addr()+"/games/rt/admin/")
	click := func(selector string) { page.Eval(fmt.Sprintf("document.querySelector(%q).click()", selector), nil) }
	shows := func(selector string, texts ...string) {
		t.Helper()
		for _, text := range texts {
			page.WaitFor(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, text))
		}
		var markup int
		if page.Eval(`document.querySelectorAll("b, img:not(h1 img)").length`, &markup); markup > 0 {
			t.Errorf("%q became markup", texts)
		}
	}
	page.WaitFor(`!document.getElementById("login").hidden`)
	page.Eval(fmt.Sprintf(`document.getElementById("token").value = %q`, token), nil)
	click("#login button")
	shows("main", node.Addr())

	click(`[href="#rooms"]`)
	shows("main", hostile("room"), hostile("app"))
	click("td a")
	shows("#events", "Watching")
	check(t, tandem.RoomProperty[string](hostile("key")).Set(room, hostile("value")).Wait(patience(t)))
	shows("#events", hostile("key"), hostile("value")[1:])
	shows("#state", hostile("key"), hostile("value")[1:])
	if folder := os.Getenv("TANDEM_TEST_SHOTS"); folder != "" {
		page.Screenshot(filepath.Join(folder, "dashboard.png"))
	}

	click(`[href="#boards"]`)
	shows("main", hostile("board"))
	click("td a")
	shows("main", hostile("name"))
	click(`[href="#bans"]`)
	shows("main", hostile("reason"))

	click(`[href="#players"]`)
	shows("main", hostile("name"), hostile("room"))
	click("td button")
	shows("dialog", hostile("name"))
	click("dialog .primary")
	until(t, func() bool { return client.Err() != nil }, client)
	if errors := page.Errors(); len(errors) > 0 {
		t.Errorf("the console has %q", errors)
	}
}
