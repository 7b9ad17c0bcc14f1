package webtransport

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"sync"
	"time"
)

// A browser trusts a certificate by its hash only if it is valid for at most two weeks.
const (
	validity = 13 * 24 * time.Hour
	// clockError is how wrong a player's clock may be.
	clockError      = 2 * 24 * time.Hour
	defaultRotation = 24 * time.Hour
	// A certificate is announced for one rotation, and then used for one.
	longestRotation = 4 * 24 * time.Hour
)

// certificates are the one in use and the next. Both are offered, so a page that has
// just fetched the offer connects across a rotation. Any goroutine may use them.
type certificates struct {
	rotation time.Duration

	mu            sync.Mutex
	current, next *tls.Certificate
	since         time.Time
}

// at rotates when it is asked, so that it needs no timer.
func (c *certificates) at(now time.Time) (current, next *tls.Certificate, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now = now.Round(0) // validity goes by the wall clock, which also runs while a machine sleeps
	age := now.Sub(c.since)
	// A clock that is set back eats into what is allowed for the players' clocks.
	if age > -min(c.rotation, time.Hour) && age < c.rotation {
		return c.current, c.next, nil
	}
	current = c.next
	if current == nil || age < 0 || now.Add(c.rotation+clockError).After(current.Leaf.NotAfter) {
		current, err = newCertificate(now)
	}
	next, nextErr := newCertificate(now)
	if err := errors.Join(err, nextErr); err != nil {
		return nil, nil, err
	}
	c.current, c.next, c.since = current, next, now
	return current, next, nil
}

func newCertificate(now time.Time) (*tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, err
	}
	// Chromium wants a subject, a name and a key usage, though it goes by the hash.
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "tandem"}, DNSNames: []string{"tandem.invalid"},
		NotBefore: now.Add(-clockError), NotAfter: now.Add(validity - clockError),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	return &tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, err
}
