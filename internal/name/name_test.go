package name

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/limits"
)

func TestNamesAreCheckedInCharacters(t *testing.T) {
	for text, want := range map[string]fault.Code{
		strings.Repeat("犬", 64): "", strings.Repeat("a", 65): fault.TooLarge,
		"": fault.BadRequest, "a\tb": fault.BadRequest, "\u0085": fault.BadRequest, "\xff": fault.BadRequest,
	} {
		var got fault.Code
		if err := Check(limits.Defaults(), "key", text); err != nil {
			got = err.Code
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestEveryLetterMatchesItsOtherCases(t *testing.T) {
	for r := range unicode.MaxRune {
		if other := unicode.SimpleFold(r); other != r && Fold(string(r)) != Fold(string(other)) {
			t.Fatalf("%U does not match %U", r, other)
		}
	}
}

func TestDifferentNamesStayApart(t *testing.T) {
	for a, b := range map[string]string{"café": "cafe", "a b": "ab", "dog": "dogs"} {
		if Fold(a) == Fold(b) {
			t.Errorf("%q matches %q", a, b)
		}
	}
}

func TestCodesHaveNoLookAlikesAndAreRecognised(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		if code := NewCode(random); !IsCode(Fold(code)) || strings.ContainsAny(code, "0OQ1IL2Z5S8B6GUVAE") {
			t.Fatalf("got code %q", code)
		}
	}
	for _, text := range []string{"", "cdfhj", "cdfhjkm", "cdahjk"} {
		if IsCode(text) {
			t.Errorf("%q is taken for a code", text)
		}
	}
}

func FuzzFold(f *testing.F) {
	for _, seed := range []string{" Dogs ", "Straße", "CAFE\u0301", "ｄｏｇｓ\u3000", "ᾼ\u0301", "ᏣᎳᎩ", "\u00a8", "\xff"} {
		f.Add(seed)
	}
	l := limits.Defaults()
	f.Fuzz(func(t *testing.T, text string) {
		if Check(l, "name", text) != nil {
			return
		}
		folded := Fold(text)
		for _, spelling := range []string{strings.TrimSpace(text), " " + text + " ", norm.NFC.String(text), norm.NFD.String(text)} {
			if got := Fold(spelling); got != folded || !utf8.ValidString(got) {
				t.Fatalf("%+q folds to %+q, but %+q to %+q", text, folded, spelling, got)
			}
		}
	})
}
