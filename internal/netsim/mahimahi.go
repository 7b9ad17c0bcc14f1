package netsim

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/table"
)

const (
	opportunityBytes = 1500
	maxTraceLength   = 7 * 24 * time.Hour
)

// A capacityTrace is a Mahimahi file: the times at which 1,500 bytes may pass.
// It repeats from its last time, and its opportunities are numbered on through
// every lap.
type capacityTrace struct {
	times []time.Duration
}

func readMahimahi(downPath string) (Link, error) {
	down, err := readCapacityTrace(downPath)
	if err != nil {
		return Link{}, err
	}
	extension := filepath.Ext(downPath)
	upPath := strings.TrimSuffix(downPath, extension) + ".up"
	if extension == ".DOWN" && !exists(upPath) {
		upPath = strings.TrimSuffix(downPath, extension) + ".UP"
	}
	if !exists(upPath) {
		return Link{}, fmt.Errorf("%s needs %s beside it, for the way to the server; copy the .down file to use it both ways", downPath, upPath)
	}
	up, err := readCapacityTrace(upPath)
	return Link{up: up, down: down, files: [2]string{downPath, upPath}}, err
}

func readCapacityTrace(path string) (*capacityTrace, error) {
	text, err := table.ReadText(path)
	if err != nil {
		return nil, err
	}
	return parseCapacityTrace(path, text)
}

func parseCapacityTrace(file, text string) (*capacityTrace, error) {
	var times []time.Duration
	var last time.Duration
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		ms, err := strconv.ParseInt(line, 10, 64)
		if err != nil || ms < 0 || ms > maxTraceLength.Milliseconds() {
			return nil, fmt.Errorf("%s:%d: %s is not a time in a Mahimahi trace; each line is a whole number of milliseconds, from 0 to a week",
				file, number, table.Quote(line))
		}
		at := time.Duration(ms) * time.Millisecond
		if at < last {
			return nil, fmt.Errorf("%s:%d: the time goes back from %d to %d; sort the lines", file, number, last.Milliseconds(), ms)
		}
		times, last = append(times, at), at
	}
	if last == 0 {
		return nil, fmt.Errorf("%s lasts no time; a Mahimahi trace needs a line above 0", file)
	}
	return &capacityTrace{times}, nil
}

func (c *capacityTrace) period() time.Duration { return c.times[len(c.times)-1] }

// meanRate is in bytes a second.
func (c *capacityTrace) meanRate() float64 {
	return float64(len(c.times)) * opportunityBytes / c.period().Seconds()
}

// firstAfter returns the first opportunity that a packet sent at t can use.
// As in Mahimahi, those at t itself have gone.
func (c *capacityTrace) firstAfter(t time.Duration) int64 {
	laps, phase := floorDivide(t, c.period())
	return laps*int64(len(c.times)) + int64(countUpTo(c.times, phase))
}

func (c *capacityTrace) timeOf(opportunity int64) time.Duration {
	laps, i := floorDivide(opportunity, int64(len(c.times)))
	return time.Duration(laps)*c.period() + c.times[i]
}
