package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"
)

const streamRate = 20

// A streamer is a client that writes 32-byte values, and notes when those of others arrive.
type streamer struct {
	*process
	answers chan string

	mu         sync.Mutex
	received   int
	last       time.Time
	longestGap time.Duration
}

func newStreamer(p *process) *streamer {
	p.say(`{"id":1,"op":"join","room":"park","create":true,"direct":true}`)
	p.expect(`"id":1,"ok":true`)
	p.say(`{"id":2,"op":"spawn","kind":"dog"}`)
	var own struct{ Object int }
	if err := json.Unmarshal([]byte(p.expect(`"id":2,"ok":true`)), &own); err != nil {
		p.t.Fatal(err)
	}
	s := &streamer{process: p, answers: make(chan string, 1)}
	go s.read(own.Object)
	go s.write(own.Object)
	return s
}

func (s *streamer) write(object int) {
	ticker := time.NewTicker(time.Second / streamRate)
	defer ticker.Stop()
	for step := 0; ; step++ {
		// CBOR adds two bytes to the text.
		if _, err := fmt.Fprintf(s.in, `{"op":"stream","object":%d,"value":"%030d"}`+"\n", object, step); err != nil {
			return
		}
		<-ticker.C
	}
}

func (s *streamer) read(own int) {
	defer close(s.answers)
	for {
		line, err := s.out.ReadString('\n')
		switch {
		case err != nil:
			return
		case strings.HasPrefix(line, `{"id":`):
			s.answers <- line
		case strings.HasPrefix(line, `{"event":"stream"`) && !strings.Contains(line, fmt.Sprintf(`"object":%d,`, own)):
			s.mu.Lock()
			if s.received++; s.received > 1 {
				s.longestGap = max(s.longestGap, time.Since(s.last))
			}
			s.last = time.Now()
			s.mu.Unlock()
		}
	}
}

func (s *streamer) count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.received
}

type directStats struct {
	Peers    []struct{ Peer int } `json:"direct_peers"`
	Sent     int                  `json:"direct_bytes_sent"`
	Received int                  `json:"direct_bytes_received"`
}

func (s *streamer) stats() (stats directStats) {
	s.say(`{"id":3,"op":"stats"}`)
	if err := json.Unmarshal([]byte(<-s.answers), &stats); err != nil {
		s.t.Fatal(err)
	}
	return stats
}

func (s *streamer) await(what string, done func() bool) {
	s.t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Second / streamRate) {
		if time.Since(start) > 40*time.Second {
			s.t.Fatalf("it is still waiting for %s, with %d values and %+v", what, s.count(), s.stats())
		}
	}
}

// A game is two streamers in one room.
type game [2]*streamer

func (g game) received() int { return g[0].count() + g[1].count() }

// play returns when each has had so many more values.
func (g game) play(values int) {
	g[0].t.Helper()
	first, second := g[0].count()+values, g[1].count()+values
	g[0].await("values", func() bool { return g[0].count() >= first && g[1].count() >= second })
}

func (g game) awaitPaths(each int) {
	g[0].t.Helper()
	g[0].await(fmt.Sprint(each, " paths"), func() bool { return len(g[0].stats().Peers) == each && len(g[1].stats().Peers) == each })
}

// longestGap is the longest that either has waited for a value, since the last call.
func (g game) longestGap() (gap time.Duration) {
	for _, s := range g {
		s.mu.Lock()
		gap, s.longestGap = max(gap, s.longestGap), 0
		s.mu.Unlock()
	}
	return gap.Round(time.Millisecond)
}
