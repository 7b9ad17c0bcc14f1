package front

import (
	"fmt"
	"time"

	"github.com/tandem/tandem"
	"github.com/tandem/tandem/badlink"
)

// Links are the presets that a player can pick, from the real link to the worst.
var Links = []string{"perfect", "lan", "wifi", "mobile", "satellite", "awful"}

// A Network is what the overlay shows.
type Network struct {
	Transport, Ping, Jitter, Loss, Down, Up, Link string
	// Quality is "good", "fair" or "poor".
	Quality string
}

// A meter turns a client's counters into rates, once a second.
type meter struct {
	at       time.Duration
	last     tandem.Stats
	down, up float64
}

func (m *meter) sample(now time.Duration, client *tandem.Client) {
	if m.at != 0 && now < m.at+time.Second {
		return
	}
	stats := client.Stats()
	if seconds := (now - m.at).Seconds(); m.at != 0 {
		m.down = float64(stats.BytesReceived-m.last.BytesReceived) / seconds
		m.up = float64(stats.BytesSent-m.last.BytesSent) / seconds
	}
	m.at, m.last = now, stats
}

var transportNames = map[string]string{"udp": "UDP", "websocket": "WebSocket", "webtransport": "WebTransport"}

// Network describes the link of a game that is under way.
func (a *App) Network() Network {
	m := a.visit.meter
	n := Network{
		Transport: pick(a.visit.offline != nil, "Inside this page", transportNames[m.last.Transport]),
		Ping:      fmt.Sprintf("%d ms", m.last.RoundTrip.Milliseconds()),
		Jitter:    fmt.Sprintf("%d ms", m.last.Jitter.Milliseconds()),
		Loss:      pick(m.last.Transport == "websocket", "hidden by TCP", fmt.Sprintf("%.1f%%", 100*m.last.Loss)),
		Down:      fmt.Sprintf("%.1f kB/s", m.down/1000),
		Up:        fmt.Sprintf("%.1f kB/s", m.up/1000),
		Link:      a.link,
		Quality:   "good",
	}
	if m.last.RoundTrip > 200*time.Millisecond || m.last.Loss > 0.08 {
		n.Quality = "poor"
	} else if m.last.RoundTrip > 70*time.Millisecond || m.last.Loss > 0.02 {
		n.Quality = "fair"
	}
	return n
}

// SetLink puts one of Links between this page and the server.
func (a *App) SetLink(link string) { a.link = link }

// useLink gives the client a link, unless it has it.
func (v *visit) useLink(link string) error {
	if link == v.link {
		return nil
	}
	v.link = link
	return badlink.Set(v.client, link)
}
