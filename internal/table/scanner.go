package table

import "strings"

// A scanner splits text into rows of cells. Unlike encoding/csv, it can take
// spaces around quotes, and quotes within bare cells, without also letting an
// unclosed quote swallow the rest of the file in silence.
type scanner struct {
	rest      string
	separator byte // a space stands for any run of spaces
	linesRead int

	cells    []string // of the current row, trimmed, without the empty ones at its end
	line     int      // on which the current row starts
	unclosed bool     // the scan stopped at a quote that has no end
}

// scan moves to the next row that is neither empty nor a comment.
func (s *scanner) scan() bool {
	for s.rest != "" {
		if isComment(s.rest) {
			_, s.rest, _ = strings.Cut(s.rest, "\n")
			s.linesRead++
			continue
		}
		s.scanRow()
		if len(s.cells) > 0 {
			return !s.unclosed
		}
	}
	return false
}

// isComment reports whether text starts with a comment or a Markdown fence.
// A spreadsheet's "#N/A" is a value gone wrong, whose row must not vanish unnoticed.
func isComment(text string) bool {
	text = strings.TrimLeft(text, " ")
	for _, broken := range []string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NUM!", "#NAME?"} {
		if strings.HasPrefix(text, broken) {
			return false
		}
	}
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "```")
}

func (s *scanner) scanRow() {
	s.linesRead++
	s.line, s.cells = s.linesRead, s.cells[:0]
	for more := true; more; {
		var text string
		text, more = s.scanCell()
		s.cells = append(s.cells, strings.TrimSpace(text))
	}
	for len(s.cells) > 0 && s.cells[len(s.cells)-1] == "" {
		s.cells = s.cells[:len(s.cells)-1]
	}
}

// scanCell takes one cell and reports whether its row goes on.
func (s *scanner) scanCell() (text string, more bool) {
	s.rest = strings.TrimLeft(s.rest, " ")
	if strings.HasPrefix(s.rest, `"`) {
		text = s.scanQuoted()
	}
	end := 0
	for end < len(s.rest) && s.rest[end] != s.separator && s.rest[end] != '\n' {
		end++
	}
	text += s.rest[:end]
	more = end < len(s.rest) && s.rest[end] == s.separator
	s.rest = s.rest[min(end+1, len(s.rest)):]
	return text, more
}

// scanQuoted takes a quoted string. Doubled quotes stay doubled, as no number holds one.
func (s *scanner) scanQuoted() string {
	for end := 1; end < len(s.rest); end++ {
		switch {
		case strings.HasPrefix(s.rest[end:], `""`):
			end++
		case s.rest[end] == '"':
			text := s.rest[1:end]
			s.rest = s.rest[end+1:]
			s.linesRead += strings.Count(text, "\n")
			return text
		}
	}
	s.rest, s.unclosed = "", true
	return ""
}
