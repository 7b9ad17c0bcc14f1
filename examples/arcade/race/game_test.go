package race

import (
	"slices"
	"testing"
	"time"

	"github.com/tandem/tandem/examples/arcade/kit"
	"github.com/tandem/tandem/examples/arcade/kit/kittest"
	"github.com/tandem/tandem/match"
	"github.com/tandem/tandem/motion"
	"github.com/tandem/tandem/tandemtest"
)

func mobileTable(t *testing.T, brief bool) *kittest.Table {
	return kittest.NewTable(t, Game, kittest.Options{Brief: brief, Sim: tandemtest.Options{Seed: 1, Link: "mobile"}})
}

func (s *session) hero() *runner { return s.runners.Body(s.seats[0].Object) }

func TestTheBestOfARoundsRunsCountsAndPointsGoByRank(t *testing.T) {
	table := mobileTable(t, false)
	ada, _, _ := table.Bot("Ada"), table.Bot("Bo"), table.Player("Idle")
	s := of(ada.Session)
	kittest.Reach(table, &s.rounds, match.Playing)
	var runs []time.Duration
	table.Until(s.rounds.Remaining()-time.Second, func() bool {
		if r := s.hero(); r.Finished && !slices.Contains(runs, r.time()) {
			runs = append(runs, r.time())
		}
		return false
	})
	ada.Hold(kit.Controls{X: kit.Button{Down: true}})
	kittest.Reach(table, &s.rounds, match.Results)

	if best, _ := s.rounds.Result(ada.Room.Me()); len(runs) < 2 || best != slices.Min(runs) {
		t.Errorf("Ada ran %v, and %v counts", runs, best)
	}
	lines := s.Board().Lines
	if lines[0].Cells[1] != "10" || lines[1].Cells[1] != "8" || lines[2].Cells[1] != "0" || lines[2].Player.Name() != "Idle" {
		t.Errorf("the board is %v", lines)
	}
}

func TestEveryLevelComesInTurnWithLoadingAndAWarmUp(t *testing.T) {
	table := mobileTable(t, true)
	s := of(table.Bot("Ada").Session)
	var looks []*look
	for range 5 {
		for _, phase := range []match.Phase{match.Loading, match.WarmUp, match.Countdown, match.Playing, match.Results} {
			kittest.Reach(table, &s.rounds, phase)
		}
		if looks = append(looks, s.course.look); s.rounds.Standings()[0].Gained != 10 {
			t.Errorf("Ada did not finish %s", s.course.name)
		}
	}
	if !slices.Equal(looks, []*look{&desert, &arctic, &forest, &city, &desert}) {
		t.Error("the levels did not come in turn")
	}
}

func TestRetryPutsARunnerAtTheStartOnEveryScreen(t *testing.T) {
	table := mobileTable(t, false)
	ada, bo := table.Player("Ada"), table.Player("Bo")
	kittest.Reach(table, &of(ada.Session).rounds, match.WarmUp)
	seenByBo := func() float64 {
		at, _ := of(bo.Session).Place(bo.Room.Player(ada.Room.Me().ID()))
		return at.X
	}
	ada.Hold(kit.Controls{Move: motion.Vec2{X: 1}})
	if table.Run(3 * time.Second); seenByBo() < 20 {
		t.Fatalf("Bo sees Ada at %v", seenByBo())
	}
	ada.Hold(kit.Controls{X: kit.Button{Down: true}})
	if table.Run(2 * time.Second); seenByBo() != atStart(0).Pos.X || of(ada.Session).hero().time() != 0 {
		t.Errorf("Bo sees Ada at %v, and her clock says %v", seenByBo(), of(ada.Session).hero().time())
	}
}

func TestYourBestRunComesBackAsAGhostOnTheNextVisit(t *testing.T) {
	table := mobileTable(t, false)
	ada := table.Bot("Ada")
	first := of(ada.Session)
	kittest.Reach(table, &first.rounds, match.Results)
	best := first.record.time

	table = mobileTable(t, false)
	again := table.Bot("Ada")
	again.Store[recordKey(courses[0])] = ada.Store[recordKey(courses[0])]
	table.Run(3 * time.Second)
	kept := of(again.Session).record
	if kept.ghost == nil || kept.time != best {
		t.Fatalf("her best was %v, and the record is %+v", best, kept)
	}
	if x := kept.ghost.At(best).Position.X; x < courses[0].finish-0.05 || x > courses[0].finish+0.05 {
		t.Errorf("at her time the ghost is at %v, and the finish at %v", x, courses[0].finish)
	}
	if !slices.Contains(again.Draw(1280, 720).Texts, "your best") {
		t.Error("the ghost is not drawn")
	}
}

func TestADamagedGhostIsReplacedByTheNextFinish(t *testing.T) {
	table := mobileTable(t, true)
	ada := table.Bot("Ada")
	sprint := courses[len(courses)/2]
	ada.Store[recordKey(sprint)] = []byte("TGHO and then nonsense")
	kittest.Reach(table, &of(ada.Session).rounds, match.Results)
	if loadRecord(ada.Store, sprint).ghost == nil {
		t.Error("there is still no ghost")
	}
}

func TestTheRoundGoesOnWhenTheHostIsKilled(t *testing.T) {
	table := mobileTable(t, false)
	host, bo := table.Bot("Ada"), table.Bot("Bo")
	s := of(bo.Session)
	kittest.Reach(table, &s.rounds, match.Playing)
	round := s.rounds.State()
	table.Run(5 * time.Second)
	host.Kill()
	if table.Run(30 * time.Second); !bo.Room.IsHost() || s.rounds.State() != round {
		t.Fatalf("the round was %+v and is %+v", round, s.rounds.State())
	}
	kittest.Reach(table, &s.rounds, match.Results)
	if line := s.rounds.Standings()[0]; line.Player != bo.Room.Me() || line.Points != 10 {
		t.Errorf("the first line is %+v", line)
	}
	kittest.Reach(table, &s.rounds, match.WarmUp)
}

func TestAFriendDropsInOnTheCouchGetsAViewAndDropsOut(t *testing.T) {
	table := mobileTable(t, false)
	ada, online := table.Bot("Ada"), table.Bot("Bo")
	kittest.Reach(table, &of(ada.Session).rounds, match.Playing)
	friend, err := ada.Room.AddPlayer("Cy").Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	seen := func() bool {
		_, shown := of(online.Session).Place(online.Room.Player(friend.ID()))
		return shown
	}
	if !table.Until(2*time.Second, seen) || len(of(ada.Session).seats) != 2 {
		t.Fatal("Cy is not running after two seconds")
	}
	if !table.Until(time.Minute, func() bool { _, has := of(ada.Session).rounds.Result(friend); return has }) {
		t.Error("Cy got no time")
	}
	friend.Leave()
	if table.Run(2 * time.Second); len(slices.Collect(online.Room.Objects())) != 2 || len(of(ada.Session).seats) != 1 {
		t.Error("Cy's runner has stayed behind")
	}
}
