package pump

import (
	"strings"
	"testing"
)

func TestAddressesAsPeopleWriteThem(t *testing.T) {
	key := "#" + strings.Repeat("A", 43)
	for address, want := range map[string]string{
		"":                     "localhost:7777",
		":9000":                "localhost:9000",
		" example.com\r\n":     "example.com:7777",
		"example.com:1" + key:  "example.com:1",
		"::1":                  "[::1]:7777",
		"[::1]":                "[::1]:7777",
		"[2001:db8::1]:9":      "[2001:db8::1]:9",
		"example.com:":         "",
		"example.com:0":        "",
		"example.com:game":     "",
		"a:b:c":                "",
		"udp://example.com:77": "",
		"example.com#":         "",
	} {
		got, pin, err := ParseAddress(address)
		if got != want || (err == nil) != (want != "") || (pin != nil) != strings.HasSuffix(address, key) {
			t.Errorf("%q gave %q, the pin %v and the error %v", address, got, pin, err)
		}
	}
}

func TestALinkLocalAddressKeepsItsZone(t *testing.T) {
	const address = "[fe80::1%wifi]:7777"
	if got, err := Resolve(t.Context(), address); err != nil || len(got) != 1 || got[0].String() != address {
		t.Errorf("it gave %v, %v", got, err)
	}
}

func FuzzParseAddress(f *testing.F) {
	f.Add("[::1]:7777#" + strings.Repeat("A", 43))
	f.Fuzz(func(t *testing.T, address string) {
		if _, pin, err := ParseAddress(address); err == nil && (pin != nil) != strings.Contains(address, "#") {
			t.Errorf("%q gave the pin %v", address, pin)
		}
	})
}
