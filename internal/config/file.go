package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// mostDepth is more tables and lists, one in another, than any setting has.
const mostDepth = 8

// An entry is a value, and where it came from.
type entry struct {
	name string
	// value is rows for a table, []entry for a list, or else as package toml decodes it.
	value any
	// source is the dotted key, the flag or the variable.
	source string
	// line and file are set for what came from a file.
	line int
	file string
}

// rows are a table's entries, in the order written.
type rows []entry

// A mistake is an error that says where it is.
type mistake struct{ error }

// blame puts an error at this entry, unless it has a place already.
func (e entry) blame(err error) error {
	_, placed := errors.AsType[mistake](err)
	switch {
	case err == nil || placed:
		return err
	case e.line != 0:
		return mistake{fmt.Errorf("%s: line %d: %s: %w", e.file, e.line, e.source, err)}
	case e.source != "":
		return mistake{fmt.Errorf("%s: %w", e.source, err)}
	case e.name != "":
		return fmt.Errorf("%s: %w", e.name, err)
	}
	return err
}

// read takes the settings in a file's text.
func read(settings []setting, file, text string) error {
	var tree map[string]any
	err := toml.Unmarshal([]byte(text), &tree)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s: line %d: %s%s", file, line, strings.TrimPrefix(bad.Error(), "toml: "), advice(text, line))
	} else if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return group(settings).set(entry{file: file}.holding(tree, findLines(text), 0))
}

// advice knows the commonest ways to write what is not TOML.
func advice(text string, number int) string {
	lines := strings.Split(text, "\n")
	line := lines[max(min(number, len(lines)), 1)-1]
	_, value, _ := strings.Cut(line, "=")
	switch value = strings.TrimSpace(value); {
	case strings.Contains(line, "\u00a0"):
		return "; the line has a no-break space, as from a web page, so type its spaces again"
	case strings.HasPrefix(value, `"`) && strings.Contains(value, `\`):
		return `; write a path with backslashes in single quotes, as in 'C:\tandem'`
	case value != "" && !strings.ContainsAny(value, `"'[{`):
		return `; text goes in straight quotes, as in listen = "0.0.0.0:7777"`
	}
	return ""
}

// holding returns e with this value, whose parts get their places.
func (e entry) holding(value any, at *place, depth int) entry {
	if at.line != 0 {
		e.line = at.line
	}
	if depth > mostDepth {
		return e
	}
	switch value := value.(type) {
	case map[string]any:
		var table rows
		for _, name := range slices.Sorted(maps.Keys(value)) {
			row := entry{name: name, source: strings.TrimPrefix(e.source+"."+quoteKey(name), "."), line: e.line, file: e.file}
			table = append(table, row.holding(value[name], at.child(name), depth+1))
		}
		slices.SortStableFunc(table, func(a, b entry) int { return cmp.Compare(a.line, b.line) })
		e.value = table
	case []any:
		items := []entry{}
		for i, item := range value {
			items = append(items, e.holding(item, at.child(i), depth+1))
		}
		e.value = items
	default:
		e.value = value
	}
	return e
}

// A place is the line in which a key or a list's item first appears.
type place struct {
	line     int
	children map[any]*place
}

func (p *place) child(nameOrIndex any) *place {
	if p.children == nil {
		p.children = map[any]*place{}
	}
	if p.children[nameOrIndex] == nil {
		p.children[nameOrIndex] = new(place)
	}
	return p.children[nameOrIndex]
}

// findLines reads text that is known to be TOML.
func findLines(text string) *place {
	var starts []int
	offset := 0
	for line := range strings.Lines(text) {
		starts, offset = append(starts, offset), offset+len(line)
	}
	mark := func(p *place, n *unstable.Node) {
		if p.line == 0 && n.Raw.Length > 0 {
			p.line, _ = slices.BinarySearch(starts, int(n.Raw.Offset)+1)
		}
	}
	var visit func(*place, *unstable.Node) *place
	visit = func(p *place, n *unstable.Node) *place {
		switch n.Kind {
		case unstable.Table, unstable.ArrayTable, unstable.KeyValue:
			for key := n.Key(); key.Next(); {
				p = p.child(string(key.Node().Data))
				mark(p, key.Node())
			}
			if n.Kind == unstable.KeyValue {
				visit(p, n.Value())
			}
		case unstable.InlineTable:
			for pair := n.Children(); pair.Next(); {
				visit(p, pair.Node())
			}
		case unstable.Array:
			for i, item := 0, n.Children(); item.Next(); i++ {
				mark(p.child(i), item.Node())
			}
		}
		return p
	}

	root := new(place)
	var parser unstable.Parser
	parser.Reset([]byte(text))
	for table := root; parser.NextExpression(); {
		if n := parser.Expression(); n.Kind == unstable.KeyValue {
			visit(table, n)
		} else {
			table = visit(root, n)
		}
	}
	return root
}
