package admin

import (
	"cmp"
	"context"
	"runtime/metrics"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/operate"
	"github.com/tandem/tandem/internal/relay"
)

const drainTimeout = time.Minute

// A status is a node's counters. Those from PacketsSent on are since it started.
type status struct {
	Uptime          float64 `json:"uptime_s"`
	Sessions        int     `json:"sessions"`
	Rooms           int     `json:"rooms"`
	MemoryBytes     uint64  `json:"memory_bytes"`
	PacketsSent     uint64  `json:"packets_sent"`
	PacketsReceived uint64  `json:"packets_received"`
	PacketsLost     uint64  `json:"packets_lost"`
	BytesSent       uint64  `json:"bytes_sent"`
	BytesReceived   uint64  `json:"bytes_received"`
	DroppedIn       uint64  `json:"dropped_in"`
	DroppedOut      uint64  `json:"dropped_out"`
}

type nodeRow struct {
	operate.Member
	State string `json:"state"`
	*status
}

func (s *service) statusHere() (status, error) {
	loops, err := gather(s, func(l *relay.Loop) []relay.Traffic { return []relay.Traffic{l.Traffic()} })
	var t relay.Traffic
	for _, loop := range loops {
		t.Add(loop)
	}
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(memory)
	stats := s.Stats()
	return status{
		Uptime: time.Since(s.started).Seconds(), Sessions: stats.Sessions, Rooms: stats.Rooms,
		MemoryBytes: memory[0].Value.Uint64() - memory[1].Value.Uint64(),
		PacketsSent: t.PacketsSent, PacketsReceived: t.PacketsReceived, PacketsLost: t.PacketsLost,
		BytesSent: t.BytesSent, BytesReceived: t.BytesReceived, DroppedIn: stats.Dropped, DroppedOut: t.Dropped,
	}, err
}

func (s *service) nodes(ctx context.Context, _ query) (any, error) {
	var rows []nodeRow
	for _, r := range askAll[status](ctx, s, "status", nil) {
		row := nodeRow{r.Member, "up", &r.result}
		switch {
		case r.err != nil:
			row.State, row.status = "silent", nil
		case r.Draining:
			row.State = "draining"
		case !r.Healthy:
			row.State = "unhealthy"
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, func(a, b nodeRow) int { return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.ID, b.ID)) })
	return page[nodeRow]{Rows: rows, Total: len(rows)}, nil
}

func (s *service) drain(ctx context.Context, q query) (any, error) {
	node, err := s.namedNode(q)
	if err != nil {
		return nil, err
	}
	return ask[object](ctx, s, node, "drain", q)
}

// namedNode reads the parameter node, an id or an address. It may be left out if there is one node.
func (s *service) namedNode(q query) (string, error) {
	members := s.Members()
	if q["node"] == "" && len(members) <= 1 || q["node"] == s.ID() {
		return s.ID(), nil
	}
	if err := q.require("node"); err != nil {
		return "", err
	}
	for _, m := range members {
		if m.ID == q["node"] || m.Address == q["node"] {
			return m.ID, nil
		}
	}
	return "", fault.New(fault.NotFound, "there is no node %q", q["node"])
}

func (s *service) drainHere() object {
	if s.draining.CompareAndSwap(false, true) {
		go func() {
			defer s.draining.Store(false)
			ctx, cancel := context.WithTimeout(s.Life, drainTimeout)
			defer cancel()
			if err := s.Drain(ctx); err != nil {
				s.Log.Error("the drain did not finish", "error", err)
			}
		}()
	}
	return object{"draining": s.ID()}
}
