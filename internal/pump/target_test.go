package pump

import (
	"strings"
	"testing"
)

func TestAnAddressGivesItsWebSocketAndItsSecurity(t *testing.T) {
	for address, want := range map[string]Target{
		"play.example":                {HostPort: "play.example:7777", UDP: true, Encrypt: true, WebSocket: "ws://play.example:7777/ws"},
		"[::1]:9":                     {HostPort: "[::1]:9", UDP: true, Encrypt: true, WebSocket: "ws://[::1]:9/ws"},
		"ws://play.example":           {HostPort: "play.example:80", WebSocket: "ws://play.example/ws"},
		"WSS://play.example/games/rt": {HostPort: "play.example:443", WebSocket: "wss://play.example/games/rt/ws"},
		"wss://play.example/rt/?a=b":  {HostPort: "play.example:443", WebSocket: "wss://play.example/rt/ws?a=b"},
		"ws://play.example:9/rt/ws":   {HostPort: "play.example:9", WebSocket: "ws://play.example:9/rt/ws"},
	} {
		if got, err := ParseTarget(address, BestTransport); err != nil || got != want {
			t.Errorf("%s gives %+v, %v", address, got, err)
		}
	}
	key := strings.Repeat("A", 43)
	if got, err := ParseTarget("ws://play.example#"+key, BestTransport); err != nil || got.Pin.String() != key || got.WebSocket != "ws://play.example/ws" {
		t.Errorf("a pinned URL gives %+v, %v", got, err)
	}
}

func TestABadURLOrTransportIsRefused(t *testing.T) {
	for address, transport := range map[string]Transport{
		"ftp://play.example": BestTransport, "ws://": BestTransport, "ws://play.example:0": BestTransport,
		"ws://play.example#": BestTransport, "ws://ada:pw@play.example": BestTransport,
		"ws://play.example": UDPOnly, "play.example": 9,
	} {
		if got, err := ParseTarget(address, transport); err == nil {
			t.Errorf("%s gives %+v", address, got)
		}
	}
}
