package webtransport

import (
	"crypto/tls"
	"testing"
	"time"
)

func TestTheCertificateInUseIsValidAndWasAnnounced(t *testing.T) {
	c, now := certificates{rotation: longestRotation}, time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	var used, announced *tls.Certificate
	check := func(step time.Duration) (known bool) {
		now = now.Add(step)
		current, next, err := c.at(now)
		if err != nil {
			t.Fatal(err)
		}
		from, to := current.Leaf.NotBefore, current.Leaf.NotAfter
		if to.Sub(from) >= 14*24*time.Hour || from.After(now.Add(-clockError)) || to.Before(now.Add(clockError)) {
			t.Fatalf("at %v the certificate is valid from %v to %v", now, from, to)
		}
		known, used, announced = current == used || current == announced, current, next
		return known
	}
	check(0)
	for range 200 {
		if !check(7 * time.Hour) {
			t.Fatalf("at %v the certificate is one that no page was told of", now)
		}
	}
	check(90 * 24 * time.Hour)
	check(-30 * 24 * time.Hour)
	check(-3 * 24 * time.Hour) // less than a rotation
}
