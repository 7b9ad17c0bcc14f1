// Package info is what a server says of itself at GET …/info. Fetched over TLS, it
// lets a client that knows only a URL dial UDP with the right key.
package info

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"

	"github.com/tandem/tandem/internal/udp"
)

const (
	// Name is the end of the path.
	Name = "info"
	// MostBytes bounds an answer.
	MostBytes = 4 << 10

	version = 1
)

// An Info holds nothing that is secret, and no address but the public one.
type Info struct {
	Protocol int
	Key      udp.PublicKey
	// UDP is host:port. With no host, it is on the host that was asked.
	UDP string
	// Public is set by Parse if the server named the host, and so knows its public address.
	Public bool
	Region string
	// URL is where the server is reached over TLS, if it knows.
	URL string
}

type document struct {
	Version  int    `json:"version"`
	Protocol int    `json:"protocol"`
	Key      string `json:"key"`
	UDP      string `json:"udp"`
	Region   string `json:"region,omitempty"`
	URL      string `json:"url,omitempty"`
}

// ServeHTTP answers any page, since a page can learn nothing else with it.
func (i Info) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Access-Control-Allow-Origin", "*")
	_ = json.NewEncoder(w).Encode(document{version, i.Protocol, i.Key.String(), i.UDP, i.Region, i.URL}) // the client has gone
}

// ErrNotInfo is for an answer from something other than a Tandem server.
var ErrNotInfo = errors.New("the answer is not a Tandem server's")

// Parse reads an answer from this host.
func Parse(body []byte, host string) (Info, error) {
	var head struct{ Version int }
	if len(body) > MostBytes || json.Unmarshal(body, &head) != nil || head.Version < 1 {
		return Info{}, ErrNotInfo
	}
	if head.Version != version {
		return Info{}, fmt.Errorf("the server describes itself in format %d, and this client reads format %d", head.Version, version)
	}
	var d document
	if json.Unmarshal(body, &d) != nil {
		return Info{}, ErrNotInfo
	}
	key, err := udp.ParsePublicKey(d.Key)
	named, port, _ := net.SplitHostPort(d.UDP) // an error leaves no port
	if number, _ := strconv.Atoi(port); err != nil || number < 1 || number > 65535 {
		return Info{}, ErrNotInfo
	}
	return Info{Protocol: d.Protocol, Key: key, UDP: net.JoinHostPort(cmp.Or(named, host), port), Public: named != "", Region: d.Region, URL: d.URL}, nil
}

// Beside returns the HTTP URL of name, next to a server's WebSocket.
func Beside(webSocket *url.URL, name string) *url.URL {
	u := webSocket.JoinPath("..", name)
	if u.Scheme = "http"; webSocket.Scheme == "wss" {
		u.Scheme = "https"
	}
	return u
}
