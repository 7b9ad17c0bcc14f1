package doctor

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/internal/udp"
)

func (e *exam) checkName() Finding {
	ctx, cancel := e.patiently()
	defer cancel()
	addrs, err := e.Resolve(ctx, e.target.HostPort)
	if err != nil {
		return failed("name", err, "check the spelling of %s, or give it an A record with the server's IP address", e.host)
	}
	var ips []string
	for _, addr := range addrs {
		ips = append(ips, addr.Addr().String())
	}
	return passed("name", "%s", strings.Join(ips, ", "))
}

func timedOut(err error) bool {
	netErr, ok := errors.AsType[net.Error](err)
	return ok && netErr.Timeout()
}

func (e *exam) checkTCP() Finding {
	conn, err := (&net.Dialer{Timeout: e.Patience}).DialContext(e.ctx, "tcp", e.target.HostPort)
	switch {
	case timedOut(err):
		return failed("tcp", fmt.Sprint("no answer in ", e.Patience), "open TCP port %s in the firewall, and forward it if there is a router", e.port)
	case err != nil:
		return failed("tcp", err, "start the server with --listen 0.0.0.0:%[1]s, or forward TCP port %[1]s to it", e.port)
	}
	conn.Close()
	return passed("tcp", "%s answers", conn.RemoteAddr())
}

func (e *exam) checkTLS() Finding {
	if !e.secure() {
		return skipped("tls", "the address does not use it; a page from https:// needs one that does")
	}
	ctx, cancel := e.patiently()
	defer cancel()
	conn, err := new(tls.Dialer).DialContext(ctx, "tcp", e.target.HostPort)
	if err != nil {
		return e.diagnoseTLS(err)
	}
	defer conn.Close()
	leaf := conn.(*tls.Conn).ConnectionState().PeerCertificates[0]
	finding := passed("tls", "the certificate is good until %s", leaf.NotAfter.Format(time.DateOnly))
	// Renewal is usual with a third of its life left.
	if time.Until(leaf.NotAfter) < leaf.NotAfter.Sub(leaf.NotBefore)/10 {
		finding.Status, finding.Fix = Warning, "renew it soon"
	}
	return finding
}

func (e *exam) diagnoseTLS(err error) Finding {
	if bad, ok := errors.AsType[x509.CertificateInvalidError](err); ok && bad.Reason == x509.Expired {
		life := fmt.Sprintf("the certificate is good only from %s to %s", bad.Cert.NotBefore.Format(time.DateOnly), bad.Cert.NotAfter.Format(time.DateOnly))
		return failed("tls", life, "renew it, or set this machine's clock")
	}
	if other, ok := errors.AsType[x509.HostnameError](err); ok {
		names := other.Certificate.DNSNames
		for _, ip := range other.Certificate.IPAddresses {
			names = append(names, ip.String())
		}
		return failed("tls", fmt.Sprintf("the certificate is for %q", names), "connect by that name, or get one for %s", e.host)
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return failed("tls", "no trusted authority vouches for the certificate", "give --tls-cert the full chain from a public authority, or use --domain")
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return failed("tls", "the port does not speak TLS", "start the server with --domain or --tls-cert, or connect to %s with no scheme", e.target.HostPort)
	}
	return failed("tls", err, "see in the server's log whether it has a certificate; for --domain, TCP port 443 or 80 must reach it")
}

const pathFix = "check the address's port and prefix, and have any proxy pass everything under that prefix to the server"

func (e *exam) checkHealth() Finding {
	ctx, cancel := e.patiently()
	defer cancel()
	body, err := info.Get(ctx, info.Beside(e.webSocket, "healthz").String())
	status, _ := errors.AsType[info.StatusError](err)
	switch {
	case err == nil && string(body) == "ok\n":
		e.speaksHTTP = true
		return passed("health", "the server takes players")
	case err == nil:
		return failed("health", info.ErrNotInfo, pathFix)
	case status == http.StatusServiceUnavailable && bytes.HasPrefix(body, []byte("not taking players")):
		e.speaksHTTP = true
		return failed("health", "the server takes no players", "it is draining or cannot reach NATS, and its log says which")
	case status >= http.StatusInternalServerError:
		return failed("health", err, "the proxy cannot reach the server: start that, and point the proxy at its --listen")
	case !e.secure() && (status == http.StatusBadRequest || status/100 == 3):
		return failed("health", err, "this port seems to want TLS: try https://%s", e.host)
	}
	return failed("health", err, pathFix)
}

func (e *exam) checkProtocol() Finding {
	ctx, cancel := e.patiently()
	defer cancel()
	server, err := info.Fetch(ctx, info.Beside(e.webSocket, info.Name).String())
	switch _, refused := errors.AsType[info.StatusError](err); {
	case refused || timedOut(err) || errors.Is(err, info.ErrNotInfo):
		finding := failed("protocol", fmt.Sprint("GET info: ", err), "have the proxy pass everything under the prefix, or native clients get no UDP")
		finding.Status = Warning
		return finding
	case err != nil:
		return failed("protocol", err, "use the tandem of the server's release")
	case server.Protocol != udp.Version:
		return failed("protocol", fmt.Sprintf("the server speaks version %d and this program %d", server.Protocol, udp.Version), "upgrade the older one")
	}
	e.server = &server
	return passed("protocol", "version %d", server.Protocol)
}

func (e *exam) checkKey() Finding {
	switch pin := e.target.Pin; {
	case e.server == nil:
		return skipped("key", "the server has not told it")
	case pin != nil && *pin != e.server.Key:
		return failed("key", "the server's key is "+e.server.Key.String(),
			"if its log shows that key, put it after the #, or restore the old server.key; if not, another server has this address")
	case pin != nil:
		return passed("key", "it is the one in the address")
	case e.secure():
		return passed("key", "%s, vouched for by TLS", e.server.Key)
	}
	return Finding{"key", Warning, "the address does not pin it", fmt.Sprintf("share %s#%s", e.address, e.server.Key)}
}
