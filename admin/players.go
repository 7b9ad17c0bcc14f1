package admin

import (
	"cmp"
	"context"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/relay"
	"github.com/tandem/tandem/internal/room"
)

type playerRow struct {
	Node      string      `json:"node"`
	App       string      `json:"app"`
	Name      string      `json:"name"`
	Account   string      `json:"account"`
	Address   string      `json:"address"`
	Transport string      `json:"transport"`
	RoundTrip float64     `json:"rtt_ms"`
	Jitter    float64     `json:"jitter_ms"`
	Loss      float64     `json:"loss"`
	Away      bool        `json:"away"`
	Room      string      `json:"room,omitempty"`
	Code      string      `json:"code,omitempty"`
	Peer      room.PeerID `json:"peer,omitempty"`
	Host      bool        `json:"host"`
}

func (s *service) playerRow(r relay.SessionReport) playerRow {
	return playerRow{
		Node: s.ID(), App: r.App, Name: r.Account.Name, Account: r.Account.ID, Address: r.Address.String(), Transport: r.Transport,
		RoundTrip: milliseconds(r.Link.RTT), Jitter: milliseconds(r.Link.Jitter), Loss: r.Link.Loss,
		Away: r.Away, Room: r.Room, Code: r.Code, Peer: r.Peer, Host: r.Host,
	}
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func playerOrder(a, b playerRow) int {
	return cmp.Or(cmp.Compare(a.App, b.App), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Account, b.Account), cmp.Compare(a.Code, b.Code), cmp.Compare(a.Peer, b.Peer))
}

func (s *service) players(ctx context.Context, q query) (any, error) {
	return mergePages(ctx, s, "players", q, playerOrder), nil
}

func (s *service) playersHere(q query) (any, error) {
	reports, err := gather(s, (*relay.Loop).Sessions)
	var rows []playerRow
	for _, report := range reports {
		if row := s.playerRow(report); q.selects(row.App, row.Name, row.Account, row.Address, row.Room, row.Code) {
			rows = append(rows, row)
		}
	}
	return firstRows(q, rows, playerOrder), err
}

func (s *service) kick(ctx context.Context, q query) (any, error) {
	if err := q.require("account"); err != nil {
		return nil, err
	}
	var kicked int
	var silence error
	for _, r := range askAll[int](ctx, s, "kick", q) {
		kicked, silence = kicked+r.result, cmp.Or(silence, r.err)
	}
	if kicked == 0 {
		return nil, cmp.Or(silence, error(fault.New(fault.NotFound, "account %q is not connected", q["account"])))
	}
	return object{"kicked": kicked}, nil
}

func (s *service) kickHere(q query) (kicked int, err error) {
	why := q.withReason(fault.Kicked, "the server's operator removed you")
	counts, err := gather(s, func(l *relay.Loop) []int {
		return []int{l.Dismiss(func(g relay.Guest) *fault.Error {
			if g.Account.ID == q["account"] && cmp.Or(q["app"], g.App) == g.App {
				return why
			}
			return nil
		})}
	})
	for _, count := range counts {
		kicked += count
	}
	return kicked, err
}
