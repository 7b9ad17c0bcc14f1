package api

import (
	"fmt"
	"net"
	"strings"
	"testing"
	"time"
)

// flatly calls a function as an engine with only numbers and strings would.
func flatly(t *testing.T, function, arguments string, values ...any) string {
	t.Helper()
	result, err := FlatCall(function, fmt.Sprintf(arguments, values...))
	if err != nil {
		t.Fatal(function, ": ", err)
	}
	return result
}

func openFlatly(t *testing.T, function, closer, arguments string, values ...any) (handle float64) {
	t.Helper()
	if _, err := fmt.Sscan(flatly(t, function, arguments, values...), &handle); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { flatly(t, closer, "[%v]", handle) })
	return handle
}

// pollUntil polls the clients until done.
func pollUntil(t *testing.T, what string, done func() bool, clients ...float64) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatal("it is still waiting for ", what)
		}
		for _, client := range clients {
			for event := 1.0; event != 0; {
				event, _ = FlatPoll(client)
			}
		}
	}
}

func TestPlayersFindALANGameJoinItAndGoDirect(t *testing.T) {
	free, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	port := free.LocalAddr().(*net.UDPAddr).Port
	free.Close()
	openFlatly(t, "server_start", "server_close", `[{"listen":"127.0.0.1:0","lan_name":"Den","lan_app":"race","lan_version":"2","lan_port":%d}]`, port)
	finder := openFlatly(t, "finder_start", "finder_close", `[{"app":"race","version":"2","port":%d,"hosts":["127.0.0.1"]}]`, port)
	lists := func(players float64) func() bool {
		return func() bool {
			count, _ := FlatFinderPoll(finder)
			listed, _ := FlatFoundNumber(finder, 0, "players")
			return count == 1 && listed == players
		}
	}
	pollUntil(t, "the server", lists(0))
	address, _ := FlatFoundText(finder, 0, "address")
	if found := flatly(t, "finder_get", "[%v,0]", finder); !strings.HasPrefix(found, `{"name":"Den","address":"`+address+`","app":"race","version":"2","other_version":false,`) {
		t.Errorf("it found %s", found)
	}
	flatly(t, "finder_state", "[%v]", finder)
	for _, index := range []float64{1, -1, 0.5} {
		_, err := FlatFoundText(finder, index, "name")
		if status, _, _ := Explain(err); status != StatusNone {
			t.Errorf("row %v gave %v", index, err)
		}
	}

	var clients []float64
	for i, agrees := range []bool{true, true, false} {
		clients = append(clients, openFlatly(t, "connect", "close", `[%q,{"app":"race","version":"2","direct_paths":%v}]`, address, agrees))
		flatly(t, "join_or_create", `[%v,"park",{"direct_paths":true}]`, clients[i])
		pollUntil(t, "a join", func() bool { _, err := using(clients[i], GetRoom); return err == nil }, clients...)
	}
	pollUntil(t, "three players", lists(3), clients...)
	pollUntil(t, "a path to the second peer alone", func() bool {
		second, _ := FlatIsDirect(clients[0], 3)
		third, err := FlatIsDirect(clients[0], 5)
		c, _ := using(clients[0], GetConnection)
		return second == 1 && third == 0 && err == nil && c.DirectPeers == 1 && c.DirectBytesSent > 0 && c.DirectBytesReceived > 0
	}, clients...)
}

func TestWrongLANOptionsNameTheirCause(t *testing.T) {
	for want, call := range map[string][2]string{
		"not an IP address": {"finder_start", `[{"hosts":["den.local"]}]`},
		"port 65536":        {"finder_start", `[{"port":65536,"hosts":["127.0.0.1"]}]`},
		"port -1":           {"server_start", `[{"listen":"127.0.0.1:0","lan_name":"Den","lan_port":-1}]`},
		"needs a name":      {"server_start", `[{"listen":"127.0.0.1:0","lan_app":"race"}]`},
	} {
		_, err := FlatCall(call[0], call[1])
		if status, detail, _ := Explain(err); status != StatusBadRequest || !strings.Contains(detail, want) {
			t.Errorf("%s gave %v", call, err)
		}
	}
}
