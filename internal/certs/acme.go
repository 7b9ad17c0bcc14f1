package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
)

const (
	// autocert remembers a failure for a minute, and authorities allow only a few an hour.
	firstRetry, longestRetry = 2 * time.Minute, time.Hour
	checkTimeout             = 5 * time.Second
)

// ACMEOptions say which certificate to get, and from where.
type ACMEOptions struct {
	Domain, Email string
	// Directory is the authority's URL. Roots is a PEM file to trust there, or empty for the system's.
	Directory, Roots string
	// Folder keeps the account and the certificate.
	Folder string
	// HTTP is the host:port that answers the authority's check over HTTP, or empty.
	HTTP string
	Log  *slog.Logger
}

// ACME gets a certificate, and renews it.
type ACME struct {
	manager *autocert.Manager
	domain  string
	log     *slog.Logger
	checks  *http.Server
}

// NewACME returns an ACME, which must be closed. It asks the authority nothing yet.
func NewACME(o ACMEOptions) (*ACME, error) {
	directory, err := url.Parse(o.Directory)
	if err != nil {
		return nil, err
	}
	client, err := trusting(o.Roots)
	if err != nil {
		return nil, err
	}
	a := &ACME{domain: strings.ToLower(strings.TrimSuffix(o.Domain, ".")), log: o.Log}
	a.manager = &autocert.Manager{
		Prompt: autocert.AcceptTOS, Email: o.Email, HostPolicy: a.allow,
		Client: &acme.Client{DirectoryURL: o.Directory, HTTPClient: client, UserAgent: "tandem"},
		// Each authority has a folder, so that a certificate from a trial is not served afterwards.
		Cache: autocert.DirCache(filepath.Join(o.Folder, directory.Hostname())),
	}
	if o.HTTP != "" {
		listener, err := net.Listen("tcp", o.HTTP)
		if err != nil {
			return nil, fmt.Errorf("cannot answer the certificate authority: %w; it checks port 443 or 80, so listen on 443, "+
				"free port 80 and allow this program to use it, or forward port 80 to acme_http", err)
		}
		a.checks = &http.Server{Handler: a.manager.HTTPHandler(http.NotFoundHandler()),
			ReadTimeout: checkTimeout, WriteTimeout: checkTimeout, MaxHeaderBytes: 8 << 10}
		a.checks.SetKeepAlivesEnabled(false)
		go func() { _ = a.checks.Serve(listener) }() // it returns only when it is closed
	}
	return a, nil
}

func trusting(rootsFile string) (*http.Client, error) {
	if rootsFile == "" {
		return http.DefaultClient, nil
	}
	text, err := os.ReadFile(rootsFile)
	if err != nil {
		return nil, fmt.Errorf("cannot read the authority's roots: %w", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s has no certificate in PEM", rootsFile)
	}
	return &http.Client{Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, TLSClientConfig: &tls.Config{RootCAs: roots}}}, nil
}

func (a *ACME) allow(_ context.Context, host string) error {
	if name, _, _ := strings.Cut(host, ":"); !strings.EqualFold(strings.TrimSuffix(name, "."), a.domain) {
		return fmt.Errorf("this server is %s, not %q", a.domain, host)
	}
	return nil
}

// TLS also answers the authority's check on port 443.
func (a *ACME) TLS() *tls.Config {
	return &tls.Config{NextProtos: []string{acme.ALPNProto}, GetCertificate: func(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
		if len(hello.SupportedProtos) == 1 && hello.SupportedProtos[0] == acme.ALPNProto {
			return a.manager.GetCertificate(hello)
		}
		// Whatever name was asked for: a client's own error then says which name is right.
		return a.certificate()
	}}
}

// certificate is always the one with an ECDSA key, so that no client can cause a second order.
func (a *ACME) certificate() (*tls.Certificate, error) {
	return a.manager.GetCertificate(&tls.ClientHelloInfo{ServerName: a.domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256}})
}

// Obtain tries until there is a certificate or ctx ends, so that the first player does
// not wait for it and the log tells of trouble. The server must be listening.
func (a *ACME) Obtain(ctx context.Context) {
	for pause := firstRetry; ; pause = min(2*pause, longestRetry) {
		got, err := a.certificate()
		if err == nil {
			a.log.Info("has a certificate", "domain", a.domain, "expires", got.Leaf.NotAfter)
			return
		}
		a.log.Error("cannot get a certificate; check that the domain points to this machine, and that TCP port 443 or 80 reaches this server",
			"domain", a.domain, "error", err, "retry", pause)
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
	}
}

// Close frees the port of the HTTP check.
func (a *ACME) Close() {
	if a.checks != nil {
		a.checks.Close()
	}
}
