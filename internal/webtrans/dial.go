package webtrans

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"net"
	"net/url"
	"strconv"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/info"
	"github.com/tandem/tandem/internal/udp"
	"github.com/tandem/tandem/internal/websock"
	"github.com/tandem/tandem/internal/ws"
)

// An API is a platform's HTTP and WebTransport.
type API interface {
	// Fetch returns the body of a GET, and follows no redirect.
	Fetch(ctx context.Context, url string) ([]byte, error)
	// Open trusts only these certificates. The session outlives ctx.
	Open(ctx context.Context, url string, hashes []Hash) (Session, error)
}

// A Dialer is a websock.Opener for WebTransport.
type Dialer struct {
	API API
	// WebSocket is the server's WebSocket URL, beside which its offer is.
	WebSocket string
	// Direct is set for an address that is the server's own host:port. Those promise
	// encryption with the server's key, which then has to vouch for the offer.
	Direct bool
}

// Name implements websock.Opener.
func (Dialer) Name() string { return Name }

// Open implements websock.Opener.
func (d Dialer) Open(ctx context.Context, pin *udp.PublicKey) (websock.Socket, *ws.Greeting, *fault.Error) {
	server, err := url.Parse(d.WebSocket)
	if err != nil {
		return nil, nil, d.Unreachable(err)
	}
	greeting, failure := ws.Greet(d.Direct, pin, rand.Reader)
	if failure != nil {
		return nil, nil, failure
	}
	reply, err := d.API.Fetch(ctx, offerURL(server, greeting.Hello))
	if err != nil {
		return nil, nil, d.Unreachable(websock.Explain(ctx, err))
	}
	statement, greeting, failure := greeting.Vouched(server.Host, reply)
	if ws.IsBusy(reply) {
		return nil, nil, d.Unreachable(errors.New(failure.Detail)) // another transport may have room
	} else if failure != nil {
		return nil, nil, failure
	}
	offer, ok := parseOffer(statement)
	if !ok || len(offer.Hashes) == 0 {
		return nil, nil, d.Unreachable(errors.New("the server offers none that this client speaks"))
	}
	session, err := d.API.Open(ctx, d.sessionURL(server, offer), offer.Hashes)
	if err != nil {
		return nil, nil, d.Unreachable(websock.Explain(ctx, err))
	}
	return NewSocket(session), greeting, nil
}

// Unreachable implements websock.Opener.
func (d Dialer) Unreachable(cause error) *fault.Error {
	return fault.New(fault.Unreachable,
		"cannot open WebTransport to the server of %s: %v; check the address, that the server is running and allows this page's origin, and that no firewall blocks UDP to its port",
		d.WebSocket, cause)
}

func offerURL(webSocket *url.URL, hello []byte) string {
	u := info.Beside(webSocket, Name)
	if query := u.Query(); hello != nil {
		query.Set("hello", base64.RawURLEncoding.EncodeToString(hello))
		u.RawQuery = query.Encode()
	}
	return u.String()
}

func (d Dialer) sessionURL(webSocket *url.URL, offer Offer) string {
	host, port := webSocket.Hostname(), webSocket.Port()
	if !d.Direct {
		host, port = cmp.Or(offer.Host, host), strconv.Itoa(int(offer.Port))
	}
	// For QUIC, Chromium tries only a name's first address, and this one's is ::1.
	if host == "localhost" {
		host = "127.0.0.1"
	}
	return (&url.URL{Scheme: "https", Host: net.JoinHostPort(host, port), Path: SessionPath}).String()
}
