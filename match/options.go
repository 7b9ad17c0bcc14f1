package match

import "time"

// A Phase is the name of a part of a match. A game can make up its own.
type Phase string

// The usual phases. Lobby comes before the first round and after the last. The
// rest are only names: their [Step] says what happens in them.
const (
	Lobby     Phase = "lobby"
	Loading   Phase = "loading"
	WarmUp    Phase = "warm-up"
	Countdown Phase = "countdown"
	Playing   Phase = "playing"
	Results   Phase = "results"
)

// A Step is one phase of a round, and what ends it. The host can always end it
// with [Match.Next].
type Step struct {
	Phase Phase
	// Limit is the longest that the phase lasts. Zero is no deadline.
	Limit time.Duration
	// UntilReady ends the phase once every player is ready.
	UntilReady bool
	// Scored has the phase take results. A round's scored phases follow each
	// other, and points are given as the last one ends.
	Scored bool
	// UntilReported ends a scored phase once every player has a result.
	UntilReported bool
	// LateJoinersWatch keeps a player who joins during the phase from taking part
	// until a phase without it, or the next round.
	LateJoinersWatch bool
}

// Options are the rules of a match. The zero value plays rounds of three minutes
// for as long as there are players, and the highest result wins.
//
// The first host writes its options to the room. From then on they count for
// every peer, whatever options that peer has.
type Options struct {
	// Round is the phases of each round. If empty, it is Loading (until ready,
	// 30 s at most), Countdown (3 s), Playing (3 min, scored) and Results (8 s).
	Round []Step
	// Rounds is how many are played before the lobby comes back. Zero is no end.
	Rounds int
	// Levels are played in turn, one in each round.
	Levels []string

	// MinPlayers is how many players a round needs to start; 1 if zero.
	MinPlayers int
	// LobbyLimit is how long the lobby waits for the rest once MinPlayers are
	// ready; 30 s if zero.
	LobbyLimit time.Duration
	// Teams is the number of teams, up to 256. They are numbered from 1.
	Teams int

	// LowerWins ranks the lowest result first, as for a time.
	LowerWins bool
	// KeepLast keeps a player's last result in the round, instead of the best.
	KeepLast bool
	// Points are given for each rank, from the first. If empty, they are 10, 8,
	// 6, 5, 4, 3, 2 and 1.
	Points []int
}

func (o Options) rules() rules {
	if len(o.Round) == 0 {
		o.Round = []Step{
			{Phase: Loading, Limit: 30 * time.Second, UntilReady: true},
			{Phase: Countdown, Limit: 3 * time.Second},
			{Phase: Playing, Limit: 3 * time.Minute, Scored: true},
			{Phase: Results, Limit: 8 * time.Second},
		}
	}
	if len(o.Points) == 0 {
		o.Points = []int{10, 8, 6, 5, 4, 3, 2, 1}
	}
	if o.MinPlayers == 0 {
		o.MinPlayers = 1
	}
	if o.LobbyLimit == 0 {
		o.LobbyLimit = 30 * time.Second
	}
	r := rules{
		Version: layoutVersion, Rounds: o.Rounds, Levels: append([]string{}, o.Levels...),
		MinPlayers: o.MinPlayers, LobbyLimit: millisOf(o.LobbyLimit), Teams: o.Teams,
		LowerWins: o.LowerWins, KeepLast: o.KeepLast, Points: append([]int{}, o.Points...),
	}
	for _, s := range o.Round {
		r.Round = append(r.Round, step{s.Phase, millisOf(s.Limit), s.UntilReady, s.Scored, s.UntilReported, s.LateJoinersWatch})
	}
	return r
}
