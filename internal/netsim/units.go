package netsim

import (
	"errors"
	"strconv"
	"strings"
	"time"
)

// The bounds keep every sum of times far from overflow.
const (
	maxDelay = time.Hour
	minRate  = 1e3 / 8 // bytes a second
	maxRate  = 1e12 / 8
	maxQueue = 1e9 // bytes
)

var prefixes = map[string]float64{"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30}

// splitUnit parts "2.5 mbit" into a number, which is never negative, and its unit.
func splitUnit(text string) (number float64, unit string, ok bool) {
	unit = strings.TrimLeft(text, "0123456789.")
	number, err := strconv.ParseFloat(text[:len(text)-len(unit)], 64)
	return number, strings.TrimSpace(unit), err == nil
}

func parseDelay(text string) (time.Duration, error) {
	delay, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(text, " ", "")))
	switch {
	case err != nil:
		return 0, errors.New("give a time with its unit, such as 100ms")
	case delay < 0 || delay > maxDelay:
		return 0, errors.New("give a time from 0 to 1h")
	}
	return delay, nil
}

func parseShare(text string) (float64, error) {
	// A bare 0.5 could be half of the packets or half a percent. Only 0 is safe.
	percent, unit, ok := splitUnit(text)
	if hasUnit := unit == "%" || unit == "" && percent == 0; !ok || !hasUnit || percent > 100 {
		return 0, errors.New("give a percentage from 0 to 100 with its sign, such as 5%")
	}
	return percent / 100, nil
}

func parseBurst(text string) (float64, error) {
	packets, unit, ok := splitUnit(text)
	if !ok || unit != "" || packets < 1 {
		return 0, errors.New("give the mean number of packets lost in a row, 1 or more, such as 3")
	}
	return packets, nil
}

func parseRate(text string) (bytesPerSecond float64, err error) {
	number, unit, ok := splitUnit(text)
	scale, known := rateUnit(unit)
	switch rate := number * scale; {
	case !ok || !known:
		return 0, errors.New("give a rate with its unit, such as 2mbit, 500kbit/s or 1MB/s")
	case rate < minRate || rate > maxRate:
		return 0, errors.New("give a rate from 1kbit to 1000gbit; for a dead link use loss=100%")
	default:
		return rate, nil
	}
}

// rateUnit returns a unit's bytes a second. As usual, B is a byte and b is a bit.
func rateUnit(unit string) (scale float64, known bool) {
	size := strings.TrimSuffix(strings.TrimSuffix(unit, "/s"), "ps")
	prefix, isBits := strings.CutSuffix(strings.TrimSuffix(strings.ToLower(size), "s"), "bit")
	switch {
	case isBits:
		scale = 1.0 / 8
	case strings.HasSuffix(size, "b") && size != unit: // a bare "mb" is too often meant as bytes
		prefix, scale = strings.TrimSuffix(size, "b"), 1.0/8
	case strings.HasSuffix(size, "B"):
		prefix, scale = strings.TrimSuffix(size, "B"), 1
	}
	scale *= prefixes[strings.ToLower(prefix)]
	return scale, scale > 0
}

func parseQueue(text string) (queueSize, error) {
	if drain, err := parseDelay(text); err == nil && drain > 0 {
		return queueSize{drain: drain}, nil
	}
	number, unit, ok := splitUnit(text)
	prefix, isBytes := strings.CutSuffix(strings.ToLower(unit), "b")
	if bytes := number * prefixes[prefix]; ok && isBytes && 1 <= bytes && bytes <= maxQueue {
		return queueSize{bytes: bytes}, nil
	}
	return queueSize{}, errors.New("give a time up to 1h or a size up to 1GB, above 0, such as 200ms or 64kB")
}
