package replay_test

import (
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/tandemtest"
)

// anHour records 8 players who stream 32 bytes that do not compress, at 20 Hz.
func anHour(b *testing.B) string {
	sim := tandemtest.New(b, tandemtest.Options{FrameRate: 20, RecordTo: b.TempDir()})
	noise := tandem.Stream[[]byte]("noise")
	for range 8 {
		client := sim.Connect(tandem.Options{})
		room, err := client.JoinOrCreate("Dogs", tandem.RoomOptions{}).Wait(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		object, _ := room.Spawn("noise", tandem.SpawnOptions{}).Wait(b.Context())
		value, random := make([]byte, 32), rand.NewChaCha8([32]byte{byte(object.ID())})
		client.OnFrame(func() {
			_, _ = random.Read(value)
			if _ = noise.Set(object, value); value[0] < 4 {
				best.Set(room.Me(), int(value[1]))
			}
		})
	}
	sim.Run(time.Hour)
	return sim.FinishRecordings()[0]
}

func BenchmarkAnHourOf8Players(b *testing.B) {
	path := anHour(b)
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			open(b, path).Close()
		}
		info, _ := os.Stat(path)
		b.ReportMetric(float64(info.Size())/1e6, "MB")
	})
	b.Run("seek", func(b *testing.B) {
		r, random := open(b, path), rand.New(rand.NewPCG(1, 2))
		r.Advance(0)
		var slowest time.Duration
		for b.Loop() {
			began := time.Now()
			seek(b, r, time.Duration(random.Int64N(int64(time.Hour))))
			slowest = max(slowest, time.Since(began))
		}
		b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
	})
	b.Run("play", func(b *testing.B) {
		r, values := open(b, path), 0
		tandem.On(r.Room(), func(tandem.Streamed) { values++ })
		for b.Loop() {
			seek(b, r, 0)
			r.Advance(r.Duration())
		}
		b.ReportMetric(float64(values/b.N), "values")
	})
}
