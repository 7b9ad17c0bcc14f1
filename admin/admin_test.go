package admin

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/internal/backup"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/server"
)

func twoNodes(t *testing.T) (a, b rig) {
	shared := &store.Memory{ManyNodes: true}
	a, b = start(t, server.Options{Store: shared, Data: t.TempDir()}), start(t, server.Options{Store: shared})
	until(t, func() bool {
		return strings.Count(a.ask("GET /api/nodes")+b.ask("GET /api/nodes"), `"state":"up"`) == 4
	})
	return a, b
}

func TestAnOperatorWatchesAndClosesARoomOnAnotherNode(t *testing.T) {
	a, b := twoNodes(t)
	ada, room := a.join(tandem.Options{Name: "Ada"}, "Dogs", tandem.RoomOptions{Hidden: true, Record: true})
	bo, _ := a.join(tandem.Options{Name: "Bo", App: "race", Transport: tandem.WebSocketOnly}, "Dogs", tandem.RoomOptions{})
	b.ask("GET /api/rooms?app=demo", `"total":1`, `"room":"Dogs"`, `"hidden":true`, a.service.ID())
	b.ask("GET /api/players?find=ADA", `"total":1`, ada.Account(), `"transport":"udp"`, `"address":"127.0.0.1"`)
	b.ask("GET /api/players?app=race", `"transport":"websocket"`)
	b.ask("GET /api/players?limit=1", `"total":2`, `"host":true}]`)

	from := field(b.ask("GET /api/events?app=demo&room=dogs"), "next")
	check(t, motto.Set(room, "woof").Wait(patience(t)))
	b.ask("GET /api/events?app=demo&room=dogs&from="+from, `"event":"set","peer":1,"name":"motto","value":"woof"`, `"missed":false`)
	b.ask("GET /api/room?app=demo&room="+room.Code(), `"props":{"motto":"woof"}`)
	b.ask("GET /api/room?app=isles&room=dogs", "room_not_found")

	var why error
	tandem.On(room, func(e tandem.Closed) { why = e.Err })
	b.ask("POST /api/close?app=demo&room=dogs&reason=bedtime", "closed")
	if until(t, func() bool { return why != nil }, ada); !errors.Is(why, tandem.ErrRoomClosed) || !strings.HasSuffix(why.Error(), "bedtime") {
		t.Errorf("Ada is told %v", why)
	}
	b.ask("GET /api/rooms?app=demo", `"rows":[]`)

	ada.Close()
	bo.Close()
	// This waits for the recorder, which was behind the tap and must have been told of the end.
	a.Close()
	if files, _ := filepath.Glob(filepath.Join(a.service.Recordings, "*")); len(files) != 1 {
		t.Errorf("the recordings are %q", files)
	}
}

func TestALargeValueIsShownByItsSize(t *testing.T) {
	node := start(t, server.Options{})
	_, room := node.join(tandem.Options{}, "Dogs", tandem.RoomOptions{})
	from := field(node.ask("GET /api/events?app=demo&room=dogs"), "next")
	check(t, motto.Set(room, strings.Repeat("w", 3000)).Wait(patience(t)))
	node.ask("GET /api/events?app=demo&room=dogs&from="+from, `"name":"motto","bytes":3003`)
}

func TestKicksAndBansReachEveryNode(t *testing.T) {
	a, b := twoNodes(t)
	eve := tandem.Options{Identity: tandem.NewIdentity()}
	ada, room := a.join(tandem.Options{}, "Dogs", tandem.RoomOptions{})
	for _, c := range []struct {
		request string
		want    error
	}{{"POST /api/kick", tandem.ErrKicked}, {"POST /api/ban", tandem.ErrBanned}} {
		client, _ := a.join(eve, "Dogs", tandem.RoomOptions{})
		until(t, func() bool { return len(room.Players()) == 2 }, ada)
		b.ask(c.request + "?reason=cheating&account=" + client.Account())
		until(t, func() bool { return client.Err() != nil && len(room.Players()) == 1 }, client, ada)
		if !errors.Is(client.Err(), c.want) || !strings.HasSuffix(client.Err().Error(), "cheating") {
			t.Fatalf("%s: %v", c.request, client.Err())
		}
	}
	again := tandem.Connect(b.Addr(), eve)
	defer again.Close()
	if until(t, func() bool { return again.Err() != nil }, again); !errors.Is(again.Err(), tandem.ErrBanned) {
		t.Errorf("she comes back: %v", again.Err())
	}
	account := regexp.MustCompile(`anon:[\w-]+`).FindString(a.ask("GET /api/bans"))
	a.ask("POST /api/unban?account="+account, "unbanned")
	b.join(eve, "Dogs", tandem.RoomOptions{})
}

func TestADrainedNodeGivesItsRoomsUpAndGoesOnAnswering(t *testing.T) {
	a, b := twoNodes(t)
	ada, room := a.join(tandem.Options{}, "Dogs", tandem.RoomOptions{})
	check(t, motto.Set(room, "woof").Wait(patience(t)))
	b.ask("POST /api/drain", "node is missing")
	b.ask("POST /api/drain?node="+a.Addr(), "draining")
	until(t, func() bool { return strings.Contains(b.ask("GET /api/players"), b.service.ID()) }, ada)
	a.ask("GET /api/room?app=demo&room=dogs", "woof", b.service.ID())
	a.ask("GET /api/nodes", `"state":"draining"`)
	if status, _ := a.send("GET /healthz"); status != http.StatusServiceUnavailable {
		t.Errorf("its health is %d", status)
	}
}

func TestScoresAreShownBackedUpAndRemoved(t *testing.T) {
	node := start(t, server.Options{})
	var accounts []string
	for i, name := range []string{"Ada", "Bo"} {
		client, _ := node.join(tandem.Options{Name: name}, "Dogs", tandem.RoomOptions{})
		_, err := tandem.Leaderboard[int]("laps", tandem.LowerWins).Submit(client, 10+i, nil).Wait(patience(t))
		check(t, err)
		accounts = append(accounts, client.Account())
	}
	node.ask("GET /api/boards", `"board":"laps","lower_wins":true,"scores":2`)
	file, restored := strings.NewReader(node.ask("GET /api/backup")), new(store.Memory)
	check(t, backup.Restore(t.Context(), file, restored, false))
	node.ask("POST /api/delete-score?app=demo&board=laps&account="+accounts[0], "deleted")
	node.ask("GET /api/scores?app=demo&board=laps", `"name":"Bo","rank":1`, `"total":1`)
	node.ask("POST /api/clear-board?app=demo&board=laps", `"deleted":1`)
	start(t, server.Options{Store: restored}).ask("GET /api/scores?app=demo&board=laps", `"name":"Ada","rank":1`, `"total":2`)
}

func TestARecordingComesWholeFromAnotherNodeAndNoOtherFileDoes(t *testing.T) {
	a, b := twoNodes(t)
	content := bytes.Repeat([]byte("match"), pieceBytes/2)
	check(t, os.MkdirAll(a.service.Recordings, 0o700))
	for _, name := range []string{"final.tandem", "../outside.tandem"} {
		check(t, os.WriteFile(filepath.Join(a.service.Recordings, name), content, 0o600))
	}
	b.ask("GET /api/recordings", "final.tandem", `"total":1`)
	download := "GET /api/recording?node=" + a.service.ID() + "&name="
	if got := b.ask(download + "final.tandem"); got != string(content) {
		t.Errorf("%d of %d bytes came", len(got), len(content))
	}
	for _, name := range []string{"../server.key", "../outside.tandem", ""} {
		b.ask(download+name, "not_found")
	}
}

func TestMetricsCountTrafficAlsoOfClientsThatHaveLeft(t *testing.T) {
	node := start(t, server.Options{Store: new(store.Memory)})
	received := func(wanted ...string) float64 {
		line := regexp.MustCompile(`(?m)^tandem_received_bytes_total (.*)`).FindStringSubmatch(node.ask("GET /metrics", wanted...))
		n, _ := strconv.ParseFloat(line[1], 64)
		return n
	}
	ada, room := node.join(tandem.Options{}, "Dogs", tandem.RoomOptions{})
	before := received("tandem_sessions 1", "tandem_rooms 1", "tandem_healthy 1", "tandem_store_seconds_count", "go_goroutines")
	check(t, motto.Set(room, strings.Repeat("w", 10_000)).Wait(patience(t)))
	ada.Close()
	until(t, func() bool { return node.Stats().Sessions == 0 })
	if grown := received() - before; grown < 10_000 || grown > 40_000 {
		t.Errorf("it grew by %v", grown)
	}
	node.ask("GET /debug/pprof/goroutine?debug=1", "runner")
	node.ask("GET /debug/pprof/heap?debug=1&gc=1", "heap profile")
}

func TestABadRequestNamesItsCause(t *testing.T) {
	node := start(t, server.Options{})
	for request, want := range map[string]string{
		"POST /api/ban?account=eve&ap=race":           "no parameter",
		"POST /api/ban":                               "either an account or an address",
		"POST /api/ban?account=eve&address=192.0.2.1": "either an account or an address",
		"POST /api/ban?address=somewhere":             "no address or range",
		"POST /api/ban?account=eve&for=-1h":           "no length of time",
		"POST /api/kick?account=eve":                  "not connected",
		"POST /api/kick?account=eve&reason=a%0Ab":     "one line",
		"POST /api/drain?node=other":                  "no node",
		"GET /api/room?room=dogs":                     "app is missing",
		"GET /api/scores?app=demo&board=laps":         "no scores",
	} {
		node.ask(request, want)
	}
	node.ask("GET /api/bans", `"total":0`)
}
