package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"log/slog"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"github.com/miekg/dns"

	"github.com/tandem/tandem/internal/testca"
	"github.com/tandem/tandem/server"
)

const domain = "play.tandem.test"

func listen(t *testing.T) net.Listener {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	return l
}

func port(t *testing.T, address string) int {
	addr, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		t.Fatal(err)
	}
	return addr.Port
}

// loopbackNames is a name server for which every name is 127.0.0.1.
func loopbackNames(t *testing.T) string {
	names := &dns.Server{Listener: listen(t), Handler: dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		reply := new(dns.Msg).SetReply(query)
		if q := query.Question[0]; q.Qtype == dns.TypeA {
			reply.Answer = []dns.RR{&dns.A{Hdr: dns.RR_Header{Name: q.Name, Rrtype: q.Qtype, Class: q.Qclass}, A: net.IPv4(127, 0, 0, 1)}}
		}
		_ = w.WriteMsg(reply)
	})}
	go func() { _ = names.ActivateAndServe() }()
	return names.Listener.Addr().String()
}

// A trial is a server with a domain, and a Pebble that makes its checks on ports of the test's choice.
type trial struct {
	options   ACMEOptions
	authority *httptest.Server
	logged    strings.Builder
}

func newTrial(t *testing.T) *trial {
	r := &trial{authority: httptest.NewUnstartedServer(nil)}
	t.Cleanup(r.authority.Close)
	own := testca.SelfSigned("127.0.0.1")
	r.authority.TLS = &tls.Config{Certificates: []tls.Certificate{own}}
	roots, _ := testca.Write(t, t.TempDir(), own)
	r.options = ACMEOptions{
		Domain: domain, Directory: "https://" + r.authority.Listener.Addr().String() + wfe.DirectoryPath, Roots: roots,
		Folder: t.TempDir(), Log: slog.New(slog.NewTextHandler(&r.logged, nil)),
	}
	return r
}

func (r *trial) serve(t *testing.T) (*ACME, string) {
	a, err := NewACME(r.options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	srv, err := server.Start(server.Options{Listen: "127.0.0.1:0", TLS: a.TLS()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(srv.Close)
	return a, srv.Addr()
}

func (r *trial) startAuthority(t *testing.T, as80, as443 string) *x509.CertPool {
	quiet, store := log.New(io.Discard, "", 0), db.NewMemoryStore()
	signer := ca.New(quiet, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {}})
	checker := va.New(quiet, port(t, as80), port(t, as443), false, loopbackNames(t), store)
	front := wfe.New(quiet, store, checker, signer, []string{"tandem.test"}, false, false, 0, 0)
	r.authority.Config.Handler = front.Handler()
	r.authority.StartTLS()
	roots := x509.NewCertPool()
	roots.AddCert(signer.GetRootCert(0).Cert)
	return roots
}

// obtainOnce does not try again after a failure.
func obtainOnce(a *ACME) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	a.Obtain(ctx)
}

func (r *trial) expectCertificate(t *testing.T, address string, roots *x509.CertPool) {
	t.Helper()
	conn, err := tls.Dial("tcp", address, &tls.Config{ServerName: domain, RootCAs: roots})
	if err != nil {
		t.Fatalf("%v\n%s", err, &r.logged)
	}
	conn.Close()
}

// somebodyElse is a port that does not lead to the server.
func somebodyElse(t *testing.T) string {
	other := httptest.NewServer(nil)
	t.Cleanup(other.Close)
	return other.Listener.Addr().String()
}

func TestACME(t *testing.T) {
	t.Setenv("PEBBLE_VA_NOSLEEP", "1")
	t.Setenv("PEBBLE_WFE_NONCEREJECT", "0")

	t.Run("the check on port 443 gives a certificate that outlives a restart", func(t *testing.T) {
		t.Parallel()
		r := newTrial(t)
		a, address := r.serve(t)
		roots := r.startAuthority(t, somebodyElse(t), address)
		obtainOnce(a)
		r.expectCertificate(t, address, roots)
		r.authority.Close()
		_, restarted := r.serve(t)
		r.expectCertificate(t, restarted, roots)
	})
	t.Run("a server on another port is checked on port 80", func(t *testing.T) {
		t.Parallel()
		r, free := newTrial(t), listen(t)
		r.options.HTTP = free.Addr().String()
		if _, err := NewACME(r.options); err == nil || !strings.Contains(err.Error(), "listen on 443") {
			t.Errorf("with port 80 taken it gives %v", err)
		}
		free.Close()
		a, address := r.serve(t)
		roots := r.startAuthority(t, r.options.HTTP, somebodyElse(t))
		obtainOnce(a)
		r.expectCertificate(t, address, roots)
	})
	t.Run("with neither port the log names the fix", func(t *testing.T) {
		t.Parallel()
		r := newTrial(t)
		a, _ := r.serve(t)
		r.startAuthority(t, somebodyElse(t), somebodyElse(t))
		if obtainOnce(a); !strings.Contains(r.logged.String(), "port 443 or 80") {
			t.Errorf("it logged %s", &r.logged)
		}
	})
}
