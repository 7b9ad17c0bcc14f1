package value

import (
	"bytes"
	"math"
	"slices"

	"github.com/fxamacker/cbor/v2"
)

// Equal reports whether a and b mean the same, however they were encoded: the
// order of a map's keys and the width of a number do not count, and 1 is 1.0.
func Equal(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	// No item is over nine times as long as its shortest form. Stopping here
	// keeps a tiny condition from making the server decode a huge value.
	if len(a) > 9*len(b) || len(b) > 9*len(a) {
		return false
	}
	return bytes.Equal(Canonical(a), Canonical(b))
}

// comparer decodes for Canonical. Readers differ on which of two equal keys counts, and
// a time would else be written in this machine's zone.
var comparer = func() cbor.DecMode {
	options := decoder.DecOptions()
	options.DupMapKey, options.TimeTagToAny = cbor.DupMapKeyEnforcedAPF, cbor.TimeTagToRFC3339Nano
	return must(options.DecMode())
}()

// Canonical returns the one encoding that all values equal to v share. A value
// whose keys repeat or cannot be sorted equals only its own bytes.
func Canonical(v []byte) []byte {
	var decoded any
	if comparer.Unmarshal(v, &decoded) != nil || hasOddKey(decoded) {
		return v
	}
	canonical, err := Append(nil, wholeFloatsAsIntegers(decoded))
	if err != nil {
		return v
	}
	return canonical
}

// hasOddKey looks for keys such as NaN, two of which can have one encoding. Map
// order would decide which of them came first.
func hasOddKey(v any) bool {
	switch v := v.(type) {
	case []any:
		return slices.ContainsFunc(v, hasOddKey)
	case cbor.Tag:
		return hasOddKey(v.Content)
	case map[any]any:
		for key, item := range v {
			if isOddKey(key) || hasOddKey(item) {
				return true
			}
		}
	}
	return false
}

func isOddKey(key any) bool {
	switch key := key.(type) {
	case string, cbor.ByteString, uint64, int64, bool:
		return false
	case float64:
		return math.IsNaN(key)
	}
	return true
}

func wholeFloatsAsIntegers(v any) any {
	switch v := v.(type) {
	case float64:
		switch {
		case v != math.Trunc(v):
		case v >= 0 && v < 1<<64:
			return uint64(v)
		case v < 0 && v >= -(1<<63):
			return int64(v)
		}
	case []any:
		for i := range v {
			v[i] = wholeFloatsAsIntegers(v[i])
		}
	case map[any]any:
		for key, item := range v {
			v[key] = wholeFloatsAsIntegers(item)
		}
	case cbor.Tag:
		v.Content = wholeFloatsAsIntegers(v.Content)
		return v
	}
	return v
}

// longestNumber is the length of a 64-bit integer or float.
const longestNumber = 9

// Number returns v if it is a number.
func Number(v []byte) (float64, bool) { return decodeNumber[float64](v) }

// Integer returns v if it is a whole number that fits 64 bits.
func Integer(v []byte) (int64, bool) {
	if len(v) > longestNumber {
		return 0, false
	}
	return decodeNumber[int64](Canonical(v))
}

func decodeNumber[T int64 | float64](v []byte) (T, bool) {
	if len(v) == 0 || len(v) > longestNumber {
		return 0, false
	}
	// The decoder would also take null and the simple values as numbers.
	const firstNonInteger, float16, float64 = 2 << 5, 0xf9, 0xfb
	if v[0] >= firstNonInteger && (v[0] < float16 || v[0] > float64) {
		return 0, false
	}
	var number T
	err := Decode(v, &number)
	return number, err == nil
}

// OfInteger encodes n.
func OfInteger(n int64) []byte { return must(Append(nil, n)) }
