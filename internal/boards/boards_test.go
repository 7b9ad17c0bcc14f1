package boards

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
	"github.com/tandem/tandem/internal/store"
)

var coins = ID{App: "game", Name: "coins"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t testing.TB, s store.Store) *Boards {
	b := must(Open(t.Context(), Config{Store: s, Limits: limits.Defaults(), Rand: rand.Reader}))
	t.Cleanup(b.Close)
	return b
}

// run has a ghost that says whose score, and which, it came with.
func run(account string, value float64) Submission {
	return Submission{Board: coins, Entrant: Entrant{Account: account}, Name: account, Value: value, Ghost: fmt.Append(nil, account, "=", value)}
}

// expect also checks that every score has its own ghost.
func expect(t *testing.T, b *Boards, want ...string) {
	t.Helper()
	var got []string
	for _, s := range must(b.Page(t.Context(), coins, Query{})).Scores {
		line := fmt.Sprint(s.Name, "=", s.Value)
		if ghost, err := b.Ghost(t.Context(), coins, s.Ghost); string(ghost) != line {
			t.Errorf("%s has the ghost %q, %v", line, ghost, err)
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the board has %v, not %v", got, want)
	}
}

func expectGhosts(t *testing.T, s store.Store, want int) {
	t.Helper()
	if got := len(must(s.Keys(t.Context(), store.Ghosts, ""))); got != want {
		t.Errorf("the store has %d ghosts, not %d", got, want)
	}
}

// A meddler lets a test stand between Boards and each write.
type meddler struct {
	store.Store
	put func(b store.Bucket, write func() error) error
}

func (m *meddler) Put(ctx context.Context, b store.Bucket, key string, value []byte, expect store.Revision) (revision store.Revision, err error) {
	write := func() error {
		revision, err = m.Store.Put(ctx, b, key, value, expect)
		return err
	}
	if m.put == nil {
		err = write()
	} else {
		err = m.put(b, write)
	}
	return revision, err
}

// A laggard tells its follower nothing until it is asked to catch up.
type laggard struct {
	store.Store
	store.Follower
	tell func(store.Entry)
	held []store.Entry
	err  error
}

func (l *laggard) Follow(ctx context.Context, b store.Bucket, f func(store.Entry)) (store.Follower, error) {
	l.tell, l.Follower = f, must(l.Store.Follow(ctx, b, func(e store.Entry) { l.held = append(l.held, e) }))
	return l, nil
}

func (l *laggard) CatchUp(context.Context) error {
	for ; len(l.held) > 0 && l.err == nil; l.held = l.held[1:] {
		l.tell(l.held[0])
	}
	return l.err
}

func TestANodeThatLagsStillShowsEveryAcknowledgedScoreOrFails(t *testing.T) {
	shared := new(store.Memory)
	lag := &laggard{Store: shared}
	quick, slow := open(t, shared), open(t, lag)
	must(quick.Submit(t.Context(), run("zed", 5)))
	if s := must(slow.Submit(t.Context(), run("ada", 5))); s.Best.Rank != 2 || s.Total != 2 {
		t.Errorf("second with an equal score, she stands at %+v", s)
	}
	if s := must(slow.Submit(t.Context(), run("ada", 6))); s.Best.Rank != 1 || s.Total != 2 {
		t.Errorf("with the best score, she stands at %+v", s)
	}
	must(quick.Submit(t.Context(), run("bo", 9)))
	expect(t, slow, "bo=9", "ada=6", "zed=5")

	lag.err = context.DeadlineExceeded
	if _, err := slow.Page(t.Context(), coins, Query{}); !errors.Is(err, lag.err) {
		t.Errorf("cut off, it answers %v", err)
	}
}

func TestOfTwoNodesThatRaceTheBetterScoreStays(t *testing.T) {
	for rival, want := range map[float64]string{3: "ada=5", 5: "ada=5", 8: "ada=8"} {
		shared := new(store.Memory)
		slow := &meddler{Store: shared}
		one, other := open(t, slow), open(t, shared)
		slow.put = func(b store.Bucket, write func() error) error {
			if b == store.Scores {
				slow.put = nil
				must(other.Submit(t.Context(), run("ada", rival)))
			}
			return write()
		}
		if s := must(one.Submit(t.Context(), run("ada", 5))); s.Improved != (rival < 5) || s.Best.Value != max(rival, 5) {
			t.Errorf("against %v she stands at %+v", rival, s)
		}
		expect(t, one, want)
		expectGhosts(t, shared, 1)
	}
}

func TestManySubmitAtOnce(t *testing.T) {
	shared := new(store.Memory)
	var all sync.WaitGroup
	for node := range 4 {
		b := open(t, shared)
		all.Go(func() {
			for i := range 200 {
				err := error(fault.Conflict)
				for errors.Is(err, fault.Conflict) {
					_, err = b.Submit(t.Context(), run("ada", float64(i*4+node)))
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	all.Wait()
	expect(t, open(t, shared), "ada=799")
	expectGhosts(t, shared, 1)
}

func TestAStoreThatFailsNeverPartsAScoreFromItsGhost(t *testing.T) {
	silence := errors.New("no answer")
	for _, c := range []struct {
		name    string
		bucket  store.Bucket
		written bool
		cause   error
		code    fault.Code
		board   string
		ghosts  int
	}{
		{"no room for the ghost", store.Ghosts, false, store.ErrFull, fault.Unavailable, "ada=1", 1},
		{"no room for the score", store.Scores, false, store.ErrFull, fault.Unavailable, "ada=1", 1},
		{"the ghost's answer is lost", store.Ghosts, true, silence, fault.Unavailable, "ada=1", 1},
		{"a write that is sent twice meets itself", store.Scores, true, store.ErrConflict, "", "ada=2", 2},
		{"the score is lost", store.Scores, false, silence, fault.OutcomeUnknown, "ada=1", 2},
		{"the score's answer is lost", store.Scores, true, silence, fault.OutcomeUnknown, "ada=2", 2},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := &meddler{Store: new(store.Memory)}
			b := open(t, s)
			must(b.Submit(t.Context(), run("ada", 1)))
			s.put = func(bucket store.Bucket, write func() error) error {
				if bucket != c.bucket {
					return write()
				}
				if c.written {
					_ = write()
				}
				return c.cause
			}
			if _, err := b.Submit(t.Context(), run("ada", 2)); (err == nil) != (c.code == "") || err != nil && store.Fault("", err).Code != c.code {
				t.Errorf("the error is %v", err)
			}
			expect(t, b, c.board)
			expectGhosts(t, s, c.ghosts)
			s.put = nil
			must(b.Submit(t.Context(), run("ada", 2)))
			expect(t, b, "ada=2")
		})
	}
}

func TestAFencedRoomStoresNothing(t *testing.T) {
	s := new(store.Memory)
	b, late := open(t, s), run("ada", 1)
	late.Fence = func(context.Context) error { return fault.RoomClosed }
	if _, err := b.Submit(t.Context(), late); !errors.Is(err, fault.RoomClosed) {
		t.Errorf("the error is %v", err)
	}
	expect(t, b)
	expectGhosts(t, s, 0)
}

func TestTiesKeepTheirOrderThroughABackup(t *testing.T) {
	old, restored := new(store.Memory), new(store.Memory)
	b := open(t, old)
	for _, account := range []string{"cy", "bo", "cy"} {
		must(b.Submit(t.Context(), run(account, 1)))
	}
	for _, bucket := range store.Buckets {
		for _, key := range must(old.Keys(t.Context(), bucket, "")) {
			must(restored.Put(t.Context(), bucket, key, must(old.Get(t.Context(), bucket, key)).Value, store.Absent))
		}
	}
	b = open(t, restored)
	must(b.Submit(t.Context(), run("ada", 1)))
	expect(t, b, "cy=1", "bo=1", "ada=1")
}

func TestMinusZeroIsZero(t *testing.T) {
	if s := must(open(t, new(store.Memory)).Submit(t.Context(), run("ada", math.Copysign(0, -1)))); math.Signbit(s.Best.Value) {
		t.Error("the sign is kept")
	}
}

func TestALaterVersionsRecordIsLeftOutAndNotOverwritten(t *testing.T) {
	s := new(store.Memory)
	b, ada := open(t, s), Entrant{Account: "ada"}
	must(s.Put(t.Context(), store.Scores, coins.scoreKey(ada), []byte{recordVersion + 1}, store.Absent))
	if _, err := b.Submit(t.Context(), run("ada", 1)); !errors.Is(err, fault.WrongVersion) {
		t.Errorf("the error is %v", err)
	}
	expect(t, b)
	if err := b.Delete(t.Context(), coins, ada); err != nil {
		t.Error(err)
	}
}

func TestAnOperatorListsDeletesAndClears(t *testing.T) {
	s := new(store.Memory)
	b, elsewhere := open(t, s), run("ada", 1)
	elsewhere.Board.App = "another"
	for _, submission := range []Submission{run("ada", 1), run("bo", 2), run("cheat", 99), elsewhere} {
		must(b.Submit(t.Context(), submission))
	}
	if list := must(b.List(t.Context(), "")); !slices.Equal(list, []Summary{{elsewhere.Board, 1}, {coins, 3}}) {
		t.Errorf("the list is %v", list)
	}
	for _, want := range []error{nil, fault.NotFound} {
		if err := b.Delete(t.Context(), coins, Entrant{Account: "cheat"}); !errors.Is(err, want) {
			t.Errorf("deleting gives %v, not %v", err, want)
		}
	}
	expect(t, b, "bo=2", "ada=1")
	if deleted, list := must(b.Clear(t.Context(), coins)), must(b.List(t.Context(), "game")); deleted != 2 || len(list) > 0 {
		t.Errorf("%d are deleted, and %v is left", deleted, list)
	}
	expectGhosts(t, s, 1)
}

func TestAScoreThatComesWhileABoardIsClearedKeepsItsGhost(t *testing.T) {
	shared := new(store.Memory)
	slow := &meddler{Store: shared}
	b := open(t, slow)
	slow.put = func(bucket store.Bucket, write func() error) error {
		if bucket == store.Scores {
			slow.put = nil
			must(b.Clear(t.Context(), coins))
		}
		return write()
	}
	must(b.Submit(t.Context(), run("ada", 1)))
	expect(t, b, "ada=1")
}

func TestAroundStaysWithinTheBoard(t *testing.T) {
	b := open(t, new(store.Memory))
	for rank := 1; rank <= 9; rank++ {
		must(b.Submit(t.Context(), run(strconv.Itoa(rank), float64(-rank))))
	}
	for account, want := range map[string][]int{"1": {1, 2, 3}, "5": {4, 5, 6}, "9": {7, 8, 9}, "stranger": nil} {
		page := must(b.Page(t.Context(), coins, Query{Who: Entrant{Account: account}, Around: true, Count: 3}))
		if !slices.EqualFunc(page.Scores, want, func(s protocol.Score, rank int) bool { return s.Rank == rank }) {
			t.Errorf("around %s is %v", account, page)
		}
	}
}

func TestTheLongestMatchGivesTheRule(t *testing.T) {
	all, laps, one := Rule{HeadlessOnly: true}, Rule{LowerWins: true}, Rule{HostOnly: true}
	rules := Rules{"*": all, "lap/*": laps, "lap/cup": one}
	for name, want := range map[string]Rule{"coins": all, "lap": all, "lap/": laps, "lap/cups": laps, "lap/cup": one} {
		if got, _ := rules.find(name); got != want {
			t.Errorf("%s has %+v", name, got)
		}
	}
	if checkRules(map[string]Rules{"game": {"lap/*/x": {}}}) == nil {
		t.Error("a star in the middle is taken")
	}
}
