package match

import (
	"math"
	"time"

	"github.com/tandem/tandem"
)

// This file is what a match keeps in the room. Other SDKs and saves read it, so
// docs/match.md describes it, and a change that they would misread needs a new
// layoutVersion.

const layoutVersion = 1

var (
	rulesKey = roomKey[rules]("match/rules")
	// turnKey counts the changes of phase. Requests expect it, which refuses the
	// late ones.
	turnKey     = roomKey[int]("match/turn")
	positionKey = roomKey[position]("match/position")
	// scoringKey is set while results are taken, to the turn in which that began.
	scoringKey = roomKey[int]("match/scoring")
	// reportersKey goes up with each player's first result. It shows the host that
	// there is one from a player whose arrival it has not yet seen.
	reportersKey  = tandem.RoomCounter("match/reporters", 0, math.MaxInt32, tandem.Shared)
	orderKey      = roomKey[order]("match/order")
	teamPointsKey = roomKey[[]int]("match/team-points")
	teamAwardsKey = roomKey[[]award]("match/team-awards", tandem.PerRound)

	// readyKey is the turn in which the player was ready, so it needs no clearing.
	readyKey   = playerKey[int]("match/ready")
	teamKey    = playerKey[int]("match/team")
	pointsKey  = playerKey[int]("match/points")
	enteredKey = playerKey[bool]("match/entered", tandem.PerRound)
	awardKey   = playerKey[award]("match/award", tandem.PerRound)
)

func resultKey[R Result]() key[tandem.Player, R] {
	return playerKey[R]("match/result", tandem.PerRound)
}

type rules struct {
	Version    int      `cbor:"version"`
	Round      []step   `cbor:"round"`
	Rounds     int      `cbor:"rounds"`
	Levels     []string `cbor:"levels"`
	MinPlayers int      `cbor:"min_players"`
	LobbyLimit millis   `cbor:"lobby_limit"`
	Teams      int      `cbor:"teams"`
	LowerWins  bool     `cbor:"lower_wins"`
	KeepLast   bool     `cbor:"keep_last"`
	Points     []int    `cbor:"points"`
}

type step struct {
	Phase            Phase  `cbor:"phase"`
	Limit            millis `cbor:"limit,omitempty"`
	UntilReady       bool   `cbor:"until_ready,omitempty"`
	Scored           bool   `cbor:"scored,omitempty"`
	UntilReported    bool   `cbor:"until_reported,omitempty"`
	LateJoinersWatch bool   `cbor:"late_joiners_watch,omitempty"`
}

// A position is where the match is. Started is the only room time in the layout,
// so adding to it moves a match to another clock.
type position struct {
	Phase   Phase  `cbor:"phase"`
	Round   int    `cbor:"round"`
	Level   int    `cbor:"level"`
	Started millis `cbor:"started"`
	Limit   millis `cbor:"limit"`
}

// An order is the host's wish to end the phase. With no phase, the match goes
// where it would have gone. With a level, it starts a round.
type order struct {
	Phase Phase `cbor:"phase,omitempty"`
	Level *int  `cbor:"level,omitempty"`
}

// An award is what a round gave a player or a team.
type award struct {
	Rank   int `cbor:"rank"`
	Points int `cbor:"points"`
}

type millis int64

// millisOf rounds away from zero, since zero means no limit.
func millisOf(d time.Duration) millis {
	whole := millis(d / time.Millisecond)
	switch rest := d % time.Millisecond; {
	case rest > 0:
		whole++
	case rest < 0:
		whole--
	}
	return whole
}

func (m millis) duration() time.Duration { return time.Duration(m) * time.Millisecond }
