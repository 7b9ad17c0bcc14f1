package main

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/tandem/tandem/lan"
)

const (
	// lanPatience covers three rounds of queries.
	lanPatience = time.Second
	lanRefresh  = 100 * time.Millisecond
)

type lanServer struct {
	Name         string  `json:"name"`
	Address      string  `json:"address"`
	App          string  `json:"app"`
	Version      string  `json:"version"`
	OtherVersion bool    `json:"other_version"`
	Rooms        int     `json:"rooms"`
	Players      int     `json:"players"`
	Ping         float64 `json:"ping_ms"`
}

// listLAN prints the servers on the network, and with watch again whenever more than a ping changes.
func listLAN(ctx context.Context, options lan.Options, watch bool, out io.Writer) error {
	finder, err := lan.Find(options)
	if err != nil {
		return err
	}
	defer finder.Close()
	var shown []lanServer
	for wait := lanPatience; ; wait = lanRefresh {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(wait):
		}
		found := describeLAN(finder.Servers())
		if err := finder.Err(); err != nil && !watch && len(found) == 0 {
			return err
		}
		if shown != nil && slices.EqualFunc(found, shown, sameButForPing) {
			continue
		}
		shown = found
		if err := json.NewEncoder(out).Encode(map[string]any{"servers": found}); err != nil || !watch {
			return err
		}
	}
}

func describeLAN(servers []lan.Server) []lanServer {
	described := make([]lanServer, len(servers))
	for i, s := range servers {
		described[i] = lanServer{s.Name, s.Address, s.App, s.Version, s.OtherVersion, s.Rooms, s.Players, float64(s.Ping.Microseconds()) / 1000}
	}
	return described
}

func sameButForPing(a, b lanServer) bool {
	a.Ping = b.Ping
	return a == b
}
