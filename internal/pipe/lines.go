package pipe

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

const (
	longestLine = 16 << 20
	// longestIDMember bounds what is kept of a line that cannot be parsed.
	longestIDMember = 1 << 10
	byteOrderMark   = "\xef\xbb\xbf"
	jsonSpace       = " \t\r\n"
)

// A line is one line of input that is not blank.
type line struct {
	number, size int
	// text is nil if the line is over longestLine.
	text []byte
	outline
}

// A splitter cuts input into lines.
type splitter struct {
	current line
	ended   int
}

func (s *splitter) feed(input []byte, take func(line)) {
	for more := true; more; {
		var part []byte
		part, input, more = bytes.Cut(input, []byte{'\n'})
		l := &s.current
		l.skim(part)
		if l.size += len(part); l.size <= longestLine {
			l.text = append(l.text, part...)
		} else {
			l.text = nil
		}
		if more {
			s.endLine(take)
		}
	}
}

func (s *splitter) endLine(take func(line)) {
	l := s.current
	s.current = line{}
	s.ended++
	l.number = s.ended
	// Files that were joined have a mark in the middle too.
	l.text = bytes.Trim(bytes.TrimPrefix(l.text, []byte(byteOrderMark)), jsonSpace)
	if len(l.text) > 0 || l.size > longestLine {
		take(l)
	}
}

// An outline is what can be told of a line in constant memory, even if it is too
// long, too deep or too broken to parse.
type outline struct {
	// id is the JSON of the outermost object's id, if one was seen.
	id      []byte
	deepest int

	depth             int
	inString, escaped bool
	// member is the start of the outermost object's current member.
	member []byte
}

func (o *outline) skim(text []byte) {
	for _, c := range text {
		before := o.depth
		switch {
		case o.escaped:
			o.escaped = false
		case o.inString:
			o.escaped, o.inString = c == '\\', c != '"'
		case c == '"':
			o.inString = true
		case o.depth == 1 && (c == ',' || c == '}'):
			if o.endMember(); c == '}' {
				o.depth--
			}
			continue
		case c == '{' || c == '[':
			o.depth++
			o.deepest = max(o.deepest, o.depth)
		case c == '}' || c == ']':
			o.depth--
		}
		if before > 0 && len(o.member) <= longestIDMember {
			o.member = append(o.member, c)
		}
	}
}

func (o *outline) endMember() {
	name, value, _ := bytes.Cut(o.member, []byte{':'})
	if len(o.member) <= longestIDMember && string(bytes.Trim(name, jsonSpace)) == `"id"` && utf8.Valid(value) {
		o.id = compact(value)
	}
	o.member = o.member[:0]
}

// compact returns JSON without its spaces, or nil if it is no JSON.
func compact(text []byte) []byte {
	var b bytes.Buffer
	if json.Compact(&b, text) != nil {
		return nil
	}
	return b.Bytes()
}
