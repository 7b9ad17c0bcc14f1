package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf16"

	"github.com/spf13/cobra"
)

func printAnswer(cmd *cobra.Command, answer []byte, columns []string, asJSON bool) error {
	if len(columns) > 0 && !asJSON {
		return printRows(cmd, answer, columns)
	}
	var indented bytes.Buffer
	if !asJSON && json.Indent(&indented, answer, "", "  ") == nil {
		answer = indented.Bytes()
	}
	for line := range bytes.Lines(answer) {
		if _, err := io.WriteString(cmd.OutOrStdout(), harmless(strings.TrimSuffix(string(line), "\n"))+"\n"); err != nil {
			return err
		}
	}
	return nil
}

func printRows(cmd *cobra.Command, answer []byte, columns []string) error {
	var page struct {
		Rows   []map[string]any
		Total  int
		Silent []string
	}
	if err := json.Unmarshal(answer, &page); err != nil {
		return fmt.Errorf("the answer is not the admin API's: %w", err)
	}
	out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(out, strings.ToUpper(strings.Join(columns, "\t")))
	for _, row := range page.Rows {
		cells := make([]string, len(columns))
		for i, column := range columns {
			cells[i] = cell(column, row[column])
		}
		fmt.Fprintln(out, strings.Join(cells, "\t"))
	}
	err := out.Flush()
	if page.Total > len(page.Rows) {
		cmd.PrintErrf("these are %d of %d\n", len(page.Rows), page.Total)
	}
	for _, node := range page.Silent {
		cmd.PrintErrf("node %s does not answer, so its rows are missing\n", harmless(node))
	}
	return err
}

func cell(column string, value any) string {
	if number, ok := value.(float64); ok {
		switch {
		case strings.HasSuffix(column, "_s"):
			number = math.Round(number)
		case column == "loss":
			number = math.Round(number*1000) / 1000
		}
		return strconv.FormatFloat(number, 'f', -1, 64)
	}
	if value == nil || value == "" {
		return "-"
	}
	return harmless(fmt.Sprint(value))
}

// harmless escapes what a terminal might obey or hide, in a way that keeps JSON valid.
func harmless(text string) string {
	var safe strings.Builder
	for _, c := range text {
		if unicode.IsPrint(c) {
			safe.WriteRune(c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) {
			fmt.Fprintf(&safe, `\u%04x`, unit)
		}
	}
	return safe.String()
}
