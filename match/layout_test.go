package match_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/match"
)

func TestTheLayoutIsTheDocumentedOne(t *testing.T) {
	p := newParty(t, match.Options{Levels: []string{"a"}, Teams: 1, Points: []int{3}, LowerWins: true, Round: []match.Step{
		{Phase: match.Playing, Scored: true, UntilReported: true, LateJoinersWatch: true},
		{Phase: match.Results, Limit: time.Minute, UntilReady: true},
	}})
	ada := p.join("Ada")
	ada.Ready()
	p.reach(match.Playing, soon, ada)
	same(t, "match/scoring", tandem.RoomProperty[int]("match/scoring").Get(ada.room), 1)
	ada.Report(ada.me, 7)
	p.reach(match.Results, soon, ada)
	ada.client.OnFrame(func() {})
	p.succeeds(ada.StartRound("a"))

	var lines []string
	show := func(key string, value tandem.Value) bool {
		var decoded any
		if err := value.Decode(&decoded); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, fmt.Sprint(key, " ", decoded))
		return true
	}
	ada.room.Properties()(show)
	ada.me.Properties()(show)
	slices.Sort(lines)
	same(t, "the properties", strings.Join(lines, "\n"), fmt.Sprintf(`match/award map[points:3 rank:1]
match/entered true
match/order map[level:0 phase:playing]
match/points 3
match/position map[level:0 limit:60000 phase:results round:1 started:%d]
match/ready 0
match/reporters 1
match/result 7
match/rules map[keep_last:false levels:[a] lobby_limit:30000 lower_wins:true min_players:1 points:[3] `+
		`round:[map[late_joiners_watch:true phase:playing scored:true until_reported:true] `+
		`map[limit:60000 phase:results until_ready:true]] rounds:0 teams:1 version:1]
match/team 1
match/team-awards [map[points:3 rank:1]]
match/team-points [3]
match/turn 2`, ada.State().Started.Milliseconds()))
}

func TestMovingStartedMovesTheDeadline(t *testing.T) {
	p := newParty(t, match.Options{Round: brief()})
	ada := p.join("Ada")
	p.jump(match.Playing, ada)
	position := tandem.RoomProperty[map[string]any]("match/position")
	moved := position.Get(ada.room)
	moved["started"] = (ada.State().Started + 5*time.Second).Milliseconds()
	p.succeeds(position.Set(ada.room, moved))
	p.Run(6 * time.Second)
	same(t, "the phase", ada.State().Phase, match.Playing)
	p.reach(match.Results, 2*time.Second, ada)
}

func TestALayoutOfAnotherVersionIsLeftAlone(t *testing.T) {
	p := newParty(t, match.Options{})
	ada := p.join("Ada")
	p.Run(soon)
	p.succeeds(tandem.RoomProperty[map[string]any]("match/rules").Set(ada.room, map[string]any{"version": 2, "round": "new"}))
	ada.Ready()
	p.Run(soon)
	same(t, "the phase", ada.State().Phase, match.Lobby)
	_, err := match.New[int](ada.room, match.Options{})
	mentions(t, err, "version 2")
	mentions(t, ada.Err(), "version 2")
}

func TestValuesOfTheWrongTypeDoNotStopTheMatch(t *testing.T) {
	p := newParty(t, match.Options{Round: brief(), Teams: 2})
	ada, bo := p.join("Ada"), p.join("Bo")
	p.jump(match.Playing, ada, bo)
	for _, key := range []string{"result", "team", "ready", "points", "award", "entered"} {
		p.succeeds(tandem.PlayerProperty[string]("match/"+key).Set(bo.me, "junk"))
	}
	ada.Report(ada.me, 1)
	p.reach(match.Results, 3*time.Second, ada)
	same(t, "the board", board(ada.Standings()), "1 Ada 1 +10 =10, 0 Bo 0 +0 =0")
	same(t, "Bo's team", ada.Team(ada.room.Player(bo.me.ID())), 2)
}

func TestBadOptionsSayWhatIsWrong(t *testing.T) {
	room := newParty(t, match.Options{}).join("Ada").room
	for want, options := range map[string]match.Options{
		"-1 Rounds":           {Rounds: -1},
		"MinPlayers is -2":    {MinPlayers: -2},
		"LobbyLimit":          {LobbyLimit: -1},
		"257 Teams":           {Teams: 257},
		"step 1":              {Round: []match.Step{{}}},
		"lobby is no part":    {Round: []match.Step{{Phase: match.Lobby}}},
		`"a" is in the round`: {Round: []match.Step{{Phase: "a"}, {Phase: "a"}}},
		`Limit of phase "a"`:  {Round: []match.Step{{Phase: "a", Limit: -1}}},
		`Limit of phase "b"`:  {Round: []match.Step{{Phase: "b", Limit: math.MaxInt64}}},
		"set Scored":          {Round: []match.Step{{Phase: "a", UntilReported: true}}},
		`"b" comes between`:   {Round: []match.Step{{Phase: "a", Scored: true}, {Phase: "b"}, {Phase: "c", Scored: true}}},
	} {
		_, err := match.New[int](room, options)
		mentions(t, err, want)
	}
	_, err := match.New[int](nil, match.Options{})
	mentions(t, err, "no room")
}

func TestBadArgumentsFailAtOnce(t *testing.T) {
	p := newParty(t, match.Options{Teams: 2})
	ada := p.join("Ada")
	distances, err := match.New[float64](ada.room, p.options)
	if err != nil {
		t.Fatal(err)
	}
	for want, request := range map[string]*tandem.Request{
		`no phase "tea"`:       ada.Jump("tea"),
		`no level "moon"`:      ada.StartRound("moon"),
		"no team 3":            ada.SetTeam(ada.me, 3),
		"NaN cannot be ranked": distances.Report(ada.me, math.NaN()),
		"no such player":       ada.Ready(tandem.Player{}),
	} {
		mentions(t, request.Err(), want)
	}
}

func mentions(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}
