package authority

import (
	"slices"

	"github.com/tandem/tandem"
)

// This file follows the players who come and go on a peer. Rows of input are in the order of the
// party as this end knows it, so they are rearranged when that changes or a message's differs.

func partyOf(peer tandem.Peer) (p party) {
	for _, player := range peer.Players() {
		p = append(p, player.ID())
	}
	return p
}

// followPlayers brings this peer's party, and on a host every guest's, into step with the room.
func (g *game) followPlayers() {
	was, now := g.pad.party, partyOf(g.room.Self())
	if len(now) == 0 {
		now = was // a peer never loses its last player
	}
	g.pad.party, g.pad.next.rows, g.pad.taken = now, g.rearrange(g.pad.next.rows, was, now), g.rearrange(g.pad.taken, was, now)
	switch role := g.role.(type) {
	case *client:
		if role.changeParty(role.log, was, now, nil) {
			role.party, role.unsettled = now, true
		}
	case *host:
		role.roster = true
		role.changeParty(role.log, was, now, nil)
		for _, guest := range role.guests {
			now := partyOf(guest.peer)
			if role.changeParty(guest.log, guest.party, now, guest) && guest.late != nil {
				guest.late.rows = g.rearrange(guest.late.rows, guest.party, now)
			}
			guest.party = now
		}
	}
}

// changeParty keeps the controls and commands of those who stay, and reports whether anything differs.
func (w *world) changeParty(log commandLog, was, now party, of *guest) bool {
	if slices.Equal(was, now) {
		return false
	}
	for _, player := range was {
		if !now.has(player) {
			delete(w.controls, player)
		}
	}
	for _, player := range now {
		if w.controls[player] == nil {
			w.addControl(player, now).guest = of
		}
		w.controls[player].party = now
	}
	for i := range log {
		if log[i].tick >= 0 {
			log[i].rows = w.rearrange(log[i].rows, was, now)
		}
	}
	return true
}

func (c *catalogue) rearrange(rows []int64, from, to party) []int64 {
	return appendRearranged(nil, rows, len(c.presses), from, to)
}

// appendRearranged gives each player its own row, or one of zeros.
func appendRearranged(arranged, rows []int64, width int, from, to party) []int64 {
	for _, player := range to {
		if old := slices.Index(from, player); old >= 0 {
			arranged = append(arranged, rows[old*width:(old+1)*width]...)
		} else {
			arranged = append(arranged, make([]int64, width)...)
		}
	}
	return arranged
}
