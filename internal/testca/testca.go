// Package testca signs certificates for tests, and has the process trust them.
package testca

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"
)

var root = sync.OnceValue(func() tls.Certificate {
	return sign(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Tandem's tests"}, NotAfter: time.Now().AddDate(1, 0, 0),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}, nil)
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sign(template *x509.Certificate, by *tls.Certificate) tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	if template.NotBefore = time.Now().AddDate(0, -1, 0); by == nil {
		by = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der := must(x509.CreateCertificate(rand.Reader, template, by.Leaf, key.Public(), by.PrivateKey))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
}

// Issue signs a certificate for a name or an IP address. A negative life has run out.
func Issue(host string, life time.Duration) tls.Certificate {
	return sign(leaf(host, life), new(root()))
}

// SelfSigned is one that nobody trusts.
func SelfSigned(host string) tls.Certificate { return sign(leaf(host, time.Hour), nil) }

func leaf(host string, life time.Duration) *x509.Certificate {
	c := &x509.Certificate{Subject: pkix.Name{CommonName: host}, NotAfter: time.Now().Add(life)}
	if ip := net.ParseIP(host); ip != nil {
		c.IPAddresses = []net.IP{ip}
	} else {
		c.DNSNames = []string{host}
	}
	return c
}

// Loopback serves a good certificate for 127.0.0.1.
func Loopback() *tls.Config {
	return &tls.Config{Certificates: []tls.Certificate{Issue("127.0.0.1", 90*24*time.Hour)}}
}

// Write puts cert.pem and key.pem in a folder.
func Write(t testing.TB, folder string, c tls.Certificate) (certFile, keyFile string) {
	t.Helper()
	certFile, keyFile = filepath.Join(folder, "cert.pem"), filepath.Join(folder, "key.pem")
	if err := errors.Join(
		os.WriteFile(certFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Certificate[0]}), 0o600),
		os.WriteFile(keyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(c.PrivateKey))}), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return certFile, keyFile
}

var trusted sync.Once

// Trust makes what Issue signs good for the rest of this process. The system's roots are read
// once, so it must come before any other use of them.
func Trust(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux does SSL_CERT_FILE name the roots")
	}
	trusted.Do(func() {
		file, _ := Write(t, t.TempDir(), root())
		if err := os.Setenv("SSL_CERT_FILE", file); err != nil {
			t.Fatal(err)
		}
		must(x509.SystemCertPool())
	})
}
