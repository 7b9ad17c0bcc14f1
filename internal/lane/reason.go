package lane

import (
	"strings"
	"unicode"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/wire"
)

// The most bytes of a reason's code or limit, and of its detail.
const (
	MaxCodeText   = 64
	MaxDetailText = 768
)

// AppendReason writes why a link is refused or closed, as every transport does:
//
//	code text | detail text | limit text
func AppendReason(b []byte, reason *fault.Error) []byte {
	b = wire.AppendBytes(b, Clip(string(reason.Code), MaxCodeText))
	b = wire.AppendBytes(b, Clip(reason.Detail, MaxDetailText))
	return wire.AppendBytes(b, Clip(reason.Limit, MaxCodeText))
}

// Clip shortens s to at most size bytes, between characters.
func Clip(s string, size int) string { return strings.ToValidUTF8(s[:min(len(s), size)], "") }

// Printable makes a stranger's text safe for logs and terminals.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}
