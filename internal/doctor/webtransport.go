package doctor

import (
	"context"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"slices"
	"strings"

	"github.com/quic-go/quic-go"
	wt "github.com/quic-go/webtransport-go"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/internal/webtrans"
)

var errNotOffered = errors.New("the certificate that answers is not one that the server offers")

func (e *exam) checkWebTransport() Finding {
	if !e.speaksHTTP {
		return skipped("webtransport", "it needs HTTP")
	}
	ctx, cancel := e.patiently()
	defer cancel()
	page := new(likeAPage)
	_, _, problem := webtrans.Dialer{API: page, WebSocket: e.target.WebSocket, Direct: e.direct()}.Open(ctx, e.target.Pin)
	switch {
	case page.fetchErr != nil:
		return failed("webtransport", page.fetchErr, "have the proxy pass %s to the server", info.Beside(e.webSocket, webtrans.Name).Path)
	case page.dialled == "" && problem.Code == fault.Unreachable:
		return skipped("webtransport", "the server offers none, so browsers use WebSocket")
	case page.dialled == "":
		return failed("webtransport", problem.Detail, "check the key in the address, and that no proxy changes or caches the server's answers")
	case page.stranger:
		return failed("webtransport", errNotOffered, "correct --public-address, or the port forward")
	case page.dialErr != nil && ctx.Err() != nil:
		return failed("webtransport", "no answer from "+page.dialled, "%s", e.udpFix())
	case page.dialErr != nil:
		return failed("webtransport", page.dialErr, "%s", e.udpFix())
	}
	return passed("webtransport", "%s opens a session", page.dialled)
}

// A likeAPage is a webtrans.API that keeps what happened, and ends the session that it opens.
type likeAPage struct {
	dialled           string
	fetchErr, dialErr error
	stranger          bool
}

func (p *likeAPage) Fetch(ctx context.Context, url string) (body []byte, _ error) {
	body, p.fetchErr = info.Get(ctx, url)
	return body, p.fetchErr
}

func (p *likeAPage) Open(ctx context.Context, url string, hashes []webtrans.Hash) (webtrans.Session, error) {
	p.dialled = strings.TrimSuffix(strings.TrimPrefix(url, "https://"), webtrans.SessionPath)
	var conn *quic.Conn
	transport := &wt.Transport{
		// A browser too trusts such a certificate by its hash alone.
		TLSClientConfig: &tls.Config{NextProtos: []string{"h3"}, InsecureSkipVerify: true, VerifyPeerCertificate: func(chain [][]byte, _ [][]*x509.Certificate) error {
			if !slices.Contains(hashes, sha256.Sum256(chain[0])) {
				return errNotOffered
			}
			return nil
		}},
		Config: &wt.Config{MaxIncomingStreams: 1, MaxIncomingUniStreams: 1, MaxIncomingData: 1 << 16},
		DialAddr: func(ctx context.Context, addr string, security *tls.Config, config *quic.Config) (_ *quic.Conn, err error) {
			conn, err = quic.DialAddr(ctx, addr, security, config)
			return conn, err
		},
	}
	_, _, p.dialErr = transport.Dial(ctx, url, nil)
	if p.stranger = errors.Is(p.dialErr, errNotOffered); conn != nil {
		_ = conn.CloseWithError(0, "") // it has told all that it can
	}
	return nil, errors.ErrUnsupported
}
