package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
)

const noFigure = "-"

type report struct {
	RoomSize int       `json:"room_size"`
	Runs     int       `json:"runs"`
	Seconds  float64   `json:"seconds"`
	Rows     []row     `json:"rows"`
	Targets  []verdict `json:"targets"`
}

func (r report) writeJSON(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}

func (r report) writeText(w io.Writer) error {
	figures := [][]string{{"clients", "server", "CPU an update", "delivered", "age p50", "age p99", "server core", "generator core", "memory a client", "runs"}}
	for _, row := range r.Rows {
		figures = append(figures, row.cells())
	}
	verdicts := [][]string{{"Tandem's target", "bound", "measured", "verdict"}}
	for _, v := range r.Targets {
		verdicts = append(verdicts, v.cells())
	}
	tables := columns(figures)
	if len(r.Targets) > 0 {
		tables += "\n" + columns(verdicts)
	}
	_, err := fmt.Fprintf(w, "Rooms of %d, a %d-byte update %d times a second. Medians of %g s runs.\n\n%s",
		r.RoomSize, updateSize, sendRate, r.Seconds, tables)
	return err
}

func (r row) cells() []string {
	cells := []string{strconv.Itoa(r.Clients), r.scenario.label()}
	m := r.Median
	if m == nil {
		return append(cells, noFigure, noFigure, noFigure, noFigure, noFigure, noFigure, noFigure, r.runsCell())
	}
	return append(cells,
		fmt.Sprintf("%.2f µs", m.CostMicros),
		deliveredPercent(m.Delivered),
		milliseconds(m.AgeP50),
		milliseconds(m.AgeP99),
		fmt.Sprintf("%.0f%%", 100*m.ServerCore),
		fmt.Sprintf("%.0f%%", 100*m.GeneratorCore),
		fmt.Sprintf("%s (%s)", kibibytes(r.Memory.BytesPerClient), r.Memory.Basis),
		r.runsCell())
}

// runsCell says how many runs count, and what became of the others.
func (r row) runsCell() string {
	counted := len(withoutVoid(r.Samples))
	cell := strconv.Itoa(counted)
	if r.Median != nil && r.Median.Void != "" {
		cell = "VOID: " + r.Median.Void
	} else if voided := len(r.Samples) - counted; voided > 0 {
		cell += fmt.Sprintf(", and %d void", voided)
	}
	if len(r.Failures) > 0 {
		cell += fmt.Sprintf(", and %d failed", len(r.Failures))
	}
	return cell
}

func (v verdict) cells() []string {
	bound, figure := "at most ", noFigure
	if v.target.atLeast {
		bound = "at least "
	}
	if v.Figure != nil {
		figure = v.target.format(*v.Figure)
	}
	return []string{v.Name, bound + v.target.format(v.Bound), figure, string(v.Status)}
}

func columns(lines [][]string) string {
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, cells := range lines {
		fmt.Fprintln(aligned, strings.Join(cells, "\t"))
	}
	aligned.Flush()
	return text.String()
}

// deliveredPercent rounds down, so that a loss never shows as 100%.
func deliveredPercent(share float64) string {
	const floatError = 1e-9
	return fmt.Sprintf("%.2f%%", math.Floor(share*1e4+floatError)/100)
}

func milliseconds(ms float64) string { return fmt.Sprintf("%.1f ms", ms) }

func kibibytes(bytes float64) string { return fmt.Sprintf("%.1f KiB", bytes/1024) }
