package natsstore

import (
	"strconv"
	"testing"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/store/storetest"
)

func BenchmarkCheckpoint(b *testing.B) {
	s, value := opened(b, Options{Data: b.TempDir()}), storetest.Noise(1, 1<<10)
	var revisions [1000]store.Revision
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(revisions) {
		revisions[i] = storetest.Put(b, s, store.Checkpoints, store.Key("app", strconv.Itoa(i)), value, revisions[i])
	}
}

func BenchmarkLargeValue(b *testing.B) {
	s, value := opened(b, Options{Data: b.TempDir()}), storetest.Noise(1, 32<<20)
	b.SetBytes(int64(len(value)))
	for b.Loop() {
		storetest.Holds(b, s, store.Saves, "_", value, storetest.Put(b, s, store.Saves, "_", value, store.Any))
	}
}

func BenchmarkScores(b *testing.B) {
	data := b.TempDir()
	s, value := opened(b, Options{Data: data}), storetest.Noise(1, 64)
	for i := range 100_000 {
		storetest.Put(b, s, store.Scores, store.Key("app", "level", strconv.Itoa(i)), value, store.Absent)
	}
	b.Run("FollowAll", func(b *testing.B) {
		for b.Loop() {
			told := 0
			follower, err := s.Follow(b.Context(), store.Scores, func(store.Entry) { told++ })
			if err != nil || told != 100_000 {
				b.Fatal(told, err)
			}
			follower.Stop()
		}
	})
	b.Run("CatchUp", func(b *testing.B) {
		for mirror := storetest.Follow(b, s, store.Scores); b.Loop(); {
			storetest.Want(b, mirror.CatchUp(b.Context()), nil)
		}
	})
	b.Run("Improve", func(b *testing.B) {
		for i := 0; b.Loop(); i = (i + 7919) % 100_000 {
			storetest.Put(b, s, store.Scores, store.Key("app", "level", strconv.Itoa(i)), value, store.Any)
		}
	})
	s.Close()
	b.Run("Open", func(b *testing.B) {
		for b.Loop() {
			opened(b, Options{Data: data}).Close()
		}
	})
}
