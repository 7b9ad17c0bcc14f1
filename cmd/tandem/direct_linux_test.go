package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"time"
)

// An internet has a server, and homes with a router each.
type internet struct {
	t            *testing.T
	core, server namespace
	homes        int
}

const serverAddress = "198.51.100.100"

func newInternet(t *testing.T) *internet {
	i := &internet{t: t, core: newSwitch(t), server: newHost(t)}
	i.server.plug(i.core, "wan", serverAddress+"/24")
	i.server.filter(`table ip tally {
		counter wire {}
		chain in { type filter hook prerouting priority 0; iifname wan counter name wire; }
		chain out { type filter hook postrouting priority 0; oifname wan counter name wire; }
	}`)
	spawn(t, i.server.wrapper(), "serve", "--listen", serverAddress+":7777").expect("#")
	return i
}

// serverBytes counts the IP packets on the server's interface, both ways, since the last call.
func (i *internet) serverBytes() int {
	words := append(i.server.wrapper(), "nft", "reset counter ip tally wire")
	out, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	count := regexp.MustCompile(`bytes (\d+)`).FindSubmatch(out)
	if err != nil || count == nil {
		i.t.Fatalf("%v: %s", err, out)
	}
	bytes, _ := strconv.Atoi(string(count[1]))
	return bytes
}

// A home is behind a NAT that lets in only replies, and does not turn its own packets back.
type home struct {
	router   namespace
	public   string
	machines int
}

const (
	ordinary    = "masquerade"
	randomPorts = "masquerade fully-random"
)

func (i *internet) newHome(nat string) *home {
	i.homes++
	h := &home{router: newSwitch(i.t), public: fmt.Sprint("198.51.100.", i.homes)}
	h.router.plug(i.core, "wan", h.public+"/24")
	h.router.run("ip address add 192.168.1.1/24 dev switch; echo 1 >/proc/sys/net/ipv4/ip_forward")
	h.router.filter(`table ip router {
		chain translate { type nat hook postrouting priority srcnat; oifname wan ` + nat + `; }
		chain input { type filter hook input priority 0; policy drop; }
		chain forward { type filter hook forward priority 0; iifname wan ct state != established drop; }
		chain cut { type filter hook forward priority 1; }
	}`)
	return h
}

func (h *home) newPlayer(flags ...string) *streamer {
	h.machines++
	machine := newHost(h.router.t)
	machine.plug(h.router, "wire", fmt.Sprintf("192.168.1.%d/24", 1+h.machines))
	machine.run("ip route add default via 192.168.1.1")
	return newStreamer(spawn(machine.t, machine.wrapper(), append([]string{"client", serverAddress + ":7777"}, flags...)...))
}

func (h *home) cutTo(other *home) {
	h.router.run("nft add rule ip router cut ip daddr " + other.public + " drop")
}

func (h *home) restore() { h.router.run("nft flush chain ip router cut") }

// together runs cases that mostly wait, however few cores there are.
func together(t *testing.T, cases map[string]func(*testing.T)) {
	var running sync.WaitGroup
	for name, run := range cases {
		running.Go(func() { t.Run(name, run) })
	}
	running.Wait()
}

func TestDirectPathsBetweenHosts(t *testing.T) {
	t.Parallel()
	together(t, map[string]func(*testing.T){
		"ordinary NATs spare the server": spareTheServer,
		"random ports stay on the relay": stayOnTheRelay,
		"one NAT uses its LAN":           useTheLAN,
		"cut both ways":                  func(t *testing.T) { surviveCuts(t, true) },
		"cut one way":                    func(t *testing.T) { surviveCuts(t, false) },
	})
}

func spareTheServer(t *testing.T) {
	const values = 10 * streamRate
	var relayed, direct float64
	measure := func(perValue *float64, paths int, flags ...string) func(*testing.T) {
		return func(t *testing.T) {
			i := newInternet(t)
			g := game{i.newHome(ordinary).newPlayer(flags...), i.newHome(ordinary).newPlayer(flags...)}
			g.awaitPaths(paths)
			g.play(streamRate)
			i.serverBytes()
			start, before := time.Now(), g.received()
			g.play(values)
			bytes, arrived := float64(i.serverBytes()), g.received()-before
			*perValue = bytes / float64(arrived)
			t.Logf("%.0f bytes a second at the server, %.1f for each of %d values", bytes/time.Since(start).Seconds(), *perValue, arrived)
		}
	}
	together(t, map[string]func(*testing.T){"relayed": measure(&relayed, 0), "direct": measure(&direct, 1, "--direct")})
	if relayed == 0 || direct == 0 {
		t.Skip("there is nothing to compare")
	}
	fall := 1 - direct/relayed
	if t.Logf("the server's bytes fell by %.1f%%", 100*fall); fall < 0.8 {
		t.Fail()
	}
}

func stayOnTheRelay(t *testing.T) {
	i := newInternet(t)
	g := game{i.newHome(randomPorts).newPlayer("--direct"), i.newHome(randomPorts).newPlayer("--direct")}
	// That is time for a first try to fail, and for a second.
	for range 12 {
		g.play(streamRate)
		for _, p := range g {
			if s := p.stats(); len(s.Peers) > 0 || s.Received > 0 {
				t.Fatalf("a peer has %+v", s)
			}
		}
	}
	t.Logf("the longest gap was %v", g.longestGap())
}

func useTheLAN(t *testing.T) {
	h := newInternet(t).newHome(ordinary)
	g := game{h.newPlayer("--direct"), h.newPlayer("--direct")}
	g.awaitPaths(1)
	// With the way to the server gone, only their LAN can carry the values.
	h.cutTo(&home{public: serverAddress})
	g.play(streamRate)
	if s := g[0].stats(); len(s.Peers) != 1 || s.Sent == 0 || s.Received == 0 {
		t.Errorf("a peer has %+v", s)
	}
}

func surviveCuts(t *testing.T, bothWays bool) {
	i := newInternet(t)
	ada, bo := i.newHome(ordinary), i.newHome(ordinary)
	g := game{ada.newPlayer("--direct"), bo.newPlayer("--direct")}
	g.awaitPaths(1)
	// A path outlives the first cut, and has to be made anew after the second.
	for _, seconds := range []int{1, 6} {
		g.play(streamRate / 2)
		g.longestGap()
		if ada.cutTo(bo); bothWays {
			bo.cutTo(ada)
		}
		g.awaitPaths(0)
		g.play(seconds * streamRate)
		gap := g.longestGap()
		ada.restore()
		bo.restore()
		start := time.Now()
		g.awaitPaths(1)
		t.Logf("the longest gap was %v; after %d s on the relay, the path took %v to come back", gap, seconds, time.Since(start).Round(time.Millisecond))
	}
}
