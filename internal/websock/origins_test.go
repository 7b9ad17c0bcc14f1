package websock

import (
	"net/http"
	"strings"
	"testing"
)

func TestOriginsAllowWhatTheyName(t *testing.T) {
	for _, c := range []struct{ setting, allowed, refused string }{
		{"", "https://play.example http://localhost:5173 http://127.0.0.1 http://[::1]:8", "https://other.example http://play.example:8 http://localhost.other.example null"},
		{"https://Game.example/", "https://game.example https://game.example:443 https://play.example", "http://game.example https://game.example:8 http://localhost"},
		{"*.itch.zone localhost:*", "https://a.b.itch.zone http://localhost:9", "https://itch.zone https://glitch.zone https://a.itch.zone.example"},
		{"*", "https://other.example:8 null", ""},
	} {
		origins, err := ParseOrigins(strings.Fields(c.setting))
		if err != nil {
			t.Fatal(err)
		}
		for _, page := range append(strings.Fields(c.allowed), "") {
			if !origins.Allow(page, "play.example") {
				t.Errorf("%q refuses %q", c.setting, page)
			}
		}
		for page := range strings.FieldsSeq(c.refused) {
			if origins.Allow(page, "play.example") {
				t.Errorf("%q allows %q", c.setting, page)
			}
		}
	}
	for _, entry := range []string{"", "https://game.example/play", "*game.example", "a b"} {
		if _, err := ParseOrigins([]string{entry}); err == nil {
			t.Errorf("%q was taken for an origin", entry)
		}
	}
}

func TestOnlyATrustedProxyNamesTheClient(t *testing.T) {
	proxies, err := ParseProxies([]string{"127.0.0.1", "10.0.0.0/8", "::ffff:172.16.0.0/108", "fe80::/10"})
	if _, bad := ParseProxies([]string{"proxy.example"}); err != nil || bad == nil {
		t.Fatal(err, bad)
	}
	for _, c := range [][3]string{
		{"192.0.2.1:5", "192.0.2.2", "192.0.2.1:5"},
		{"127.0.0.1:5", "192.0.2.3, 192.0.2.2:80, 10.1.1.1", "192.0.2.2:5"},
		{"172.17.0.1:5", "192.0.2.2", "192.0.2.2:5"},
		{"[fe80::1%eth0]:5", "192.0.2.2", "192.0.2.2:5"},
		{"127.0.0.1:5", "nonsense", "127.0.0.1:5"},
	} {
		if got := proxies.Client(&http.Request{RemoteAddr: c[0], Header: http.Header{"X-Forwarded-For": {c[1]}}}); got.String() != c[2] {
			t.Errorf("%s forwarding for %s counts as %s", c[0], c[1], got)
		}
	}
}
