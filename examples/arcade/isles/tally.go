package isles

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tandem/tandem"
)

// The keys of claims. A mount's is also that of its object.
var mountKeys = func() (keys [mountCount]string) {
	for n := range keys {
		keys[n] = fmt.Sprint("mount/", n)
	}
	return keys
}()

func orbKey(orb int) string                 { return fmt.Sprint("orb/", orb) }
func teamKey(team, orb int) string          { return fmt.Sprint("team/", team, "/", orb) }
func catchKey(hider tandem.PlayerID) string { return fmt.Sprint("caught/", uint64(hider)) }

// A tally is what the round's claims add up to. No score is kept anywhere else.
type tally struct {
	taken         [orbCount]bool
	total         int
	byIsle        [isleCount]int
	byTeam        [teams + 1]int
	orbs, catches map[tandem.PlayerID]int
	caught        map[tandem.PlayerID]bool
}

func count(room *tandem.Room) *tally {
	t := &tally{orbs: map[tandem.PlayerID]int{}, catches: map[tandem.PlayerID]int{}, caught: map[tandem.PlayerID]bool{}}
	for key, player := range room.Claims() {
		kind, rest, _ := strings.Cut(key, "/")
		number, _, _ := strings.Cut(rest, "/")
		switch n, err := strconv.ParseUint(number, 10, 64); {
		case err != nil:
		case kind == "orb" && n < orbCount && !t.taken[n]:
			t.taken[n] = true
			t.total++
			t.byIsle[n/orbsPerIsle]++
			t.orbs[player.ID()]++
		case kind == "team" && n <= teams:
			t.byTeam[n]++
		case kind == "caught":
			t.caught[tandem.PlayerID(n)] = true
			t.catches[player.ID()]++
		}
	}
	return t
}

func (t *tally) left(i isle) int { return orbsPerIsle - t.byIsle[i] }
