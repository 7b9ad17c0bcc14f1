package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

// newSwitch makes a bridge, which hosts plug into.
func newSwitch(t *testing.T) namespace {
	s := newHost(t)
	s.run("ip link add switch up type bridge")
	return s
}

// plug gives a host an interface on a switch, with these addresses and no other.
func (n namespace) plug(to namespace, device string, addresses ...string) {
	port := fmt.Sprint("port", names.Add(1))
	to.run(fmt.Sprintf("ip link add %s up master switch type veth peer name %s netns %s", port, device, n.name))
	script := "ip link set " + device + " addrgenmode none"
	for _, address := range addresses {
		if strings.Contains(address, ":") {
			address += " nodad"
		}
		script += "; ip address add " + address + " dev " + device
	}
	n.run(script + "; ip link set " + device + " up")
}

func (n namespace) serveLAN(name string, flags ...string) *process {
	p := spawn(n.t, n.wrapper(), append([]string{"serve", "--lan", name}, flags...)...)
	p.expect("#")
	return p
}

func (n namespace) watchLAN() *process {
	return spawn(n.t, n.wrapper(), "client", "--lan", "--watch")
}

// lists waits for a list whose rows are "name host:port players", and returns the addresses by name.
func (p *process) lists(want ...string) map[string]string {
	p.t.Helper()
	for {
		var list struct{ Servers []lanServer }
		if err := json.Unmarshal([]byte(p.expect("servers")), &list); err != nil {
			p.t.Fatal(err)
		}
		var rows []string
		addresses := map[string]string{}
		for _, s := range list.Servers {
			hostPort, _, _ := strings.Cut(s.Address, "#")
			rows, addresses[s.Name] = append(rows, fmt.Sprint(s.Name, " ", hostPort, " ", s.Players)), s.Address
		}
		if slices.Sort(rows); slices.Equal(rows, want) {
			return addresses
		}
		p.t.Logf("waiting for %q, it lists %q", want, rows)
	}
}

// No host in these tests has a default route.
func TestServersOnALANAreFoundJoinedAndMissedBetweenHosts(t *testing.T) {
	t.Parallel()
	hall, ada, bo := newSwitch(t), newHost(t), newHost(t)
	ada.plug(hall, "wire", "192.168.1.1/24", "fe80::1/64")
	bo.plug(hall, "wire", "192.168.1.2/24", "fe80::2/64")
	attic := ada.serveLAN("Attic")
	ada.serveLAN("Den", "--listen", "192.168.1.1:7778")
	ada.serveLAN("Private", "--listen", "127.0.0.1:7779")

	first, second, own := bo.watchLAN(), bo.watchLAN(), ada.watchLAN()
	found := first.lists("Attic 192.168.1.1:7777 0", "Den 192.168.1.1:7778 0")
	own.lists("Attic 192.168.1.1:7777 0", "Den 192.168.1.1:7778 0", "Private 127.0.0.1:7779 0")
	joinPark(t, bo.wrapper(), found["Den"])
	second.lists("Attic 192.168.1.1:7777 0", "Den 192.168.1.1:7778 1")

	start := time.Now()
	if err := attic.cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	first.lists("Den 192.168.1.1:7778 1")
	t.Logf("the server was missed %v after the kill", time.Since(start))

	once := spawn(t, bo.wrapper(), "client", "--lan", "--app", "chess")
	once.lists("Den 192.168.1.1:7778 0")
	if err := once.cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestAHostOnTwoLANsFindsAndIsFoundOnBothBetweenHosts(t *testing.T) {
	t.Parallel()
	left, right, ada, both, bo := newSwitch(t), newSwitch(t), newHost(t), newHost(t), newHost(t)
	ada.plug(left, "wire", "10.1.0.1/24")
	both.plug(left, "left", "10.1.0.2/24")
	bo.plug(right, "wire", "fe80::3/64")
	ada.serveLAN("Ada")
	bo.serveLAN("Bo")
	both.serveLAN("Both")
	watching := both.watchLAN()
	watching.lists("Ada 10.1.0.1:7777 0", "Both 10.1.0.2:7777 0")

	// The second network comes later, and has nothing but IPv6's link-local addresses.
	both.plug(right, "right", "fe80::2/64")
	watching.lists("Ada 10.1.0.1:7777 0", "Bo [fe80::3%right]:7777 0", "Both 10.1.0.2:7777 0")
	ada.watchLAN().lists("Ada 10.1.0.1:7777 0", "Both 10.1.0.2:7777 0")
	address := bo.watchLAN().lists("Bo [fe80::3%wire]:7777 0", "Both [fe80::2%wire]:7777 0")["Both"]
	for _, via := range []string{"udp", "websocket"} {
		client := spawn(t, bo.wrapper(), "client", address, "--via", via)
		client.say(`{"id":1,"op":"quick"}`)
		client.expect(`"id":1,"ok":true`)
	}
}

func TestEitherBroadcastOrMulticastIsEnoughBetweenHosts(t *testing.T) {
	t.Parallel()
	hall, ada, bo := newSwitch(t), newHost(t), newHost(t)
	ada.plug(hall, "wire", "10.1.0.1/24")
	bo.plug(hall, "wire", "10.1.0.2/24")
	ada.serveLAN("Ada")
	for _, dropped := range []string{"10.1.0.255", "224.0.0.0/4"} {
		ada.filter("table ip faults { chain input { type filter hook input priority 0; ip daddr " + dropped + " drop; }; }")
		bo.watchLAN().lists("Ada 10.1.0.1:7777 0")
	}
}

func TestAMachineOnNoNetworkSaysSoAndFindsItsOwnServersBetweenHosts(t *testing.T) {
	t.Parallel()
	alone := newHost(t)
	if p := spawn(t, alone.wrapper(), "client", "--lan"); p.cmd.Wait() == nil || !strings.Contains(p.errors.String(), "on no network") {
		t.Errorf("it printed %q", &p.errors)
	}
	alone.serveLAN("One")
	alone.serveLAN("Two", "--listen", ":7778")
	alone.watchLAN().lists("One 127.0.0.1:7777 0", "Two 127.0.0.1:7778 0")
}
