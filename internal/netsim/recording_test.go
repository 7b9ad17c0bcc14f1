package netsim

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/table"
)

// inFolder moves the test to a new folder that holds the files.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAPacketMeetsTheLastRowAtOrBeforeIt(t *testing.T) {
	inFolder(t, map[string]string{"a.csv": "t,rtt_ms\n0,20\n0.1,\n0.2,60\n0.3,80\n"})
	path := mustParse(t, "a.csv").Up(1)
	expectArrivals(t, path, 0, 100, 10*ms)
	expectArrivals(t, path, 99*ms, 100, 109*ms)
	expectArrivals(t, path, 100*ms, 100)
	expectArrivals(t, path, 299*ms, 100, 329*ms)
	expectArrivals(t, path, 300*ms, 100, 310*ms) // the file repeats from its last row
	expectArrivals(t, mustParse(t, "a.csv,rtt=10ms").Up(1), 0, 100, 15*ms)
}

func TestFromSetsTheClockOfATrace(t *testing.T) {
	inFolder(t, map[string]string{"late.csv": "t,rtt_ms\n1000,20\n1001,40\n1002,60\n1003,20\n", "one.csv": "t,rtt_ms\n5,20\n"})
	link := mustParse(t, "late.csv")
	expectArrivals(t, link.From(1001*time.Second).Down(1), 0, 100, 20*ms)
	expectArrivals(t, link.From(999*time.Second).Down(1), 0, 100, 30*ms)
	expectArrivals(t, link.From(-time.Second).Down(1), 1001*time.Second, 100, 1001*time.Second+10*ms)
	expectArrivals(t, mustParse(t, "one.csv").From(-time.Hour).Down(1), 0, 100, 10*ms)
	if got := link.RoundTrip(); got != 40*ms {
		t.Errorf("the typical round trip is %v, want the median", got)
	}
}

func TestPacketsShareSpanAndWasteOpportunities(t *testing.T) {
	inFolder(t, map[string]string{"a.down": "10\n10\n30\n100\n", "a.up": "7\n"})
	link := mustParse(t, "a.down")
	path := link.Down(1)
	expectArrivals(t, path, 0, 2000-HeaderBytes, 10*ms)
	expectArrivals(t, path, 0, 1000-HeaderBytes, 10*ms)
	expectArrivals(t, path, 0, 0, 30*ms)
	expectArrivals(t, path, 30*ms, 0, 100*ms) // the rest of that opportunity has gone
	expectArrivals(t, path, 31*ms, fullSize, 110*ms)

	expectArrivals(t, link.Up(1), 0, 100, 7*ms)
	expectArrivals(t, link.From(-80*ms).Down(1), 0, 100, 10*ms)
	expectArrivals(t, mustParse(t, "a.down,rtt=40ms").Down(1), 0, 100, 30*ms)
}

func TestCapacityDownIsTheLeastTimeForABulk(t *testing.T) {
	inFolder(t, map[string]string{"a.down": "10\n10\n30\n100\n", "a.up": "7\n"})
	for _, c := range []struct {
		link        Link
		start, want time.Duration
		bytes       int
	}{
		{mustParse(t, "rate=1MB/s,rtt=1s"), ms, 5 * time.Second, 5e6},
		{mustParse(t, "a.down"), 0, 0, 0},
		{mustParse(t, "a.down"), 0, 10 * ms, 3000},
		{mustParse(t, "a.down"), 0, 30 * ms, 3001},
		{mustParse(t, "a.down").From(15 * ms), 5 * ms, 80 * ms, 3000},
		{mustParse(t, "a.down"), 0, 100 * time.Second, 6e6},
	} {
		if got := c.link.CapacityDown(c.start, c.bytes); got != c.want {
			t.Errorf("%d bytes from %v take %v, want %v", c.bytes, c.start, got, c.want)
		}
	}
}

// The reference steps through the opportunities and drains a real queue, as Mahimahi does.
func TestATraceAgreesWithAStepByStepQueue(t *testing.T) {
	const limit = 6000
	inFolder(t, map[string]string{"a.down": "0\n3\n3\n4\n20\n20\n", "a.up": "1\n"})
	opportunitiesAt := map[time.Duration]int{0: 3, 3 * ms: 2, 4 * ms: 1} // within each 20 ms
	path, random := mustParse(t, "a.down,queue=6kB").Down(1), rand.New(rand.NewPCG(1, 2))

	type waiting struct {
		left     int
		promised time.Duration
	}
	var queue []waiting
	queued := 0
	for now := -time.Second; now < 5*time.Second; now += ms {
		for room := 1500 * opportunitiesAt[(now+time.Second)%(20*ms)]; room > 0 && len(queue) > 0; {
			head := &queue[0]
			passed := min(room, head.left)
			room, queued, head.left = room-passed, queued-passed, head.left-passed
			if head.left == 0 {
				if head.promised != now {
					t.Fatalf("a packet left at %v, but Send said %v", now, head.promised)
				}
				queue = queue[1:]
			}
		}
		if random.IntN(3) > 0 {
			continue
		}
		size := HeaderBytes + random.IntN(2500)
		arrivals := path.Send(now, size-HeaderBytes)
		if fits := queued+size <= limit; fits != (len(arrivals) == 1) {
			t.Fatalf("at %v, %d bytes behind %d arrive at %v", now, size, queued, arrivals)
		} else if fits {
			queue, queued = append(queue, waiting{size, arrivals[0]}), queued+size
		}
	}
}

func TestRealRecordingsCarryAGameStream(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/data/links/*")
	if len(files) == 0 {
		t.Skip("no recordings in ../shared/data/links")
	}
	for _, file := range files {
		if extension := filepath.Ext(file); extension != ".csv" && extension != ".down" {
			continue
		}
		const packets = 20000
		path, arrived := mustParse(t, file).Down(1), 0
		for i := range packets {
			arrived += len(path.Send(time.Duration(i)*20*ms, 200))
		}
		expectNear(t, file+": the count delivered", float64(arrived), packets)
	}
}

// expectCausal fails if the link delivers a packet before it is sent.
func expectCausal(t *testing.T, link Link) {
	t.Helper()
	path := link.From(-time.Second).Down(1)
	for now := time.Duration(0); now < 3*time.Second; now += 70 * ms {
		for _, arrival := range path.Send(now, 1200) {
			if arrival < now {
				t.Fatalf("sent at %v, arrived at %v", now, arrival)
			}
		}
	}
}

func FuzzCapacityTrace(f *testing.F) {
	f.Add("0\n0\n# note\n 5\n\n604800000\n")
	f.Fuzz(func(t *testing.T, text string) {
		if trace, err := parseCapacityTrace("a.down", text); err == nil {
			expectCausal(t, Link{down: trace})
		}
	})
}

func FuzzPingTrace(f *testing.F) {
	f.Add("t,rtt_ms\n-4e9,20\n-3.99e9,\n")
	f.Add("t;rtt_ms\n0;20,5\n0;3\n0,1;\n")
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := table.Parse("a.csv", text, pingColumns...)
		if err != nil {
			return
		}
		if pings, err := newPingTrace(rows); err == nil {
			expectCausal(t, Link{pings: pings})
		}
	})
}
