package tandem

import "github.com/tandem/tandem/internal/pump"

// A Transport says how a client may connect. Every choice is as secure as the
// address asks for.
type Transport uint8

// The choices.
const (
	// BestTransport tries UDP, and WebSocket too if UDP has not connected after
	// 1 s. It chooses again whenever it resumes. A browser tries WebTransport in
	// place of UDP.
	BestTransport = Transport(pump.BestTransport)
	// UDPOnly never falls back.
	UDPOnly = Transport(pump.UDPOnly)
	// WebSocketOnly sends nothing over UDP.
	WebSocketOnly = Transport(pump.WebSocketOnly)
	// WebTransportOnly is for browsers, and never falls back.
	WebTransportOnly = Transport(pump.WebTransportOnly)
)
