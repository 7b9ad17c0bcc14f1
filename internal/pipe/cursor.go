package pipe

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A cursor walks over JSON that is known to be valid. Unlike encoding/json it keeps
// the order of keys and the spelling of numbers, and replaces no character.
type cursor struct {
	text []byte
	at   int
}

// peek moves to the next token and returns its first byte.
func (c *cursor) peek() byte {
	for strings.IndexByte(jsonSpace+",:", c.text[c.at]) >= 0 {
		c.at++
	}
	return c.text[c.at]
}

// more reports whether the open object or list goes on, and else leaves it.
func (c *cursor) more() bool {
	if next := c.peek(); next == '}' || next == ']' {
		c.at++
		return false
	}
	return true
}

// skip passes one value and returns its text.
func (c *cursor) skip() []byte {
	first := c.peek()
	start := c.at
	c.at++
	switch first {
	case '{', '[':
		for c.more() {
			c.skip()
		}
	case '"':
		for ; c.text[c.at] != '"'; c.at++ {
			if c.text[c.at] == '\\' {
				c.at++
			}
		}
		c.at++
	default:
		for c.at < len(c.text) && strings.IndexByte(jsonSpace+",]}", c.text[c.at]) < 0 {
			c.at++
		}
	}
	return c.text[start:c.at]
}

func (c *cursor) string() (s string, err error) {
	quoted := c.skip()
	if !bytes.ContainsRune(quoted, '\\') {
		return string(quoted[1 : len(quoted)-1]), nil
	}
	if err := checkSurrogates(quoted); err != nil {
		return "", err
	}
	err = json.Unmarshal(quoted, &s)
	return s, err
}

func checkSurrogates(quoted []byte) error {
	const escapeLength = len(`\u0000`)
	for i := 0; i < len(quoted); i++ {
		if quoted[i] != '\\' {
			continue
		}
		if first := escapedUnit(quoted[i:]); utf16.IsSurrogate(first) {
			if utf16.DecodeRune(first, escapedUnit(quoted[i+escapeLength:])) == unicode.ReplacementChar {
				return badRequest("%s is half of a surrogate pair, and no character", quoted[i:i+escapeLength])
			}
			i += escapeLength
		}
		i++
	}
	return nil
}

// escapedUnit is the code unit of the \u escape that text starts with, or zero.
func escapedUnit(text []byte) rune {
	digits, ok := bytes.CutPrefix(text, []byte(`\u`))
	if !ok {
		return 0
	}
	unit, _ := strconv.ParseUint(string(digits[:4]), 16, 16) // the JSON is valid
	return rune(unit)
}
