// Package certs gives tandem serve its TLS certificate: from files, or from an
// authority by ACME.
package certs

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
	"time"
)

// checkEvery spares a crowd of handshakes from each reading the files.
const checkEvery = time.Second

// FromFiles serves the certificate in two PEM files, and follows their changes.
func FromFiles(certFile, keyFile string, log *slog.Logger) (*tls.Config, error) {
	f := &files{certFile: certFile, keyFile: keyFile, log: log}
	if err := f.load(); err != nil {
		return nil, err
	}
	return &tls.Config{GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return f.at(time.Now()), nil }}, nil
}

type files struct {
	certFile, keyFile string
	log               *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	checked time.Time
	// read is the files' content at the last look, whether it was good or not.
	read [2]string
}

// at keeps the old certificate while the files are bad, as they are halfway through a renewal.
func (f *files) at(now time.Time) *tls.Certificate {
	f.mu.Lock()
	defer f.mu.Unlock()
	if now.Sub(f.checked) >= checkEvery {
		f.checked = now
		if err := f.load(); err != nil {
			f.log.Warn("keeping the old certificate", "error", err)
		}
	}
	return f.current
}

func (f *files) load() error {
	chain, err := os.ReadFile(f.certFile)
	var key []byte
	if err == nil {
		key, err = os.ReadFile(f.keyFile)
	}
	read := [2]string{string(chain), string(key)}
	if f.current != nil && read == f.read {
		return nil
	}
	if f.read = read; err != nil {
		return fmt.Errorf("cannot read the certificate: %w", err)
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return fmt.Errorf("%s and %s are not a certificate and its private key in PEM: %w", f.certFile, f.keyFile, err)
	}
	f.current = &pair
	if time.Now().After(pair.Leaf.NotAfter) {
		f.log.Warn("the certificate has expired; renew it", "file", f.certFile, "expired", pair.Leaf.NotAfter)
	} else {
		f.log.Info("read the certificate", "names", pair.Leaf.DNSNames, "expires", pair.Leaf.NotAfter)
	}
	return nil
}
