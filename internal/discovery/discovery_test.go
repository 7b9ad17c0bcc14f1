package discovery

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

const ms = time.Millisecond

var (
	at   = netip.MustParseAddrPort
	home = Network{
		{1, "lo", false, prefixes("127.0.0.1/8", "::1/128")},
		{2, "wifi", true, prefixes("192.168.1.5/24", "fe80::5/64")},
		{3, "campus", true, prefixes("203.0.113.9/28")},
		{4, "vpn", false, prefixes("10.8.0.2/32")},
	}
	den = Advert{ID: 1, Port: 7777, Rooms: 1, Players: 3, Name: "Den", Version: "1"}
)

func prefixes(all ...string) (parsed []netip.Prefix) {
	for _, p := range all {
		parsed = append(parsed, netip.MustParsePrefix(p))
	}
	return parsed
}

func responder(advert Advert) *Responder {
	return &Responder{Listening: netip.IPv6Unspecified(), Network: home, Describe: func(app, _ string) (Advert, bool) { return advert, app == "race" }}
}

// A menu is a search and its clock.
type menu struct {
	Search
	now, next time.Duration
	query     []byte
}

func newMenu() *menu {
	m := &menu{Search: Search{App: "race", Version: "1", Random: rand.New(rand.NewPCG(1, 2)), Network: home}}
	m.nextRound()
	return m
}

func (m *menu) nextRound() (known []Target) {
	m.now = m.next
	var wait time.Duration
	m.query, known, wait = m.Ask(m.now)
	m.next += wait
	return known
}

func (m *menu) hear(advert Advert, from string, after time.Duration) {
	m.Receive(m.now+after, at(from), responder(advert).Answer(0, at("192.168.1.5:9"), m.query))
}

func (m *menu) shows(t *testing.T, want string) {
	t.Helper()
	var rows []string
	for _, s := range m.Servers(m.now) {
		rows = append(rows, fmt.Sprint(s.Name, " ", s.hostPort(), " ", s.Ping))
	}
	if got := strings.Join(rows, ", "); got != want {
		t.Errorf("at %v the list is %q, not %q", m.now, got, want)
	}
}

func TestAServerIsListedOnceAtItsBestAddressAndMovesWhenThatGoesSilent(t *testing.T) {
	m := newMenu()
	m.hear(den, "[fe80::7%wifi]:500", 1*ms)
	m.shows(t, "Den [fe80::7%wifi]:7777 1ms")
	m.hear(den, "192.168.1.7:400", 2*ms)
	m.hear(den, "192.168.1.7:400", 90*ms)
	m.hear(den, "203.0.113.7:400", 91*ms)
	m.shows(t, "Den 192.168.1.7:7777 2ms")

	if known := m.nextRound(); len(known) != 1 || known[0].To != at("192.168.1.7:400") {
		t.Errorf("it asks %v directly", known)
	}
	for m.now < 2*time.Second {
		m.nextRound()
		m.hear(den, "[fe80::7%wifi]:500", 3*ms)
	}
	m.shows(t, "Den [fe80::7%wifi]:7777 3ms")
}

func TestAServerOutlastsTwoLostRoundsAndVanishesWhenItStops(t *testing.T) {
	m := newMenu()
	for m.now < time.Second {
		m.nextRound()
	}
	m.hear(den, "192.168.1.7:400", ms)
	for range 3 {
		m.nextRound()
		m.shows(t, "Den 192.168.1.7:7777 1ms")
	}
	m.nextRound()
	m.shows(t, "")
}

func TestARestartedServerReplacesItself(t *testing.T) {
	m := newMenu()
	m.hear(den, "192.168.1.7:400", ms)
	m.hear(Advert{ID: 2, Port: 7778, Name: "Twin"}, "192.168.1.7:401", ms)
	m.hear(Advert{ID: 3, Port: 7777, Name: "Again"}, "192.168.1.7:402", ms)
	m.shows(t, "Twin 192.168.1.7:7778 1ms, Again 192.168.1.7:7777 1ms")
}

func TestAnswersThatAreLateFarOrUnaskedForAreIgnored(t *testing.T) {
	m := newMenu()
	m.hear(den, "198.51.100.1:400", ms)
	m.Receive(0, at("192.168.1.7:400"), (&answer{42, den}).encode())
	first := m.query
	for m.now < 2*time.Second {
		m.nextRound()
	}
	m.query = first
	m.hear(den, "192.168.1.7:400", ms)
	m.shows(t, "")
}

func TestAStrangersTextCannotDisturbAMenu(t *testing.T) {
	m := newMenu()
	for i, name := range []string{"a\nb", "\x1b[2J", "\xff", strings.Repeat("x", 65), "\u202eD\u2028en"} {
		m.hear(Advert{ID: uint64(i), Port: 1 + i, Name: name, Version: "\u200f1"}, "192.168.1.7:400", ms)
	}
	m.shows(t, "Den 192.168.1.7:5 1ms")
	if s := m.Servers(0)[0]; s.Version != "1" || !s.OtherVersion {
		t.Errorf("it shows %+v", s)
	}
}

func TestTheListIsBoundedAndOneMachineCannotFillIt(t *testing.T) {
	m := newMenu()
	for i := range 1000 {
		m.hear(Advert{ID: uint64(i), Port: 1 + i}, "192.168.1.7:400", ms)
	}
	if got := len(m.Servers(0)); got != mostAtOneAddress {
		t.Errorf("one machine has %d rows", got)
	}
	for i := range 1000 {
		m.hear(Advert{ID: uint64(1000 + i), Port: 1}, fmt.Sprintf("10.0.%d.%d:400", i/200, i%200), ms)
	}
	if got := len(m.Servers(0)); got != mostServers {
		t.Errorf("there are %d rows", got)
	}
}

func TestOnlyNeighboursAreAnswered(t *testing.T) {
	q := newMenu().query
	for listening, want := range map[string]string{
		"::":          "127.0.0.1 192.168.1.9 10.1.2.3 169.254.1.1 203.0.113.2 fe80::9%wifi fd00::1",
		"192.168.1.5": "192.168.1.9",
		"127.0.0.1":   "127.0.0.1",
	} {
		r := responder(den)
		r.Listening = netip.MustParseAddr(listening)
		sources := strings.Fields("127.0.0.1 192.168.1.9 10.1.2.3 169.254.1.1 203.0.113.2 fe80::9%wifi fd00::1 203.0.113.16 2001:db8::1 192.168.1.255 255.255.255.255 0.0.0.0 239.255.77.70 ff02::1")
		answered := slices.DeleteFunc(sources, func(from string) bool {
			return r.Answer(0, netip.AddrPortFrom(netip.MustParseAddr(from), 9), q) == nil
		})
		if got := strings.Join(answered, " "); got != want {
			t.Errorf("a server on %s answers %s", listening, got)
		}
	}
}

func TestAnswersAreRationed(t *testing.T) {
	r, q := responder(den), newMenu().query
	flood := func(now time.Duration, machines int) (answers int) {
		for i := range 5000 {
			i %= machines
			if r.Answer(now, netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, byte(i >> 8), byte(i)}), 9), q) != nil {
				answers++
			}
		}
		return answers
	}
	if one, two, many := flood(0, 1), flood(999*ms, 2), flood(time.Second, 5000); one != mostToOneAddress || two != mostToOneAddress || many != mostInAll || len(r.answered) > mostInAll {
		t.Errorf("the floods got %d, %d and %d answers, and left %d entries", one, two, many, len(r.answered))
	}
}

func TestTheLongestAnswerIsShorterThanTheShortestQuery(t *testing.T) {
	long := strings.Repeat("🐕", mostCharacters)
	r := responder(Advert{Port: math.MaxUint16, Rooms: math.MaxInt32, Players: math.MaxInt32, Name: long, Version: long})
	q := (&query{app: "race"}).encode()
	if a := r.Answer(0, at("10.0.0.1:9"), q); !decode(a, answerHeader, new(answer).layout) || len(a) > len(q) {
		t.Errorf("the answer has %d bytes", len(a))
	}
	for what, packet := range map[string][]byte{
		"a short query":       q[:len(q)-1],
		"a later format":      append([]byte{2}, q[1:]...),
		"another app's query": (&query{app: long, version: long}).encode(),
	} {
		if r.Answer(0, at("10.0.0.1:9"), packet) != nil {
			t.Errorf("%s is answered", what)
		}
	}
}

func TestQueriesGoToEveryInterface(t *testing.T) {
	for want, network := range map[string]Network{
		" 127.255.255.255@lo 192.168.1.255@wifi 239.255.77.70@wifi ff12::7464:6d%wifi@wifi 203.0.113.15@campus 239.255.77.70@campus 127.0.0.1@": home,
		" 255.255.255.255@ 127.0.0.1@": nil,
	} {
		got := ""
		for _, target := range network.Targets(DefaultPort) {
			got += fmt.Sprintf(" %v@%s", target.To.Addr(), target.Via.Name)
		}
		if got != want {
			t.Errorf("they go to%s", got)
		}
	}
}

func TestTheSpecificationsExamplesAreRight(t *testing.T) {
	page, err := os.ReadFile("../../docs/protocol-lan.md")
	if err != nil {
		t.Fatal(err)
	}
	q := (&query{7, "race", "1"}).encode()
	for _, want := range []string{
		strings.TrimRight(hex.EncodeToString(q), "0"), hex.EncodeToString(responder(den).Answer(0, at("10.0.0.1:9"), q)),
		Group4.String(), Group6.String(), fmt.Sprint(DefaultPort), fmt.Sprint(querySize, "bytes"),
	} {
		if !strings.Contains(strings.Join(strings.Fields(string(page)), ""), want) {
			t.Errorf("it lacks %s", want)
		}
	}
}

func FuzzPackets(f *testing.F) {
	q := newMenu().query
	f.Add(q)
	f.Add(responder(den).Answer(0, at("10.0.0.1:9"), q))
	f.Fuzz(func(t *testing.T, packet []byte) {
		if a := responder(den).Answer(0, at("10.0.0.1:9"), packet); len(a) > len(packet) {
			t.Errorf("%d bytes got an answer of %d", len(packet), len(a))
		}
		m := newMenu()
		m.Receive(0, at("10.0.0.1:9"), packet)
		for _, s := range m.Servers(0) {
			if !isText(s.Name) || !isText(s.Version) || s.hostPort().Port() == 0 || min(s.Rooms, s.Players) < 0 {
				t.Errorf("it lists %+v", s)
			}
		}
	})
}
