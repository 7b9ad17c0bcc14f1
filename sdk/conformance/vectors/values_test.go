package vectors

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/cborjson"
	"github.com/tandem/tandem/internal/value"
)

type named struct{ name, hex string }

var wellFormed = []named{
	{"zero", "00"}, {"the largest in the head", "17"}, {"one byte", "1818"}, {"two bytes", "190100"}, {"four bytes", "1a00010000"},
	{"2^32", "1b0000000100000000"}, {"2^53 - 1", "1b001fffffffffffff"}, {"2^53 + 1", "1b0020000000000001"},
	{"2^63 - 1", "1b7fffffffffffffff"}, {"2^64 - 1", "1bffffffffffffffff"}, {"2^64", "c249010000000000000000"},
	{"-1", "20"}, {"-1000", "3903e7"}, {"-2^53 - 1", "3b0020000000000000"}, {"-2^63", "3b7fffffffffffffff"},
	{"-2^64", "3bffffffffffffffff"}, {"-2^64 - 1", "c349010000000000000000"}, {"1 in nine bytes", "1b0000000000000001"},
	{"a half", "f93e00"}, {"a whole half", "f93c00"}, {"the least half", "f90001"}, {"minus zero", "f98000"},
	{"a single", "fa3dcccccd"}, {"a double", "fb3fb999999999999a"}, {"1.5 as a double", "fb3ff8000000000000"}, {"1e300", "fb7e37e43c8800759c"},
	{"infinity", "f97c00"}, {"minus infinity", "f9fc00"}, {"NaN", "f97e00"},
	{"false", "f4"}, {"true", "f5"}, {"null", "f6"}, {"undefined", "f7"},
	{"no text", "60"}, {"Küche", "664bc3bc636865"}, {"部屋", "66e983a8e5b18b"}, {"an emoji", "64f09f90b6"},
	{"a zero in text", "63610062"}, {"a byte order mark", "64efbbbf61"}, {"quotes", "63225c0a"}, {"text in pieces", "7f6161626263ff"},
	{"no bytes", "40"}, {"bytes", "4300ff10"}, {"bytes in pieces", "5f4101420203ff"},
	{"an empty list", "80"}, {"a mixed list", "84016161f6f93e00"}, {"an open list", "9f0102ff"},
	{"an empty map", "a0"}, {"a map in a list in a map", "a1616181a16162f5"}, {"shorter keys first", "a261620162616102"},
	{"keys out of order", "a2616201616102"}, {"an open map", "bf616101ff"}, {"numbers as keys", "a201020304"},
	{"__proto__ as a key", "a1695f5f70726f746f5f5fa1616101"}, {"32 deep", strings.Repeat("81", 32) + "00"},
}

var malformed = []named{
	{"nothing", ""}, {"a cut integer", "1901"}, {"a cut float", "fb3ff0"}, {"cut text", "636162"}, {"a cut list", "8201"}, {"a key alone", "a16161"},
	{"a reserved head", "1c"}, {"a break alone", "ff"}, {"a list with no end", "9f01"}, {"bytes among text", "7f4161ff"}, {"two values", "0102"},
	{"4 GiB of bytes claimed", "5affffffff00"}, {"2^63 items claimed", "9b800000000000000000"}, {"2^32 pairs claimed", "bb00000001000000000000"},
	{"text that is no UTF-8", "62c328"}, {"half a surrogate pair", "63eda080"}, {"2,000 deep", strings.Repeat("81", 2000) + "00"},
}

var compared = [][2]string{
	{"01", "f93c00"}, {"01", "1b0000000000000001"}, {"f93e00", "fb3ff8000000000000"}, {"a2616201616102", "a2616102616201"}, {"820102", "9f0102ff"},
	{"01", "02"}, {"01", "f5"}, {"00", "f6"}, {"6161", "4161"}, {"820102", "820201"}, {"fa3dcccccd", "fb3fb999999999999a"},
	{"1b0020000000000001", "1b0020000000000000"},
}

func TestValues(t *testing.T) {
	var values, refused, pairs []object
	for _, v := range wellFormed {
		var decoded any
		if err := value.Decode(fromHex(t, v.hex), &decoded); err != nil {
			t.Fatalf("%s: %v", v.name, err)
		}
		written, err := value.Append(nil, decoded)
		if err != nil {
			t.Fatalf("%s: %v", v.name, err)
		}
		values = append(values, object{
			"name": v.name, "cbor": v.hex, "meaning": meaning(decoded), "written": hex.EncodeToString(written), "json": string(cborjson.JSON(fromHex(t, v.hex))),
		})
	}
	for _, v := range malformed {
		if value.Decode(fromHex(t, v.hex), new(any)) == nil {
			t.Errorf("%s decodes", v.name)
		}
		refused = append(refused, object{"name": v.name, "cbor": v.hex})
	}
	for _, pair := range compared {
		pairs = append(pairs, object{"a": pair[0], "b": pair[1], "equal": value.Equal(fromHex(t, pair[0]), fromHex(t, pair[1]))})
	}
	hold(t, "values.json", object{"values": values, "malformed": refused, "compared": pairs})
}

func meaning(v any) any {
	switch v := v.(type) {
	case uint64, int64:
		return object{"integer": fmt.Sprint(v)}
	case big.Int:
		return object{"integer": v.String()}
	case float64:
		if math.IsInf(v, 0) {
			return object{"float": map[bool]string{true: "Infinity", false: "-Infinity"}[v > 0]}
		}
		return object{"float": strconv.FormatFloat(v, 'g', -1, 64)}
	case string:
		return object{"text": v}
	case []byte:
		return object{"bytes": hex.EncodeToString(v)}
	case []any:
		items := []any{}
		for _, item := range v {
			items = append(items, meaning(item))
		}
		return object{"list": items}
	case map[any]any:
		pairs := []any{}
		for _, key := range slices.SortedFunc(maps.Keys(v), func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
			pairs = append(pairs, []any{meaning(key), meaning(v[key])})
		}
		return object{"map": pairs}
	}
	return v
}
