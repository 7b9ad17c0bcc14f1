package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/protocol"
)

// fold is the form by which keys match. The names of apps, regions and boards are not keys.
func fold(key string) string { return strings.ReplaceAll(strings.ToLower(key), "-", "_") }

func (e entry) table() (rows, error) {
	if table, ok := e.value.(rows); ok {
		return table, nil
	}
	if e.line == 0 {
		return nil, errors.New("write it as name=value,name=value")
	}
	return nil, fmt.Errorf("it must be a table, under a line [%s]", e.source)
}

// group is a table whose keys are settings.
func group(settings []setting) value {
	return value{rows: func() []setting { return settings }, set: func(e entry) error {
		table, err := e.table()
		seen := map[string]int{}
		for _, row := range table {
			key := fold(row.name)
			i := slices.IndexFunc(settings, func(s setting) bool { return s.key == key })
			if i < 0 {
				return row.blame(unknownSetting(key, e.source))
			}
			if _, isTable := row.value.(rows); seen[key] != 0 && !isTable {
				return row.blame(fmt.Errorf("it is set twice, first in line %d", seen[key]))
			}
			seen[key] = row.line
			if err := settings[i].take(row); err != nil {
				return err
			}
		}
		return err
	}}
}

func unknownSetting(key, table string) error {
	if table != "" && isTopLevel(key) {
		return fmt.Errorf("it does not belong in [%s]; move it above the first [table]", table)
	}
	return errors.New("there is no such setting; tandem config prints them all")
}

func isTopLevel(key string) bool {
	return slices.ContainsFunc(Default().settings(), func(s setting) bool { return s.key == key })
}

// named is a table whose keys are the user's own names. Its rows add to those that it has.
func named[V any](field *map[string]V, validName check, row func(name string, field *V) setting) value {
	return value{
		set: func(e entry) error {
			table, err := e.table()
			for _, entry := range table {
				if err := validName(entry.name); err != nil {
					return entry.blame(err)
				}
				v := (*field)[entry.name]
				if err := row(entry.name, &v).take(entry); err != nil {
					return err
				}
				if *field == nil {
					*field = map[string]V{}
				}
				(*field)[entry.name] = v
			}
			return err
		},
		rows: func() (all []setting) {
			for _, name := range slices.Sorted(maps.Keys(*field)) {
				s := row(name, new((*field)[name]))
				s.key = name
				all = append(all, s)
			}
			return all
		},
	}
}

// withPairs lets a flag or a variable give a table, as name=value,name=value.
func withPairs(v value, parse func(string) any) value {
	v.kind, v.parse = "name=value,...", func(s string) any {
		var table rows
		for _, pair := range splitList(s) {
			name, text, ok := strings.Cut(pair, "=")
			if !ok {
				return s
			}
			table = append(table, entry{name: name, value: parse(text)})
		}
		return table
	}
	return v
}

func regionTable(field *map[string]string) value {
	room := func(name string) error {
		if _, has := (*field)[name]; !has && len(*field) == protocol.MostRegions {
			return fmt.Errorf("there can be at most %d regions", protocol.MostRegions)
		}
		return regionName(name)
	}
	return withPairs(named(field, room, func(_ string, address *string) setting {
		return setting{value: text(address, serverAddress), required: true}
	}), asText)
}

func hostKeyTable(field *map[string]string) value {
	return withPairs(named(field, appName, func(_ string, key *string) setting {
		return setting{value: text(key, nil), required: true, secret: true}
	}), asText)
}

func limitTable(field *map[string]int) value {
	return withPairs(value{
		set: func(e entry) error {
			all := make([]setting, limits.Count)
			for l := range limits.Count {
				all[l] = setting{key: l.String(), value: value{set: func(e entry) error {
					var n int
					err := number(&n, 1, int64(l.Most())).set(e)
					if *field == nil {
						*field = map[string]int{}
					}
					(*field)[l.String()] = n
					return err
				}}}
			}
			return group(all).set(e)
		},
		rows: named(field, nil, func(_ string, n *int) setting { return setting{value: number(n, 0, 0)} }).rows,
	}, asNumber)
}
