package load

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/server"
)

func TestATallyCountsWhatIsMissingAndNothingElse(t *testing.T) {
	c := Config{Rate: 20, Duration: 10 * time.Second}
	const from = 5 * time.Second
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		phase := time.Duration(random.Int64N(int64(c.period())))
		count := func(lost func(beat time.Duration) bool) int {
			var counted tally
			for beat := phase; beat < 20*time.Second; beat += c.period() {
				if written := beat - time.Duration(random.Int64N(int64(frame))); !lost(beat) {
					counted.add(&c, from, written)
				}
			}
			return counted.count
		}
		between := func(start, end time.Duration) func(time.Duration) bool {
			return func(beat time.Duration) bool { return start <= beat && beat < end }
		}
		if whole, gap := count(between(0, 0)), count(between(8*time.Second, 9*time.Second)); whole != 200 || gap != 180 {
			t.Fatalf("phase %v: %d with no loss, and %d with a second lost", phase, whole, gap)
		}
		if late := count(between(0, from+time.Second)); late < 180 || late > 182 {
			t.Fatalf("phase %v: %d with the first second lost", phase, late)
		}
	}
}

func TestQuantilesComeFromAllWorkers(t *testing.T) {
	var low, high histogram
	for i := range time.Duration(50) {
		low.add(i * time.Millisecond)
		high.add((50 + i) * time.Millisecond)
	}
	low.merge(high)
	if median, top := low.quantile(0.5), low.quantile(0.99); median != 49*time.Millisecond+ageStep || top != 98*time.Millisecond+ageStep {
		t.Errorf("the median is %v and the 99th percentile %v", median, top)
	}
}

func smallRun(t *testing.T) Config {
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return Config{
		Address: srv.Addr(), Clients: 7, RoomSize: 4, Rate: 20, Size: 32,
		WarmUp: 100 * time.Millisecond, Duration: time.Second, Progress: func(string) {},
	}
}

func TestARunCountsEachReceiverOfAPartlyFilledRoomToo(t *testing.T) {
	c := smallRun(t)
	var lines []string
	c.Progress = func(line string) { lines = append(lines, line) }
	report, err := Run(t.Context(), c)
	if err != nil || report.Rooms != 2 || report.Expected != (4*3+3*2)*20 || report.Delivered == 0 || report.Delivered > report.Expected {
		t.Errorf("got %+v, %v", report, err)
	}
	if !slices.Contains(lines, "measuring") {
		t.Errorf("the progress was %q", lines)
	}
}

func TestARunThatCannotWorkSaysWhy(t *testing.T) {
	c := smallRun(t)
	c.Size = 901
	if _, err := Run(t.Context(), c); !errors.Is(err, tandem.ErrTooLarge) {
		t.Errorf("a value over the limit gave %v", err)
	}
	c.Rate = 0
	if _, err := Run(t.Context(), c); err == nil || !strings.Contains(err.Error(), "--rate") {
		t.Errorf("no rate gave %v", err)
	}
}
