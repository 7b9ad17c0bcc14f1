package info

import (
	"crypto/rand"
	"net"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/udp"
)

func served(t testing.TB, address string) (Info, string) {
	key, err := udp.NewKey(rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	i, w := Info{Protocol: 1, Key: key.Public(), UDP: address, Region: "eu"}, httptest.NewRecorder()
	i.ServeHTTP(w, nil)
	return i, w.Body.String()
}

func TestAnAddressWithNoHostIsOnTheHostThatWasAsked(t *testing.T) {
	for address, udp := range map[string]string{":7777": "[::1]:7777", "a.example:1": "a.example:1"} {
		want, body := served(t, address)
		want.UDP, want.Public = udp, address == udp
		if got, err := Parse([]byte(body), "::1"); err != nil || got != want {
			t.Errorf("%s gave %+v, %v", body, got, err)
		}
	}
}

func TestOtherAnswersAreRefused(t *testing.T) {
	_, noPort := served(t, "a.example")
	for body, want := range map[string]string{"<html>": "not a Tandem", "{}": "not a Tandem", noPort: "not a Tandem", `{"version":2,"key":3}`: "format 2"} {
		if _, err := Parse([]byte(body), "a.example"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", body, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	_, body := served(f, ":7777")
	f.Add([]byte(body))
	f.Fuzz(func(t *testing.T, body []byte) {
		if i, err := Parse(body, "a.example"); err == nil {
			if host, _, err := net.SplitHostPort(i.UDP); err != nil || host == "" {
				t.Errorf("%q gave the address %q", body, i.UDP)
			}
		}
	})
}
