package pipe

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"

	"github.com/tandem/tandem/internal/cborjson"
)

// mostDigits holds any float written as an integer. Converting takes quadratic time.
const mostDigits = 400

// The options are constant and valid.
var numbers, _ = cbor.EncOptions{ShortestFloat: cbor.ShortestFloat16}.EncMode()

// CBOR converts any text that is one JSON value, as a pipe converts its values.
func CBOR(text []byte) ([]byte, error) {
	if !utf8.Valid(text) {
		return nil, badRequest("it is not UTF-8")
	} else if err := json.Unmarshal(text, new(json.RawMessage)); err != nil {
		return nil, err
	}
	return toCBOR(text)
}

// toCBOR converts valid JSON that is at most cborjson.DeepestValue deep.
func toCBOR(text []byte) ([]byte, error) { return appendCBOR(nil, &cursor{text: text}) }

func appendCBOR(b []byte, c *cursor) ([]byte, error) {
	switch c.peek() {
	case '{':
		return appendContainer(b, c, cborjson.MajorMap)
	case '[':
		return appendContainer(b, c, cborjson.MajorList)
	case '"':
		s, err := c.string()
		return appendText(b, s), err
	}
	switch token := c.skip(); token[0] {
	case 't':
		return append(b, cborjson.True), nil
	case 'f':
		return append(b, cborjson.False), nil
	case 'n':
		return append(b, cborjson.Null), nil
	default:
		return appendNumber(b, token)
	}
}

func appendContainer(b []byte, c *cursor, major byte) (_ []byte, err error) {
	start, count, keys := len(b), 0, map[string]bool{}
	for c.at++; c.more(); count++ {
		if major == cborjson.MajorMap {
			key, err := c.string()
			if err != nil {
				return nil, err
			}
			if keys[key] {
				return nil, badRequest("an object has the key %q twice", shorten(key))
			}
			b, keys[key] = appendText(b, key), true
		}
		if b, err = appendCBOR(b, c); err != nil {
			return nil, err
		}
	}
	return slices.Insert(b, start, appendHead(nil, major, count)...), nil
}

func appendText(b []byte, s string) []byte {
	return append(appendHead(b, cborjson.MajorText, len(s)), s...)
}

func appendHead(b []byte, major byte, length int) []byte {
	switch {
	case length < 24:
		return append(b, major|byte(length))
	case length <= math.MaxUint8:
		return append(b, major|24, byte(length))
	case length <= math.MaxUint16:
		return binary.BigEndian.AppendUint16(append(b, major|25), uint16(length))
	}
	return binary.BigEndian.AppendUint32(append(b, major|26), uint32(length))
}

func appendNumber(b, token []byte) ([]byte, error) {
	var number any
	if bytes.ContainsAny(token, ".eE") || string(token) == "-0" {
		x, err := strconv.ParseFloat(string(token), 64)
		if err != nil {
			return nil, badRequest("%s does not fit a 64-bit float", shorten(string(token)))
		}
		number = x
	} else if len(token) > mostDigits {
		return nil, badRequest("%s has over %d digits", shorten(string(token)), mostDigits)
	} else {
		// It becomes a bignum only if it does not fit 64 bits.
		number, _ = new(big.Int).SetString(string(token), 10)
	}
	encoded, err := numbers.Marshal(number)
	return append(b, encoded...), err
}
