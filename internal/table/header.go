package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const (
	separators    = ",;\t| "
	maxTitleLines = 100
	maxHeaderSize = 64 << 10
	absent        = -1
)

// A header says how a file lays out its rows.
type header struct {
	separator byte
	width     int
	places    []int    // of each wanted column among the cells, or absent
	missing   []string // the required columns that are absent
	repeated  string   // a wanted column that comes twice
}

// findHeader finds the first line that names every required column, and returns
// a scanner of the rows below it. The separator is whichever makes it do so.
func findHeader(file, text string, columns []Column) (header, *scanner, error) {
	if strings.TrimSpace(text) == "" {
		return header{}, nil, fmt.Errorf("%s is empty", file)
	}
	required := matchHeader("", ',', columns).missing
	wanted := strings.Join(required, ",")
	failure := fmt.Errorf("%s has no header; its first line should name the columns %s", file, wanted)
	fewestMissing := len(required)

	for number := 1; number <= maxTitleLines && text != ""; number++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if len(line) > maxHeaderSize {
			continue
		}
		for _, separator := range []byte(separators) {
			h := matchHeader(line, separator, columns)
			switch {
			case len(h.missing) > 0:
				if len(h.missing) < fewestMissing {
					fewestMissing = len(h.missing)
					failure = fmt.Errorf("%s:%d: the header %s lacks %s; it needs the columns %s",
						file, number, Quote(line), strings.Join(h.missing, ","), wanted)
				}
			case startsWithHeader(text, columns):
			case h.repeated != "":
				return header{}, nil, fmt.Errorf("%s:%d: two columns are named %s; rename or remove one", file, number, h.repeated)
			default:
				return h, &scanner{rest: text, separator: separator, linesRead: number}, nil
			}
		}
	}
	return header{}, nil, failure
}

// startsWithHeader reports whether the next line of substance names the columns.
// If it does, a line above that also names them is only a title or a comment.
func startsWithHeader(text string, columns []Column) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.Trim(line, separators) == "" || isComment(line) {
			continue
		}
		return len(line) <= maxHeaderSize && slices.ContainsFunc([]byte(separators), func(separator byte) bool {
			return len(matchHeader(line, separator, columns).missing) == 0
		})
	}
	return false
}

func matchHeader(line string, separator byte, columns []Column) header {
	// NumPy writes its header as a comment.
	row := scanner{rest: strings.TrimLeft(line, "# "), separator: separator}
	row.scanRow()
	for i, name := range row.cells {
		row.cells[i] = fold(name)
	}
	h := header{separator: separator, width: len(row.cells)}
	for _, column := range columns {
		name := fold(column.Name)
		place := slices.Index(row.cells, name)
		h.places = append(h.places, place)
		if place == absent && !column.Optional {
			h.missing = append(h.missing, column.Name)
		}
		if slices.Contains(row.cells[place+1:], name) {
			h.repeated = column.Name
		}
	}
	return h
}

// fold makes "RTT (ms)" and "rtt_ms" the same name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.()[]'\ufeff\u200b", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
