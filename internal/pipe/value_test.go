package pipe

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/cborjson"
)

func requireOneLineOfJSON(t *testing.T, text []byte) {
	t.Helper()
	if !json.Valid(text) || !utf8.Valid(text) || bytes.ContainsAny(text, "\r\n") {
		t.Fatalf("%q is not one line of JSON", text)
	}
}

var exactValues = []string{
	`0`, `-1`, `9007199254740993`, `18446744073709551615`, `-9223372036854775808`, `-18446744073709551616`,
	`123456789012345678901234567890`, `-123456789012345678901234567890`,
	`1.0`, `-0.0`, `0.1`, `65504.0`, `0.10000000149011612`, `1e+300`, `5e-324`,
	`"<a href=\"x\">&é😀\u0000\n\u2028\\ud800"`, `""`, `null`, `true`, `[]`, `{}`, `{"z":[1,{"":false}],"a":null}`,
	`[` + strings.Repeat(`"x",`, 300) + `1]`,
}

func TestValuesComeBackAsTheyWent(t *testing.T) {
	for _, text := range exactValues {
		encoded, err := toCBOR([]byte(text))
		if got := string(cborjson.JSON(encoded)); err != nil || got != text {
			t.Errorf("%s came back as %s (%v)", text, got, err)
		}
	}
}

var foreignValues = map[string]string{
	"43010203":           `"AQID"`,
	"a30102f5038101f6":   `{"1":2,"true":3,"gQE=":null}`,
	"83f97e00f97c00f7":   `["NaN","Infinity",null]`,
	"c11a514b67b0":       `1363896240`,
	"bf7f61616162ff01ff": `{"ab":1}`,
	"8201":               `{"malformed_cbor":"ggE="}`,
	"61ff":               `{"malformed_cbor":"Yf8="}`,
	"0101":               `{"malformed_cbor":"AQE="}`,
}

func TestValuesOfOtherSDKsPrint(t *testing.T) {
	for digits, want := range foreignValues {
		encoded, _ := hex.DecodeString(digits)
		if got := string(cborjson.JSON(encoded)); got != want {
			t.Errorf("%s prints as %s, not %s", digits, got, want)
		}
	}
}

func FuzzToCBOR(f *testing.F) {
	for _, text := range exactValues {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		var want, got any
		if len(text) > cborjson.DeepestValue || !utf8.Valid(text) || json.Unmarshal(text, &want) != nil {
			t.Skip()
		}
		encoded, err := toCBOR(text)
		if err != nil {
			t.Skip()
		}
		if back := cborjson.JSON(encoded); json.Unmarshal(back, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s came back as %s", text, back)
		}
	})
}

func FuzzToJSON(f *testing.F) {
	for digits := range foreignValues {
		encoded, _ := hex.DecodeString(digits)
		f.Add(encoded)
	}
	f.Fuzz(func(t *testing.T, encoded []byte) { requireOneLineOfJSON(t, cborjson.JSON(encoded)) })
}
