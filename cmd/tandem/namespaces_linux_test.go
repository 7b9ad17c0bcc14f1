package main

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// A namespace is a host of the test's own.
type namespace struct {
	t    *testing.T
	name string
}

// names numbers hosts and ports.
var names atomic.Int32

// newHost makes one that has only loopback.
func newHost(t *testing.T) namespace {
	if os.Getenv("TANDEM_TEST_NAMESPACES") == "" {
		t.Skip("set TANDEM_TEST_NAMESPACES=1 to run this; it needs root, iproute2 and nftables")
	}
	host := namespace{t, fmt.Sprintf("tandem-%d-%d", os.Getpid(), names.Add(1))}
	mustRun(t, "ip", "netns", "add", host.name)
	t.Cleanup(func() { mustRun(t, "ip", "netns", "delete", host.name) })
	host.run("ip link set lo up")
	return host
}

// filter replaces the host's nftables rules.
func (n namespace) filter(rules string) {
	n.t.Helper()
	mustRun(n.t, append(n.wrapper(), "nft", "flush ruleset; "+rules)...)
}

func (n namespace) wrapper() []string { return []string{"ip", "netns", "exec", n.name} }

func (n namespace) run(script string) {
	n.t.Helper()
	mustRun(n.t, append(n.wrapper(), "sh", "-ec", script)...)
}

func mustRun(t *testing.T, words ...string) {
	t.Helper()
	if out, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %v: %s", words, err, out)
	}
}

// lossyPair joins two new hosts by a cable that loses a tenth of the UDP packets
// in each direction.
func lossyPair(t *testing.T) (server, players namespace) {
	hosts := []namespace{newHost(t), newHost(t)}
	hosts[0].run("ip link add cable type veth peer name cable netns " + hosts[1].name)
	for i, host := range hosts {
		host.run(fmt.Sprintf(`
			ip address add 192.0.2.%[1]d/24 dev cable
			ip address add 2001:db8::%[1]d/64 dev cable nodad
			ip link set cable up
			nft add table inet faults
			nft 'add chain inet faults input { type filter hook input priority 0; }'
			nft 'add rule inet faults input meta l4proto udp numgen random mod 10 == 0 drop'`, i+1))
	}
	return hosts[0], hosts[1]
}

func TestARoomWorksBetweenHostsOverALossyCable(t *testing.T) {
	server, players := lossyPair(t)
	_, key, _ := strings.Cut(spawn(t, server.wrapper(), "serve", "--listen", "[::]:7777").expect("#"), "#")
	ada, bo := joinPark(t, players.wrapper(), "192.0.2.1:7777#"+key), joinPark(t, players.wrapper(), "[2001:db8::1]:7777#"+key)

	const messages = 200
	long := strings.Repeat("x", 200_000)
	for i := range messages {
		if i == messages/2 {
			// Ada's machine changes its address with messages under way.
			players.run("ip address del 192.0.2.2/24 dev cable; ip address add 192.0.2.3/24 dev cable")
		}
		ada.say(fmt.Sprintf(`{"op":"send","name":"count","value":%d}`, i))
	}
	ada.say(`{"op":"set","key":"map","value":"` + long[:60_000] + `"}`)
	ada.say(`{"op":"send","name":"long","value":"` + long + `"}`)
	for i := range messages {
		if line := bo.expect(`"count"`); !strings.Contains(line, fmt.Sprintf(`"value":%d,`, i)) {
			t.Fatalf("message %d is %s", i, line)
		}
	}
	bo.expect(long[:60_000])
	bo.expect(long)

	ada.say(`{"id":2,"op":"spawn","kind":"dog"}`)
	ada.expect(`"id":2,"ok":true,"object":5`)
	for step := range 11 {
		ada.say(fmt.Sprintf(`{"op":"stream","object":5,"value":%d}`, step))
	}
	bo.expect(`"object":5,"value":10`)

	// Two hops that each lose a tenth leave 81%.
	result := spawn(t, players.wrapper(), "bench", "192.0.2.1:7777", "--clients", "64", "--duration", "3s", "--json").benchResult()
	share := float64(result.Delivered) / float64(result.Expected)
	if t.Logf("%.1f%% of the stream values arrived", 100*share); share < 0.6 || share > 0.9 {
		t.Fail()
	}
}

func TestAClientThatIsCutOffFor20sBetweenHostsMissesNothing(t *testing.T) {
	t.Parallel()
	server, players := lossyPair(t)
	spawn(t, server.wrapper(), "serve", "--listen", "[::]:7777").expect("#")
	ada, bo := joinPark(t, server.wrapper(), "127.0.0.1:7777"), joinPark(t, players.wrapper(), "192.0.2.1:7777")

	players.run("ip link set cable down")
	const seconds = 20
	tick := time.NewTicker(time.Second)
	defer tick.Stop()
	for i := range seconds {
		for _, p := range []*process{ada, bo} {
			p.say(fmt.Sprintf(`{"op":"send","name":"count","value":%d}`, i))
		}
		<-tick.C
	}
	players.run("ip link set cable up")
	start := time.Now()
	ada.expect(`"event":"away"`)
	for _, p := range []*process{ada, bo} {
		for i := range seconds {
			if line := p.expect(`"count"`); !strings.Contains(line, fmt.Sprintf(`"value":%d,`, i)) {
				t.Fatalf("message %d is %s", i, line)
			}
		}
	}
	t.Logf("both had everything %v after the cable was back", time.Since(start))
}
