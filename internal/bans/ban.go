package bans

import (
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/wire"
)

// A ban is stored under the key (app, account, address). Its value is the byte version,
// the reason, and when it was made and ends, in Unix milliseconds; 0 is never.
const version = 1

const longestText = 300

// A Subject is who is banned: an Account or an Address. An empty App is every app.
type Subject struct {
	App     string       `json:"app,omitempty"`
	Account string       `json:"account,omitempty"`
	Address netip.Prefix `json:"address,omitzero"`
}

// A Ban keeps its subject out.
type Ban struct {
	Subject
	// Reason is shown to the player.
	Reason string    `json:"reason,omitempty"`
	Since  time.Time `json:"since"`
	// Until is zero for a ban with no end.
	Until time.Time `json:"until,omitzero"`
}

// ParseAddress reads an address or a range. An IPv6 player counts as a whole /64, so a
// narrower range is widened to that.
func ParseAddress(text string) (netip.Prefix, error) {
	prefix, err := netip.ParsePrefix(text)
	if addr, notOne := netip.ParseAddr(text); notOne == nil {
		prefix, err = netip.PrefixFrom(addr, addr.BitLen()), nil
	}
	if err != nil {
		return prefix, fault.New(fault.BadRequest, "%.60q is no address or range; write it as 203.0.113.7 or 203.0.113.0/24", text)
	}
	switch addr := prefix.Addr(); {
	case addr.Is4In6() && prefix.Bits() >= 96:
		prefix = netip.PrefixFrom(addr.Unmap(), prefix.Bits()-96)
	case addr.Is6() && !addr.IsLoopback():
		prefix = netip.PrefixFrom(addr, min(prefix.Bits(), 64))
	}
	return prefix.Masked(), nil
}

func (b Ban) check() error {
	if (b.Account == "") != b.Address.IsValid() {
		return fault.New(fault.BadRequest, "a ban is of either an account or an address")
	}
	for _, text := range []string{b.App, b.Account, b.Reason} {
		if len(text) > longestText || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			return fault.New(fault.BadRequest, "%.40q must be one line of at most %d bytes", text, longestText)
		}
	}
	return nil
}

func (b Ban) over(now time.Time) bool { return !b.Until.IsZero() && !now.Before(b.Until) }

func (b Ban) refusal() *fault.Error {
	text := "you are banned"
	if !b.Until.IsZero() {
		text += " until " + b.Until.UTC().Format("2006-01-02 15:04 MST")
	}
	if b.Reason != "" {
		text += ": " + b.Reason
	}
	return &fault.Error{Code: fault.Banned, Detail: text}
}

func (s Subject) key() string {
	address, _ := s.Address.MarshalText() // it cannot fail
	return store.Key(s.App, s.Account, string(address))
}

func parseKey(key string) (s Subject, err error) {
	parts := store.Parts(key)
	if len(parts) != 3 {
		return s, errors.New("its key is not a ban's")
	}
	s.App, s.Account = parts[0], parts[1]
	err = s.Address.UnmarshalText([]byte(parts[2]))
	return s, err
}

func (b *Ban) layout(c *wire.Codec) {
	c.Text(&b.Reason)
	for _, t := range []*time.Time{&b.Since, &b.Until} {
		var milliseconds int64
		if !t.IsZero() {
			milliseconds = t.UnixMilli()
		}
		if c.Int(&milliseconds); milliseconds != 0 {
			*t = time.UnixMilli(milliseconds).UTC()
		}
	}
}

func newerBan(value []byte) *fault.Error { return fault.NewerFormat("the stored ban", value, version) }

func (b *Ban) decode(value []byte) error {
	if err := newerBan(value); err != nil {
		return err
	}
	if len(value) == 0 || value[0] != version {
		return fmt.Errorf("it is not in format %d", version)
	}
	if err := wire.Decode(value[1:], b.layout); err != nil {
		return err
	}
	return b.check()
}
