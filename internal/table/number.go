package table

import (
	"regexp"
	"strconv"
	"strings"
)

type cell struct {
	text, column string
	line         int
}

// decimalMarks reads a file's numbers and learns its decimal mark on the way.
// "0,5" and "1.234,5" speak for themselves. "1,234" is read as a decimal, but
// that only stands if the rest of the file bears it out.
type decimalMarks struct {
	point, comma evidence
}

type evidence struct {
	proven   bool // some number can only have it as its decimal mark
	doubtful cell // the first in which it might separate thousands
}

var (
	// grouped matches a number with thousands separators. Its groups are the
	// whole part and the fraction, whose mark differs from the separator.
	grouped = []*regexp.Regexp{
		regexp.MustCompile(`^([+-]?[1-9]\d{0,2}(?:[,'’ \x{a0}\x{202f}]\d{3})+)(\.\d+)?$`),
		regexp.MustCompile(`^([+-]?[1-9]\d{0,2}(?:[.'’ \x{a0}\x{202f}]\d{3})+)(,\d+)?$`),
	}
	thousandsSeparator = regexp.MustCompile(`[^\d+-]`)
)

func (m *decimalMarks) parse(c cell) (value float64, ok bool) {
	text := strings.Replace(c.text, "−", "-", 1)
	value, ok = parsePlain(text)
	doubtful := ok && mayBeThousands(text)
	if !ok {
		text = ungroup(text)
		value, ok = parsePlain(text)
	}
	switch {
	case strings.Contains(text, "."):
		m.point.note(c, doubtful)
	case strings.Contains(text, ","):
		m.comma.note(c, doubtful)
	}
	return value, ok
}

func (e *evidence) note(c cell, doubtful bool) {
	if !doubtful {
		e.proven = true
	} else if e.doubtful.text == "" {
		e.doubtful = c
	}
}

// ambiguous returns a cell that the file as a whole leaves open. A point is
// taken to be decimal unless commas are; a comma has to be proven so.
func (m *decimalMarks) ambiguous() (c cell, found bool) {
	switch {
	case m.point.doubtful.text != "" && m.comma.proven:
		return m.point.doubtful, true
	case m.comma.doubtful.text != "" && (m.point.proven || !m.comma.proven):
		return m.comma.doubtful, true
	}
	return cell{}, false
}

// parsePlain reads a finite decimal number with either mark and no separators.
func parsePlain(text string) (float64, bool) {
	if strings.ContainsAny(text, "xX_nN") { // hexadecimal, 1_000, Inf and NaN
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return value, err == nil
}

// mayBeThousands reports whether a plain number has the shape of 1,234 or 12.345.
func mayBeThousands(text string) bool {
	text = strings.TrimLeft(text, "+-")
	mark := strings.IndexAny(text, ".,")
	return 1 <= mark && mark <= 3 && len(text) == mark+4 && text[0] != '0' && !strings.ContainsAny(text, "eE")
}

// ungroup removes thousands separators, where they are all alike and in their places.
func ungroup(text string) string {
	for _, pattern := range grouped {
		if parts := pattern.FindStringSubmatch(text); parts != nil {
			whole, fraction := parts[1], parts[2]
			if digits := strings.ReplaceAll(whole, thousandsSeparator.FindString(whole), ""); !thousandsSeparator.MatchString(digits) {
				return digits + fraction
			}
		}
	}
	return text
}
