package tandemtest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
)

var (
	lapBoard  = tandem.Leaderboard[time.Duration]("lap/meadow", tandem.LowerWins)
	coinBoard = tandem.Leaderboard[int]("coins", tandem.HigherWins)
)

func (s *Sim) entrant(name string) *tandem.Client {
	return s.Connect(tandem.Options{Name: name, Identity: "the secret of " + name}).Client
}

func boardShows[T tandem.ScoreValue](s *Sim, request *tandem.RequestFor[tandem.Ranking[T]], want string) {
	s.t.Helper()
	var lines []string
	for _, score := range await(s, request).Scores {
		lines = append(lines, fmt.Sprintf("%d %s %v", score.Rank, score.Name, score.Value))
	}
	if got := strings.Join(lines, ", "); got != want {
		s.t.Fatalf("the board shows %q, not %q", got, want)
	}
}

func boardRefuses[R any](s *Sim, request *tandem.RequestFor[R], code tandem.Code, cause string) {
	s.t.Helper()
	if _, err := request.Wait(context.Background()); !errors.Is(err, code) || !strings.Contains(err.Error(), cause) {
		s.t.Fatalf("the error is %v, not %s about %q", err, code, cause)
	}
}

func TestABoardKeepsEachPlayersBestAndItsGhostAcrossVersions(t *testing.T) {
	sim := New(t, Options{Seed: 1, Link: "mobile"})
	ada, bo := sim.entrant("Ada"), sim.entrant("Bo")
	await(sim, lapBoard.Submit(bo, 41*time.Second+1, nil))
	first := await(sim, lapBoard.Submit(ada, 50*time.Second, []byte("slow")))
	await(sim, lapBoard.Submit(ada, 41*time.Second+1, []byte("quick")))
	ada.Close()

	ada = sim.Connect(tandem.Options{Name: "Ada", Identity: "the secret of Ada", Version: "2"}).Client
	worse := await(sim, lapBoard.Submit(ada, time.Minute, []byte("a stroll")))
	if best := worse.Best; worse.Improved || worse.Total != 2 || best.Rank != 2 || !best.Mine {
		t.Errorf("after a worse lap she stands at %+v", worse)
	}
	boardShows(sim, lapBoard.Top(bo, 0, 10), "1 Bo 41.000000001s, 2 Ada 41.000000001s")
	boardShows(sim, lapBoard.Top(bo, 1, 10), "2 Ada 41.000000001s")
	boardShows(sim, lapBoard.Around(ada, 1), "2 Ada 41.000000001s")
	if ghost := await(sim, lapBoard.Ghost(bo, worse.Best)); string(ghost) != "quick" {
		t.Errorf("her ghost is %q", ghost)
	}
	boardRefuses(sim, lapBoard.Ghost(bo, first.Best), tandem.ErrNotFound, "beaten")
}

func TestOneAppCannotReadAnothersScores(t *testing.T) {
	sim := New(t, Options{})
	ada := sim.Connect(tandem.Options{App: "race", Name: "Ada"}).Client
	score := await(sim, coinBoard.Submit(ada, 7, []byte("run"))).Best
	for _, app := range []string{"tomb", "Race", "race.", "rac"} {
		other := sim.Connect(tandem.Options{App: app}).Client
		boardShows(sim, coinBoard.Top(other, 0, 0), "")
		boardRefuses(sim, coinBoard.Ghost(other, score), tandem.ErrNotFound, "no such ghost")
	}
	boardShows(sim, coinBoard.Top(ada, 0, 0), "1 Ada 7")
}

func TestAClientCannotTurnABoardOverButTheOperatorCan(t *testing.T) {
	reversed := tandem.Leaderboard[time.Duration]("lap/meadow", tandem.HigherWins)
	for want, boards := range map[string]Boards{"1 Ada 40s": nil, "1 Ada 40s, 2 Mal 1h0m0s": {"lap/*": {LowerWins: true}}} {
		sim := New(t, Options{Boards: map[string]Boards{"demo": boards}})
		ada := sim.entrant("Ada")
		await(sim, reversed.Submit(sim.entrant("Mal"), time.Hour, nil))
		await(sim, lapBoard.Submit(ada, 40*time.Second, nil))
		boardShows(sim, lapBoard.Top(ada, 0, 0), want)
	}
}

func TestGuestsOnACouchHaveTheirOwnScoresUpToALimit(t *testing.T) {
	sim := New(t, Options{Limits: map[string]int{"peer_players": 2}})
	ada := sim.entrant("Ada")
	room := await(sim, ada.JoinOrCreate("couch", tandem.RoomOptions{}))
	await(sim, coinBoard.Submit(ada, 1, nil))
	await(sim, coinBoard.Submit(room.Me(), 2, nil))
	for i, name := range []string{"Al", "Bea", "Al", "Cy"} {
		guest := await(sim, room.AddPlayer(name))
		if request := coinBoard.Submit(guest, 10+i, nil); name == "Cy" {
			boardRefuses(sim, request, tandem.ErrLimitReached, "peer_players")
		} else {
			await(sim, request)
		}
		sim.succeed(guest.Leave())
	}
	boardShows(sim, coinBoard.Top(room, 0, 0), "1 Al 12, 2 Bea 11, 3 Ada 2")
}

func TestOnlyThePresentHostSubmitsToAHostOnlyBoard(t *testing.T) {
	sim := New(t, Options{Link: "rtt=100ms", Boards: map[string]Boards{"demo": {"coins": {HostOnly: true}}}})
	ada, bo := sim.entrant("Ada"), sim.entrant("Bo")
	boardRefuses(sim, coinBoard.Submit(bo, 99, nil), tandem.ErrNotInRoom, "")
	host := await(sim, ada.JoinOrCreate("arena", tandem.RoomOptions{}))
	guest := await(sim, bo.JoinOrCreate("arena", tandem.RoomOptions{}))
	boardRefuses(sim, coinBoard.Submit(guest.Me(), 99, nil), tandem.ErrNotHost, "only the host")
	boardRefuses(sim, coinBoard.Submit(host.Player(99), 99, nil), tandem.ErrNotFound, "no player 99")
	boardRefuses(sim, lapBoard.Submit(host.Player(guest.Me().ID()), 1, nil), tandem.ErrNotOwner, "host_only")

	await(sim, coinBoard.Submit(host.Player(guest.Me().ID()), 5, nil))
	host.HandOver(host.Peer(guest.Self().ID()))
	boardRefuses(sim, coinBoard.Submit(host.Me(), 99, nil), tandem.ErrNotHost, "present term")
	boardShows(sim, coinBoard.Around(bo, 5), "1 Bo 5")
}

func TestAHeadlessOnlyBoardNeedsTheHostKey(t *testing.T) {
	sim := New(t, Options{HostKeys: map[string]string{"demo": "key"}, Boards: map[string]Boards{"demo": {"*": {HeadlessOnly: true}}}})
	own := await(sim, sim.entrant("Mal").JoinOrCreate("alone", tandem.RoomOptions{}))
	boardRefuses(sim, coinBoard.Submit(own.Me(), 99, nil), tandem.ErrUnauthorized, "host key")

	host := await(sim, sim.Connect(tandem.Options{HostKey: "key"}).JoinOrCreate("arena", tandem.RoomOptions{Headless: true}))
	ada := await(sim, sim.entrant("Ada").JoinOrCreate("arena", tandem.RoomOptions{}))
	boardRefuses(sim, coinBoard.Submit(host, 5, nil), tandem.ErrBadRequest, "which player")
	await(sim, coinBoard.Submit(host.Player(ada.Me().ID()), 5, nil))
	boardShows(sim, coinBoard.Around(ada, 5), "1 Ada 5")
}

func TestAScoreIsAnsweredThroughADroppedConnection(t *testing.T) {
	sim := New(t, Options{Link: "rtt=100ms"})
	ada := sim.Connect(tandem.Options{Name: "Ada"})
	room := await(sim, ada.JoinOrCreate("arena", tandem.RoomOptions{}))
	for i := range 8 {
		request := coinBoard.Submit(room.Me(), i, make([]byte, 5000))
		sim.Run(time.Duration(i) * 20 * time.Millisecond)
		if ada.Drop(); !await(sim, request).Improved {
			t.Errorf("score %d was taken twice", i)
		}
	}
}

func TestABoardsLimitsAndBadScoresAreRefusedByName(t *testing.T) {
	const ghostBytes = 2 << 20
	sim := New(t, Options{Limits: map[string]int{"app_boards": 1, "board_scores": 2, "page_scores": 1, "ghost_bytes": ghostBytes},
		Boards: map[string]Boards{"demo": {"lap/meadow": {LowerWins: true}}}})
	ada, other := sim.entrant("Ada"), tandem.Leaderboard[float64]("other", tandem.HigherWins)
	// Until it has connected, the client leaves the checks to the server.
	boardRefuses(sim, other.Submit(ada, math.NaN(), nil), tandem.ErrBadValue, "NaN")
	boardRefuses(sim, coinBoard.Submit(sim.entrant("Cy"), 1, make([]byte, 2*ghostBytes)), tandem.ErrTooLarge, "ghost_bytes")
	boardRefuses(sim, other.Submit(ada, math.Inf(1), nil), tandem.ErrBadValue, "Inf")
	boardRefuses(sim, tandem.Leaderboard[int64]("other", tandem.HigherWins).Submit(ada, 1<<53+1, nil), tandem.ErrBadValue, "2^53")
	boardRefuses(sim, coinBoard.Submit(ada, 1, make([]byte, ghostBytes+1)), tandem.ErrTooLarge, "ghost_bytes")
	boardRefuses(sim, coinBoard.Submit(tandem.Player{}, 1, nil), tandem.ErrNotFound, "player")
	boardRefuses(sim, coinBoard.Top(ada, -1, 0), tandem.ErrBadRequest, "negative")

	if best := await(sim, coinBoard.Submit(ada, 1, make([]byte, ghostBytes))).Best; len(await(sim, coinBoard.Ghost(ada, best))) != ghostBytes {
		t.Error("the largest ghost is cut")
	}
	await(sim, coinBoard.Submit(sim.entrant("Bo"), 2, nil))
	boardRefuses(sim, coinBoard.Submit(sim.entrant("Cy"), 3, nil), tandem.ErrLimitReached, "board_scores")
	boardRefuses(sim, other.Submit(ada, 3, nil), tandem.ErrLimitReached, "app_boards")
	await(sim, lapBoard.Submit(ada, 3, nil))
	await(sim, coinBoard.Submit(ada, 3, nil))
	boardShows(sim, coinBoard.Top(ada, 0, 10), "1 Ada 3")
}

func TestAScoreThatTheDeclaredTypeCannotHoldReadsAsTheNearest(t *testing.T) {
	sim := New(t, Options{})
	for name, value := range map[string]float64{"High": 1e300, "Half": 2.6, "Low": -1e300} {
		await(sim, tandem.Leaderboard[float64]("coins", tandem.HigherWins).Submit(sim.entrant(name), value, nil))
	}
	boardShows(sim, tandem.Leaderboard[int32]("coins", tandem.HigherWins).Top(sim.entrant("Ada"), 0, 0), "1 High 2147483647, 2 Half 3, 3 Low -2147483648")
}
