package netsim

import (
	"errors"
	"fmt"
	"strings"
)

// with returns the link changed by figures such as "rtt=100ms,loss=5%".
// Of two figures with one name, the later holds.
func (l Link) with(figures string) (Link, error) {
	given := map[string]bool{}
	for figure := range strings.SplitSeq(figures, ",") {
		if figure = strings.TrimSpace(figure); figure == "" {
			continue
		}
		name, value, ok := strings.Cut(figure, "=")
		if !ok {
			return Link{}, fmt.Errorf("link figure %q is not NAME=VALUE; put a preset or file first, and write decimals with a point, as in wifi,loss=0.5%%", figure)
		}
		name = strings.ToLower(strings.TrimSpace(name))
		if err := l.set(name, strings.TrimSpace(value)); err != nil {
			return Link{}, fmt.Errorf("link figure %q: %w", figure, err)
		}
		given[name] = true
	}
	if err := l.reconcile(given); err != nil {
		return Link{}, err
	}
	return l, nil
}

func (l *Link) set(name, value string) (err error) {
	switch name {
	case "rtt":
		l.rtt, err = parseDelay(value)
	case "jitter":
		l.jitter, err = parseDelay(value)
	case "loss":
		l.loss, err = parseShare(value)
	case "dup":
		l.dup, err = parseShare(value)
	case "burst":
		l.burst, err = parseBurst(value)
	case "rate":
		l.rate, err = parseRate(value)
	case "queue":
		l.queue, err = parseQueue(value)
	default:
		err = errors.New("unknown name; use rtt, jitter, loss, burst, dup, rate or queue")
	}
	return err
}

// reconcile refuses figures that would be ignored or cannot hold together.
func (l *Link) reconcile(given map[string]bool) error {
	switch {
	case given["burst"] && !given["loss"] && l.loss == 0:
		return errors.New("the link has a burst but no loss; add one, such as loss=5%")
	case given["queue"] && l.rate == 0 && l.down == nil:
		return errors.New("the link has a queue but no rate; add one, such as rate=2mbit")
	case given["rate"] && l.down != nil:
		return errors.New("a Mahimahi trace sets the link's capacity; remove rate")
	}
	// Runs of losses have at least one delivery between them, which caps the share.
	if most := l.burst / (l.burst + 1); l.burst > 0 && l.loss > most {
		if given["burst"] && l.loss < 1 {
			return fmt.Errorf("with burst=%g the link can lose at most %.4g%%; raise burst or lower loss", l.burst, 100*most)
		}
		l.burst = 0
	}
	return nil
}
