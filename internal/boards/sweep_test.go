package boards

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/store"
)

func sweep(t *testing.T, b *Boards) {
	t.Helper()
	if err := b.Sweep(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestTheSecondSweepTakesAGhostThatNoScoreNames(t *testing.T) {
	s := new(store.Memory)
	b := open(t, s)
	must(b.Submit(t.Context(), run("ada", 3)))
	must(b.putGhost(t.Context(), coins, []byte("its node crashed")))
	sweep(t, b)
	expectGhosts(t, s, 2)
	sweep(t, b)
	expectGhosts(t, s, 1)
	expect(t, b, "ada=3")
}

func TestASweepSparesTheGhostOfALaterVersionsScore(t *testing.T) {
	s := new(store.Memory)
	b := open(t, s)
	must(b.putGhost(t.Context(), coins, []byte("run")))
	must(s.Put(t.Context(), store.Scores, coins.scoreKey(Entrant{Account: "ada"}), []byte{recordVersion + 1}, store.Absent))
	sweep(t, b)
	sweep(t, b)
	expectGhosts(t, s, 1)
}

func TestALaterVersionsGhostAsksForAnUpgradeAndIsNotSwept(t *testing.T) {
	s := new(store.Memory)
	b := open(t, s)
	must(s.Put(t.Context(), store.Ghosts, coins.ghostKey(7), []byte{ghostVersion + 1}, store.Absent))
	sweep(t, b)
	sweep(t, b)
	if _, err := b.Ghost(t.Context(), coins, 7); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("the error is %v", err)
	}
}
