package cborjson

import (
	"bytes"
	"encoding/base64"
	"math"
	"math/big"
	"strconv"
	"unicode/utf8"

	"github.com/fxamacker/cbor/v2"
)

const (
	majorMask  = 7 << 5
	indefinite = 31
	cborBreak  = MajorSimple | indefinite

	tagBignum         = 2
	tagNegativeBignum = 3
	// longestBignum holds any float written as an integer.
	longestBignum = 200
)

// The options are constant and valid.
var checker, _ = cbor.DecOptions{
	MaxNestedLevels: DeepestValue, MaxArrayElements: math.MaxInt32, MaxMapPairs: math.MaxInt32,
}.DecMode()

// JSON gives valid JSON for any bytes: the server does not look into messages and
// streams, so another SDK can send what it likes.
func JSON(encoded []byte) []byte {
	if checker.Wellformed(encoded) == nil {
		p := printer{rest: encoded}
		if text := p.appendItem(nil); !p.badText {
			return text
		}
	}
	return append(appendBase64([]byte(`{"malformed_cbor":`), encoded), '}')
}

// A printer walks over CBOR that is known to be well-formed.
type printer struct {
	rest    []byte
	badText bool
}

// A head starts an item. Its argument is a length, a number or a tag.
type head struct {
	major, info byte
	argument    uint64
}

func (p *printer) head() head {
	h := head{major: p.rest[0] & majorMask, info: p.rest[0] &^ majorMask}
	p.rest = p.rest[1:]
	if h.info < 24 {
		h.argument = uint64(h.info)
	} else if h.info != indefinite {
		for _, b := range p.take(1 << (h.info - 24)) {
			h.argument = h.argument<<8 | uint64(b)
		}
	}
	return h
}

func (p *printer) take(n uint64) (taken []byte) {
	taken, p.rest = p.rest[:n], p.rest[n:]
	return taken
}

// more reports whether the item that began with h goes on after so many parts.
func (p *printer) more(h head, parts uint64) bool {
	if h.info != indefinite {
		return parts < h.argument
	}
	if p.rest[0] == cborBreak {
		p.take(1)
		return false
	}
	return true
}

func (p *printer) content(h head) (content []byte) {
	if h.info != indefinite {
		return p.take(h.argument)
	}
	for p.more(h, 0) {
		content = append(content, p.take(p.head().argument)...)
	}
	return content
}

func (p *printer) appendItem(b []byte) []byte {
	var tag uint64
	for p.rest[0]&majorMask == MajorTag {
		tag = p.head().argument
	}
	start := p.rest
	switch h := p.head(); h.major {
	case MajorUnsigned:
		return strconv.AppendUint(b, h.argument, 10)
	case MajorNegative:
		return appendInteger(b, new(big.Int).SetUint64(h.argument), true)
	case MajorBytes:
		content := p.content(h)
		if (tag == tagBignum || tag == tagNegativeBignum) && len(content) <= longestBignum {
			return appendInteger(b, new(big.Int).SetBytes(content), tag == tagNegativeBignum)
		}
		return appendBase64(b, content)
	case MajorText:
		content := p.content(h)
		p.badText = p.badText || !utf8.Valid(content)
		return AppendString(b, string(content))
	case MajorList:
		return append(p.appendParts(append(b, '['), h), ']')
	case MajorMap:
		return append(p.appendParts(append(b, '{'), h), '}')
	}
	return appendSimple(b, start[:len(start)-len(p.rest)])
}

func (p *printer) appendParts(b []byte, h head) []byte {
	for i := uint64(0); p.more(h, i); i++ {
		if i > 0 {
			b = append(b, ',')
		}
		if h.major == MajorMap {
			b = append(p.appendKey(b), ':')
		}
		b = p.appendItem(b)
	}
	return b
}

func (p *printer) appendKey(b []byte) []byte {
	start := p.rest
	switch key := p.appendItem(nil); key[0] {
	case '"':
		return append(b, key...)
	case '[', '{':
		// Quoting the JSON of keys within keys would double it at each level.
		return appendBase64(b, start[:len(start)-len(p.rest)])
	default:
		return AppendString(b, string(key))
	}
}

func appendInteger(b []byte, n *big.Int, negative bool) []byte {
	if negative {
		n.Not(n)
	}
	return n.Append(b, 10)
}

func appendSimple(b, item []byte) []byte {
	const shortestFloat = 3
	var x float64
	switch {
	case item[0] == True || item[0] == False:
		return strconv.AppendBool(b, item[0] == True)
	case len(item) >= shortestFloat && checker.Unmarshal(item, &x) == nil:
		return AppendFloat(b, x)
	}
	return append(b, "null"...)
}

// AppendFloat writes the shortest text that reads back as x, and as a float.
func AppendFloat(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(b, `"NaN"`...)
	case math.IsInf(x, 1):
		return append(b, `"Infinity"`...)
	case math.IsInf(x, -1):
		return append(b, `"-Infinity"`...)
	case size >= 1e21 || size < 1e-6 && size != 0:
		return strconv.AppendFloat(b, x, 'e', -1, 64)
	}
	start := len(b)
	if b = strconv.AppendFloat(b, x, 'f', -1, 64); !bytes.ContainsRune(b[start:], '.') {
		b = append(b, ".0"...)
	}
	return b
}

func appendBase64(b, content []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(b, '"'), content), '"')
}
