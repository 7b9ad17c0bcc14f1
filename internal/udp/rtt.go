package udp

import "time"

// A floor is the least of the samples from the last one or two floorPeriods.
type floor struct {
	current, previous time.Duration
	turnAt            time.Duration
}

func newFloor(now, sample time.Duration) floor { return floor{sample, sample, now + floorPeriod} }

func (f *floor) add(now, sample time.Duration) {
	if now >= f.turnAt {
		f.previous, f.current, f.turnAt = f.current, sample, now+floorPeriod
	}
	f.current = min(f.current, sample)
}

func (f *floor) value() time.Duration { return min(f.current, f.previous) }

// An rttEstimate follows RFC 9002, section 5. Its samples never include the
// time for which an ack was held.
type rttEstimate struct {
	latest, smoothed, deviation time.Duration
	least                       floor
	measured                    bool
}

func newRTT(guess time.Duration) rttEstimate {
	return rttEstimate{latest: guess, smoothed: guess, deviation: guess / 2, least: newFloor(0, guess)}
}

func (r *rttEstimate) add(now, sample time.Duration) {
	if !r.measured {
		*r = rttEstimate{smoothed: sample, deviation: sample / 2, least: newFloor(now, sample), measured: true}
	}
	r.latest = sample
	r.least.add(now, sample)
	r.deviation += ((r.smoothed - sample).Abs() - r.deviation) / 4
	r.smoothed += (sample - r.smoothed) / 8
}
