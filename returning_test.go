package tandem_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem"
)

func couchOf(players ...string) tandem.RoomOptions { return tandem.RoomOptions{Players: players} }

func scoresOf(g *guest) (scores []int) {
	for _, player := range g.Self().Players() {
		scores = append(scores, score.Get(player))
	}
	return scores
}

func (g *guest) has(key string) bool {
	player, _ := g.Claimant(key)
	return player.Mine()
}

// earn has a player come to a room, get a score and an orb of their name, and stay.
func (w world) earn(name, room string, points int) *guest {
	w.t.Helper()
	g := w.visit(known(name), room, usual)
	score.Set(g.Me(), points)
	succeeds(w.t, g.Me().Claim(name))
	return g
}

func TestAPlayerWhoLeftEarlyAndSkippedASessionLosesNothing(t *testing.T) {
	w := newWorld(t)
	ada, bo := w.visit(known("Ada"), "monday", usual), w.earn("Bo", "monday", 5)
	succeeds(t, bo.Leave())
	succeeds(t, ada.Save("one"))
	ada = w.visit(known("Ada"), "tuesday", loading("one"))
	fails(t, ada.Me().Claim("Bo"), tandem.ErrTaken)
	succeeds(t, ada.Save("one"))

	ada = w.visit(known("Ada"), "friday", loading("one"))
	w.forget(ada)
	back := w.visit(known("Bo"), "friday", usual)
	same(t, "his snapshot", []any{score.Get(back.Me()), back.has("Bo")}, []any{5, true})
	w.settle()
	ada.saw(t, "Bo joins", "Bo sits", "score=5", "Bo is free", "Bo claims Bo")
	same(t, "his account", []string{ada.peer(back).Account(), back.Self().Account()}, []string{bo.client.Account(), bo.client.Account()})

	impostor := w.visit(tandem.Options{Name: "Bo"}, "friday", usual)
	same(t, "a namesake's score", scoresOf(impostor), []int{0})
}

func TestProgressComesBackOnlyOnceTheRoomIsSaved(t *testing.T) {
	w := newWorld(t)
	ada := w.visit(known("Ada"), "monday", usual)
	succeeds(t, w.earn("Bo", "monday", 5).Leave())
	bo := w.visit(known("Bo"), "monday", usual)
	same(t, "before a save", []any{score.Get(bo.Me()), bo.has("Bo")}, []any{0, false})

	succeeds(t, score.Set(bo.Me(), 2))
	succeeds(t, ada.Save("one"))
	succeeds(t, bo.Leave())
	bo = w.visit(known("Bo"), "monday", usual)
	same(t, "after a save", []any{score.Get(bo.Me()), bo.has("Bo")}, []any{2, true})
}

func TestCouchPlayersAreKnownByNameOrElseBySeat(t *testing.T) {
	w := newWorld(t)
	ada := w.visit(known("Ada"), "monday", couchOf("Ada", "Al", "Amy", "Idle"))
	for i, player := range ada.Self().Players()[:3] {
		score.Set(player, i+1)
	}
	succeeds(t, ada.Save("one"))

	next := w.visit(known("Ada"), "tuesday", tandem.RoomOptions{Load: "one", Players: []string{"Idle", "Albert", "Ada"}})
	same(t, "scores", scoresOf(next), []int{0, 2, 1})
	amy := result(t, next.AddPlayer("Amy"))
	same(t, "Amy's score", score.Get(amy), 3)
	succeeds(t, amy.Leave())
	fails(t, next.Update(func() {
		next.AddPlayer("Amy")
		coins.Add(next.Room, 101)
	}), tandem.ErrOutOfRange)
	same(t, "Amy's score after a refusal", score.Get(result(t, next.AddPlayer("Amy"))), 3)
}

func TestTwoPeersOfOneAccountShareOneProgress(t *testing.T) {
	w := newWorld(t)
	ada, first := w.visit(known("Ada"), "monday", usual), w.earn("Bo", "monday", 5)
	succeeds(t, ada.Save("one"))
	second := w.visit(known("Bo"), "monday", usual)
	same(t, "the second's", []any{score.Get(second.Me()), second.has("Bo")}, []any{0, false})
	score.Set(second.Me(), 1)
	succeeds(t, second.Me().Claim("star"))

	succeeds(t, ada.Save("one"))
	w.visit(known("Ada"), "tuesday", loading("one"))
	one, other := w.visit(known("Bo"), "tuesday", usual), w.visit(known("Bo"), "tuesday", usual)
	same(t, "after loading", []any{scoresOf(one), one.has("Bo"), one.has("star"), scoresOf(other)}, []any{[]int{5}, true, true, []int{0}})

	// The first was a game that crashed, and its seat runs out.
	first.client.Kill()
	w.Run(time.Minute)
	same(t, "once the first has gone", []any{score.Get(second.Me()), second.has("Bo")}, []any{5, true})
}

func TestWhatAnAbsentPlayerHadForARoundEndsWithIt(t *testing.T) {
	w, laps := newWorld(t), tandem.PlayerProperty[int]("laps", tandem.PerRound)
	ada := w.visit(known("Ada"), "monday", usual)
	succeeds(t, ada.Save("one"))
	bo := w.earn("Bo", "monday", 5)
	laps.Set(bo.Me(), 2)
	bo.Me().Claim("flag", tandem.PerRound)
	for _, want := range [][]any{{5, 2, true}, {5, 0, false}} {
		succeeds(t, bo.Leave())
		if want[1] == 0 {
			succeeds(t, ada.NextRound())
		}
		bo = w.visit(known("Bo"), "monday", usual)
		same(t, "score, laps and flag", []any{score.Get(bo.Me()), laps.Get(bo.Me()), bo.has("flag")}, want)
	}
}

func TestTheLongestGoneAreForgottenFirst(t *testing.T) {
	w := worldWith(t, map[string]int{"absent_players": 2, "room_bytes": 1000})
	ada := w.visit(known("Ada"), "monday", usual)
	for i, name := range []string{"Bo", "Cy", "Di"} {
		succeeds(t, w.earn(name, "monday", i+1).Leave())
		succeeds(t, w.visit(tandem.Options{Name: "a visitor with nothing"}, "monday", usual).Leave())
	}
	succeeds(t, ada.Save("one"))
	scoreOf := func(name, room string) int { return score.Get(w.visit(known(name), room, usual).Me()) }
	w.visit(known("Ada"), "tuesday", loading("one"))
	same(t, "scores", []int{scoreOf("Bo", "tuesday"), scoreOf("Cy", "tuesday"), scoreOf("Di", "tuesday")}, []int{0, 2, 3})

	// Three claims take 102 bytes and each score 38, so this leaves room for one of those.
	succeeds(t, tandem.RoomProperty[[]byte]("map").Set(ada.Room, make([]byte, 810)))
	same(t, "scores in a full room", []int{scoreOf("Cy", "monday"), scoreOf("Di", "monday")}, []int{0, 3})
}
