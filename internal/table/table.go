// Package table reads numeric CSV files as people and spreadsheets save them.
//
// It takes UTF-8 or UTF-16 and any line ending; commas, semicolons, tabs, bars
// or spaces between cells; decimal points or commas; and columns in any order
// and letter case. It passes over other columns, titles above the header, empty
// rows and comments. It does not guess: a value that could be read in two ways
// is an error that names its file and line.
package table

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// A Column is one that the caller wants from the file.
type Column struct {
	Name       string
	Optional   bool // the file may lack the column
	MayBeEmpty bool // a row may lack the value
}

// A Table holds at least one row of the wanted columns, in the caller's order.
type Table struct {
	file    string
	columns []Column
	header  header
	values  []float64 // row after row
	lines   []int     // where each row is in the file
}

// Read reads the columns from the file at path, which holds at most [MaxBytes].
func Read(path string, columns ...Column) (*Table, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text, columns...)
}

// Parse reads the columns from text, as [ReadText] returns it. Errors call it file.
func Parse(file, text string, columns ...Column) (*Table, error) {
	head, rows, err := findHeader(file, text, columns)
	if err != nil {
		return nil, err
	}
	t := &Table{file: file, columns: columns, header: head}
	var marks decimalMarks
	for rows.scan() {
		if err := t.addRow(rows.cells, rows.line, &marks); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, rows.line, err)
		}
	}
	if rows.unclosed {
		return nil, fmt.Errorf("%s:%d: a quote opens here and never closes", file, rows.line)
	}
	if t.Len() == 0 {
		return nil, fmt.Errorf("%s has no rows below its header", file)
	}
	if cell, found := marks.ambiguous(); found {
		return nil, fmt.Errorf("%s:%d: %s is %q, which may be a decimal or thousands; use decimal points throughout and no thousands separators",
			file, cell.line, cell.column, cell.text)
	}
	return t, nil
}

func (t *Table) addRow(cells []string, line int, marks *decimalMarks) error {
	if len(cells) > t.header.width {
		return fmt.Errorf("the row %s has %d cells and the header %d; name every column, and with decimal commas put semicolons between the cells",
			Quote(strings.Join(cells, string(t.header.separator))), len(cells), t.header.width)
	}
	for i, column := range t.columns {
		place, text := t.header.places[i], ""
		if place != absent && place < len(cells) {
			text = cells[place]
		}
		if place == absent || column.MayBeEmpty && meansEmpty(text) {
			t.values = append(t.values, math.NaN())
			continue
		}
		if text == "" {
			return fmt.Errorf("%s is empty; fill it in or remove the row", column.Name)
		}
		value, ok := marks.parse(cell{text, column.Name, line})
		if !ok {
			return fmt.Errorf("%s is %s, which is not a number; write it as 12.5, with no unit", column.Name, Quote(text))
		}
		t.values = append(t.values, value)
	}
	t.lines = append(t.lines, line)
	return nil
}

// meansEmpty knows how R, pandas, databases and spreadsheets write "no value".
func meansEmpty(text string) bool {
	switch strings.ToLower(text) {
	case "", "na", "n/a", "#n/a", "nan", "null", "none":
		return true
	}
	return false
}

// Len is the number of rows.
func (t *Table) Len() int { return len(t.lines) }

// Has reports whether the file has the column.
func (t *Table) Has(column int) bool { return t.header.places[column] != absent }

// Row returns a row's values: finite numbers, and NaN for those that are lacking.
func (t *Table) Row(row int) []float64 {
	n := len(t.columns)
	return t.values[row*n : (row+1)*n : (row+1)*n]
}

// Errorf makes an error that names the file and the line of a row.
func (t *Table) Errorf(row int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", t.file, t.lines[row], fmt.Sprintf(format, args...))
}

// maxSeconds admits Unix times, yet keeps the gap between any two times in a Duration.
const maxSeconds = 4e9

// Times reads a column as seconds that never fall from one row to the next.
func (t *Table) Times(column int) ([]time.Duration, error) {
	name := t.columns[column].Name
	times := make([]time.Duration, t.Len())
	for row := range times {
		seconds := t.Row(row)[column]
		if !(math.Abs(seconds) <= maxSeconds) {
			return nil, t.Errorf(row, "%s is %.15g, which is out of range; give it in seconds", name, seconds)
		}
		times[row] = time.Duration(math.Round(seconds * float64(time.Second)))
		if row > 0 && times[row] < times[row-1] {
			return nil, t.Errorf(row, "%s goes back from %.15g to %.15g; sort the rows by %[1]s", name, t.Row(row - 1)[column], seconds)
		}
	}
	return times, nil
}
