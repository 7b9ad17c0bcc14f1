package value

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math"
	"testing"
	"time"
)

func unhex(s string) []byte { return must(hex.DecodeString(s)) }

var comparisons = []struct {
	what, a, b string
	equal      bool
}{
	{"1 and 1.0", "01", "fb3ff0000000000000", true},
	{"a wide 1", "01", "1b0000000000000001", true},
	{"0 and -0.0", "00", "f98000", true},
	{"-2 and -2.0", "21", "f9c000", true},
	{"1.5 in two widths", "f93e00", "fb3ff8000000000000", true},
	{"the order of keys", "a2616101616202", "a2616202616101", true},
	{"1.0 deep inside", "81a1616101", "81a16161f93c00", true},
	{"an array of open length", "820102", "9f0102ff", true},
	{"a time in seconds and as text in UTC", "c11a514b67b0", "74323031332d30332d32315432303a30343a30305a", true},
	{"a bignum that is small", "c24101", "01", true},
	{"two NaNs", "f97e00", "fb7ff8000000000001", true},
	{"a repeated key and its last value", "a2616101616102", "a1616102", false},
	{"1 and 1.5", "01", "f93e00", false},
	{"text and bytes", "6161", "4161", false},
	{"0 and null", "00", "f6", false},
	{"the order of an array", "820102", "820201", false},
	{"integers that one float stands for", "1b0020000000000000", "1b0020000000000001", false},
}

func TestValuesAreComparedByMeaning(t *testing.T) {
	defer func(zone *time.Location) { time.Local = zone }(time.Local)
	time.Local = time.FixedZone("east", 3600)
	for _, c := range comparisons {
		if a, b := unhex(c.a), unhex(c.b); Equal(a, b) != c.equal || Equal(b, a) != c.equal {
			t.Errorf("%s: want equal to be %t", c.what, c.equal)
		}
	}
}

func TestOnlyWholeNumbersThatFitAreIntegers(t *testing.T) {
	for encoded, want := range map[string]int64{"00": 0, "20": -1, "f94000": 2, "3b7fffffffffffffff": math.MinInt64} {
		if got, ok := Integer(unhex(encoded)); !ok || got != want {
			t.Errorf("%s is %d, %t; want %d", encoded, got, ok, want)
		}
	}
	for _, encoded := range []string{"", "f6", "f5", "e1", "6131", "f93e00", "f97e00", "f97c00", "1b8000000000000000"} {
		if got, ok := Integer(unhex(encoded)); ok {
			t.Errorf("%s is taken for %d", encoded, got)
		}
	}
}

func TestRawBytesCountAsTheirLength(t *testing.T) {
	for _, length := range []int{0, 23, 24, 255, 256, 65535, 65536} {
		raw := bytes.Repeat([]byte{7}, length)
		encoded := must(Append(nil, raw))
		if !bytes.Equal(encoded, must(encoder.Marshal(raw))) || Size(encoded) != length || !bytes.Equal(must(Borrow[[]byte](encoded)), raw) {
			t.Errorf("%d bytes do not come back", length)
		}
	}
}

func TestEveryDepthLimitIsExact(t *testing.T) {
	nested := func(depth int) []byte { return append(bytes.Repeat([]byte{majorArray | 1}, depth), 0) }
	for depth := 1; depth <= 128; depth++ {
		if at, over := Check(nested(depth), depth), Check(nested(depth+1), depth); at != nil || !errors.Is(over, ErrTooDeep) {
			t.Errorf("limit %d: %v at it, and %v over it", depth, at, over)
		}
	}
}

func FuzzValue(f *testing.F) {
	for _, c := range comparisons {
		f.Add(unhex(c.b))
	}
	f.Add(unhex("a2f97e0001f97e0002")) // two keys that are not numbers
	f.Add(unhex("c11a514b67b0"))       // a time
	f.Fuzz(func(t *testing.T, v []byte) {
		if size := Size(v); size > len(v) || size < len(v)-longestNumber {
			t.Fatalf("%d bytes count as %d", len(v), size)
		}
		if n, whole := Integer(v); whole && !Equal(v, OfInteger(n)) {
			t.Fatalf("it is %d, and does not equal it", n)
		}
		var decoded []byte
		borrowed, err := Borrow[[]byte](v)
		if (Decode(v, &decoded) == nil) != (err == nil) || !bytes.Equal(borrowed, decoded) {
			t.Fatalf("borrowed %x (%v), but decoded %x", borrowed, err, decoded)
		}
		if Check(v, 32) != nil {
			return
		}
		canonical := Canonical(v)
		if err := Check(canonical, 32); err != nil {
			t.Fatalf("the canonical form %x is refused: %v", canonical, err)
		}
		for range 4 {
			if again := Canonical(canonical); !bytes.Equal(again, canonical) {
				t.Fatalf("the canonical form %x has the canonical form %x", canonical, again)
			}
		}
	})
}
