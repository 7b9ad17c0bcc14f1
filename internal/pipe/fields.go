package pipe

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fxamacker/cbor/v2"
)

const (
	largestID = 1 << 53
	// largestCount is far over any limit, which the server then names.
	largestCount = math.MaxInt32
)

// fields reads the members of a JSON object. It keeps the first error, so a parser
// asks for all that it knows and checks once, with finish.
type fields struct {
	// what names the object in errors.
	what    string
	members map[string]json.RawMessage
	order   []string
	known   []string
	err     error
}

// readFields takes valid JSON.
func readFields(what string, text []byte) *fields {
	f := &fields{what: what, members: map[string]json.RawMessage{}}
	if text[0] != '{' {
		f.fail(badRequest("%s must be a JSON object, not %s", what, shorten(string(text))))
		return f
	}
	for c := (cursor{text: text, at: 1}); c.more(); {
		name, err := c.string()
		if f.fail(err); f.members[name] != nil {
			f.fail(badRequest("%s has the field %q twice", what, shorten(name)))
		}
		f.members[name], f.order = c.skip(), append(f.order, name)
	}
	return f
}

func (f *fields) fail(err error) {
	if f.err == nil {
		f.err = err
	}
}

// finish puts an unknown field first: a misspelt one is also a missing one.
func (f *fields) finish() error {
	for _, name := range f.order {
		if !slices.Contains(f.known, name) {
			return badRequest("%s has no field %q; it takes %s", f.what, shorten(name), strings.Join(f.known, ", "))
		}
	}
	return f.err
}

// take returns a field's JSON, or nil if it is absent.
func (f *fields) take(name string) []byte {
	if !slices.Contains(f.known, name) {
		f.known = append(f.known, name)
	}
	return f.members[name]
}

// given is take for a field in which null means absent.
func (f *fields) given(name string) []byte {
	if text := f.take(name); string(text) != "null" {
		return text
	}
	return nil
}

func (f *fields) has(name string) bool { return f.given(name) != nil }

func (f *fields) require(names ...string) {
	for _, name := range names {
		if !f.has(name) {
			f.missing(name)
		}
	}
}

func (f *fields) missing(name string) { f.fail(badRequest("%s needs the field %q", f.what, name)) }

func (f *fields) mismatch(name, wanted string, text []byte) {
	f.fail(badRequest("%q must be %s, not %s", name, wanted, shorten(string(text))))
}

// op reads the op, after which errors name the object by it.
func (f *fields) op() string {
	f.require("op")
	op := f.text("op")
	f.what = op
	return op
}

func (f *fields) text(name string) string {
	if text := f.given(name); text != nil {
		return f.asText(name, text)
	}
	return ""
}

func (f *fields) asText(name string, text []byte) string {
	if text[0] != '"' {
		f.mismatch(name, "a string", text)
		return ""
	}
	s, err := (&cursor{text: text}).string()
	f.fail(err)
	return s
}

func (f *fields) flag(name string) bool {
	text := f.given(name)
	if text != nil && string(text) != "true" && string(text) != "false" {
		f.mismatch(name, "true or false", text)
	}
	return string(text) == "true"
}

func (f *fields) integer(name string, least, most, absent int64) int64 {
	if text := f.given(name); text != nil {
		return f.asInteger(name, text, least, most)
	}
	return absent
}

func (f *fields) asInteger(name string, text []byte, least, most int64) int64 {
	// Some engines have only floats, and write 3 as 3.0.
	digits, fraction, _ := bytes.Cut(text, []byte{'.'})
	n, err := strconv.ParseInt(string(digits), 10, 64)
	if err != nil || len(bytes.Trim(fraction, "0")) > 0 || n < least || n > most {
		f.mismatch(name, fmt.Sprintf("a whole number from %d to %d", least, most), text)
		return least
	}
	return n
}

// count reads a positive number, or zero if it is absent.
func (f *fields) count(name string) int { return int(f.integer(name, 1, largestCount, 0)) }

// id reads an id, or zero if it is absent.
func (f *fields) id(name string) int64 { return f.integer(name, 1, largestID, 0) }

func (f *fields) float(name string, absent float64) float64 {
	text := f.given(name)
	if text == nil {
		return absent
	}
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		f.mismatch(name, "a number", text)
	}
	return x
}

// value reads any JSON, null too. It is nil if the field is absent.
func (f *fields) value(name string) cbor.RawMessage {
	if text := f.take(name); text != nil {
		return f.asValue(name, text)
	}
	return nil
}

func (f *fields) requiredValue(name string) cbor.RawMessage {
	if f.take(name) == nil {
		f.missing(name)
	}
	return f.value(name)
}

func (f *fields) asValue(name string, text []byte) cbor.RawMessage {
	encoded, err := toCBOR(text)
	if err != nil {
		f.fail(badRequest("in %q, %v", shorten(name), err))
	}
	return encoded
}

// list returns the JSON of each item.
func (f *fields) list(name string) (items [][]byte) {
	text := f.given(name)
	if text == nil {
		return nil
	}
	if text[0] != '[' {
		f.mismatch(name, "a list", text)
		return nil
	}
	for c := (cursor{text: text, at: 1}); c.more(); {
		items = append(items, c.skip())
	}
	return items
}

func (f *fields) texts(name string) (texts []string) {
	for _, item := range f.list(name) {
		texts = append(texts, f.asText(name+"[]", item))
	}
	return texts
}

// each calls visit with the members of a field that is an object with free keys.
func (f *fields) each(name string, visit func(key string, text []byte)) {
	if text := f.given(name); text != nil {
		inner := readFields(strconv.Quote(name), text)
		f.fail(inner.err)
		for _, key := range inner.order {
			visit(key, inner.members[key])
		}
	}
}

// shorten keeps an error from repeating a huge input.
func shorten(text string) string {
	const longest = 64
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}

// option is the library's option o, if it is wanted.
func option[O any](wanted bool, o O) []O {
	if wanted {
		return []O{o}
	}
	return nil
}
