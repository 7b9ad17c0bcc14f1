// Package name checks names and keys, matches room names, and makes join codes.
package name

import (
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

// Check refuses a name or key that is empty or that CheckOptional refuses. The
// error calls it what.
func Check(l *limits.Set, what, s string) *fault.Error {
	if s == "" {
		return fault.New(fault.BadRequest, "the %s is empty", what)
	}
	return CheckOptional(l, what, s)
}

// CheckOptional refuses text that is too long, not UTF-8, or holds a control
// character.
func CheckOptional(l *limits.Set, what, s string) *fault.Error {
	if length := utf8.RuneCountInString(s); length > l[limits.NameLength] {
		return l.Exceeded(limits.NameLength, fault.TooLarge, "the %s has %d characters", what, length)
	}
	if !utf8.ValidString(s) {
		return fault.New(fault.BadRequest, "the %s %q is not valid UTF-8", what, s)
	}
	if strings.ContainsFunc(s, unicode.IsControl) {
		return fault.New(fault.BadRequest, "the %s %q holds a control character", what, s)
	}
	return nil
}

// Fold returns the form by which room names and codes match: without case,
// Unicode form or outer spaces. It is Unicode's compatibility caseless match.
func Fold(s string) string {
	fold := cases.Fold()
	s = norm.NFKD.String(fold.String(norm.NFD.String(s)))
	return strings.TrimSpace(norm.NFKC.String(strings.Map(foldCherokee, fold.String(s))))
}

// Cherokee folds to upper case, but cases.Fold swaps its two cases.
func foldCherokee(r rune) rune {
	if unicode.Is(unicode.Cherokee, r) {
		return unicode.ToUpper(r)
	}
	return r
}

// Codes have no look-alikes (0 O Q, 1 I L, 2 Z, 5 S, 8 B, 6 G, U V), and no
// vowels, so that they spell no words and are rarely somebody's room name.
const (
	codeAlphabet = "CDFHJKMNPRTWXY3479"
	codeLength   = 6
)

// NewCode returns a random join code.
func NewCode(random *rand.Rand) string {
	var code [codeLength]byte
	for i := range code {
		code[i] = codeAlphabet[random.IntN(len(codeAlphabet))]
	}
	return string(code[:])
}

// IsCode reports whether a folded name has the shape of a join code.
func IsCode(folded string) bool {
	return len(folded) == codeLength && strings.Trim(strings.ToUpper(folded), codeAlphabet) == ""
}
