package bans

import (
	"log/slog"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func open(t *testing.T, s store.Store, bans ...Ban) *List {
	l, err := Open(t.Context(), s, slog.New(slog.DiscardHandler))
	for _, ban := range bans {
		if err == nil {
			err = l.Add(t.Context(), ban)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func address(text string) Subject {
	prefix, _ := ParseAddress(text)
	return Subject{Address: prefix}
}

func TestABanHoldsForItsSubjectAloneAndAfterARestart(t *testing.T) {
	s := new(store.Memory)
	open(t, s,
		Ban{Subject: Subject{App: "race", Account: "eve"}, Reason: "cheating"},
		Ban{Subject: Subject{Account: "eve"}, Until: noon.Add(time.Hour)},
		Ban{Subject: address("192.0.2.77/24")}, Ban{Subject: address("2001:db8::5")}, Ban{Subject: address("::ffff:198.51.100.1")})
	l := open(t, s)
	for _, c := range [][4]string{
		{"race", "eve", "203.0.113.1", "you are banned: cheating"},
		{"isles", "eve", "203.0.113.1", "you are banned until 2030-01-01 13:00 UTC"},
		{"race", "ada", "192.0.2.1", "you are banned"},
		{"race", "ada", "2001:db8::", "you are banned"},
		{"race", "ada", "198.51.100.1", "you are banned"},
		{"race", "ada", "198.51.100.2", ""},
		{"race", "ada", "2001:db8:0:1::", ""},
	} {
		var got string
		if err := l.Check(noon, c[0], c[1], netip.MustParseAddr(c[2])); err != nil {
			got = err.Detail
		}
		if got != c[3] {
			t.Errorf("%q: %q", c, got)
		}
	}
}

func TestABanEndsWhenItIsLiftedOrItsTimeIsUp(t *testing.T) {
	s, from, later := new(store.Memory), netip.MustParseAddr("192.0.2.1"), noon.Add(time.Hour)
	l := open(t, s, Ban{Subject: Subject{Account: "eve"}, Until: later}, Ban{Subject: address("192.0.2.1")})
	if err := l.Remove(t.Context(), address("192.0.2.1")); err != nil || l.Check(later, "race", "eve", from) != nil || len(l.All(later)) != 0 {
		t.Errorf("%v, and %v hold", err, l.All(later))
	}
	if err := l.Remove(t.Context(), address("192.0.2.1")); err == nil || !strings.Contains(err.Error(), "no such ban") {
		t.Errorf("lifting it again: %v", err)
	}
	if err := l.Prune(t.Context(), later); err != nil || open(t, s).Len() != 0 {
		t.Errorf("it is still stored: %v", err)
	}
}

func TestALaterVersionsBanAsksForAnUpgradeAndStays(t *testing.T) {
	s, eve := new(store.Memory), Ban{Subject: Subject{Account: "eve"}, Until: noon}
	l := open(t, s, eve)
	if _, err := s.Put(t.Context(), store.Bans, eve.key(), []byte{version + 1}, store.Any); err != nil {
		t.Fatal(err)
	}
	if err := l.Add(t.Context(), eve); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("banning her again gives %v", err)
	}
	pruning := l.Prune(t.Context(), noon.Add(time.Hour))
	if entry, err := s.Get(t.Context(), store.Bans, eve.key()); pruning != nil || string(entry.Value) != "\x02" {
		t.Errorf("the store has %q: %v, %v", entry.Value, pruning, err)
	}
}

func FuzzStoredBan(f *testing.F) {
	f.Add(wire.Encode([]byte{version}, (&Ban{Reason: "cheating", Since: noon}).layout))
	f.Fuzz(func(t *testing.T, value []byte) {
		first := Ban{Subject: Subject{Account: "eve"}}
		second := first
		if first.decode(value) == nil && (second.decode(wire.Encode([]byte{version}, first.layout)) != nil || first.Reason != second.Reason) {
			t.Errorf("%v comes back as %v", first, second)
		}
	})
}
