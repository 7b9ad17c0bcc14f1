package discovery

import (
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"
)

const (
	interval = time.Second
	// The first rounds come sooner, so that one lost packet does not keep a menu empty.
	quickRounds, quickInterval = 2, 250 * time.Millisecond
	// A server moves to another of its addresses after one round of silence, and is dropped after three.
	moveAfter = interval * 3 / 2
	dropAfter = interval * 7 / 2

	mostServers      = 256
	mostAtOneAddress = 16
)

// A Sighting is a server that has answered lately. Its texts are fit to be shown.
type Sighting struct {
	Advert
	OtherVersion bool
	// From is where its answers come from. The server itself is at that address and Advert.Port.
	From netip.AddrPort
	Ping time.Duration

	heard time.Duration
	asked time.Duration
}

// Address is what a client connects to.
func (s Sighting) Address() string { return s.hostPort().String() + "#" + s.Key.String() }

func (s Sighting) hostPort() netip.AddrPort { return netip.AddrPortFrom(s.From.Addr(), uint16(s.Port)) }

type round struct {
	token token
	sent  time.Duration
}

// A Search keeps the list of one app's servers.
type Search struct {
	// App and Version have passed CheckText.
	App, Version string
	// Random must be unpredictable.
	Random  *rand.Rand
	Network Network

	rounds int
	// open are the rounds whose answers still count.
	open    []round
	servers []Sighting
}

// Ask starts a round, and says how long to wait before the next. The query goes to each
// server that is known, and then to everybody. Wi-Fi holds broadcasts back and does not
// repeat lost ones, so they alone would give a poor ping and a list that flickers.
func (s *Search) Ask(now time.Duration) (packet []byte, known []Target, wait time.Duration) {
	q := query{token(s.Random.Uint64()), s.App, s.Version}
	s.open = append(slices.DeleteFunc(s.open, func(r round) bool { return now-r.sent > moveAfter }), round{q.token, now})
	for _, server := range s.Servers(now) {
		known = append(known, Target{To: server.From})
	}
	if s.rounds++; s.rounds <= quickRounds {
		return q.encode(), known, quickInterval
	}
	return q.encode(), known, interval
}

// Receive takes a packet from anybody.
func (s *Search) Receive(now time.Duration, from netip.AddrPort, packet []byte) {
	var a answer
	if !s.Network.near(from.Addr()) || !decode(packet, answerHeader, a.layout) {
		return
	}
	if at := slices.IndexFunc(s.open, func(r round) bool { return r.token == a.token }); at >= 0 {
		asked, other := s.open[at].sent, a.Version != s.Version
		a.Name, a.Version = forDisplay(a.Name), forDisplay(a.Version)
		s.note(Sighting{Advert: a.Advert, OtherVersion: other, From: from, Ping: now - asked, heard: now, asked: asked})
	}
}

func (s *Search) note(news Sighting) {
	if at := slices.IndexFunc(s.servers, func(old Sighting) bool { return old.ID == news.ID && old.Key == news.Key }); at >= 0 {
		if !news.supersedes(s.servers[at]) || news.From.Addr() != s.servers[at].From.Addr() && s.crowded(news) {
			return
		}
		s.servers[at] = news
	} else if len(s.servers) < mostServers && !s.crowded(news) {
		s.servers = append(s.servers, news)
	} else {
		return
	}
	// What was at this address before has been restarted.
	s.servers = slices.DeleteFunc(s.servers, func(old Sighting) bool { return old.hostPort() == news.hostPort() && old != news })
}

func (s *Search) crowded(news Sighting) bool {
	neighbours := 0
	for _, old := range s.servers {
		if old.From.Addr() == news.From.Addr() {
			neighbours++
		}
	}
	return neighbours >= mostAtOneAddress
}

// supersedes keeps a server at one address while that works, and takes its ping from the
// first answer in each round.
func (s Sighting) supersedes(old Sighting) bool {
	if s.From == old.From {
		return s.asked > old.asked
	}
	return rank(s.From.Addr()) > rank(old.From.Addr()) || s.heard-old.heard > moveAfter
}

// rank is higher for an address that means the same on more machines, so a player can pass it on.
func rank(addr netip.Addr) int {
	switch {
	case addr.IsLoopback():
		return 0
	case addr.IsLinkLocalUnicast():
		return 1
	case addr.Is6():
		return 2
	}
	return 3
}

// Servers lists them in the order in which they were found. The next call changes the slice.
func (s *Search) Servers(now time.Duration) []Sighting {
	s.servers = slices.DeleteFunc(s.servers, func(old Sighting) bool { return now-old.heard > dropAfter })
	return s.servers
}
