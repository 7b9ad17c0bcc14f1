package boards

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/tandem/tandem/internal/store"
)

const benchScores = 100_000

// Accounts are as long as anonymous ones.
func benchEntrant(i int) Entrant { return Entrant{Account: fmt.Sprintf("anon:%020d", i)} }

func filledStore(b *testing.B) (*store.Memory, *rand.Rand) {
	s, random := new(store.Memory), rand.New(rand.NewPCG(1, 0))
	for i := range benchScores {
		r := record{value: random.Float64(), turn: uint64(i), ghost: 1, name: "Player 12345"}
		must(s.Put(b.Context(), store.Scores, coins.scoreKey(benchEntrant(i)), r.encode(), store.Absent))
	}
	return s, random
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkRank finds a player's rank among 100,000, with the ten scores around it.
func BenchmarkRank(b *testing.B) {
	s, random := filledStore(b)
	before := heap()
	boards := open(b, s)
	bytes := heap() - before
	for b.Loop() {
		page := must(boards.Page(b.Context(), coins, Query{Who: benchEntrant(random.IntN(benchScores)), Around: true, Count: 10}))
		if page.Rank == 0 || len(page.Scores) != 10 {
			b.Fatalf("the page is %v", page)
		}
	}
	b.ReportMetric(bytes/benchScores, "bytes/score")
}

// BenchmarkSubmit improves one of 100,000 scores, in a store with no disk.
func BenchmarkSubmit(b *testing.B) {
	s, random := filledStore(b)
	boards, best := open(b, s), 1.0
	for b.Loop() {
		best++
		if !must(boards.Submit(b.Context(), Submission{Board: coins, Entrant: benchEntrant(random.IntN(benchScores)), Value: best})).Improved {
			b.Fatal("the score did not improve")
		}
	}
}

// BenchmarkOpen indexes 100,000 scores, as a node does when it starts.
func BenchmarkOpen(b *testing.B) {
	s, _ := filledStore(b)
	for b.Loop() {
		must(Open(b.Context(), Config{Store: s})).Close()
	}
}
