package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// A check refuses text that a setting cannot have.
type check func(string) error

func asText(s string) any { return s }

func text(field *string, valid check) value {
	return value{kind: "text", parse: asText, get: func() any { return *field }, set: func(e entry) error {
		s, ok := e.value.(string)
		if !ok {
			return errors.New("it must be text in quotes")
		}
		if *field = s; s == "" || valid == nil {
			return nil
		}
		return valid(s)
	}}
}

// path is relative to the file that has it.
func path(field *string) value {
	v := text(field, nil)
	set := v.set
	v.kind, v.set = "path", func(e entry) error {
		err := set(e)
		*field = e.locate(*field)
		return err
	}
	return v
}

func (e entry) locate(path string) string {
	if path == "" || e.file == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(e.file), path)
}

func splitList(s string) (items []string) {
	for item := range strings.SplitSeq(s, ",") {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

func list(field *[]string, valid check) value {
	return value{kind: "list", get: func() any { return *field },
		parse: func(s string) any {
			items := []entry{}
			for _, item := range splitList(s) {
				items = append(items, entry{value: item})
			}
			return items
		},
		set: func(e entry) error {
			items, ok := e.value.([]entry)
			if !ok {
				return errors.New(`it must be a list, as in ["one", "two"]`)
			}
			*field = nil
			for _, item := range items {
				var s string
				if err := (setting{value: text(&s, valid), required: true}).take(item); err != nil {
					return err
				}
				*field = append(*field, s)
			}
			return nil
		}}
}

func boolean(field *bool) value {
	return value{kind: "bool", get: func() any { return *field },
		parse: func(s string) any {
			if b, err := strconv.ParseBool(s); err == nil {
				return b
			}
			return s
		},
		set: func(e entry) error {
			b, ok := e.value.(bool)
			if *field = b; !ok {
				return errors.New("it must be true or false, with no quotes")
			}
			return nil
		}}
}

func asNumber(s string) any {
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return n
	}
	return s
}

func number[N int | int64](field *N, least, most int64) value {
	return value{kind: "number", parse: asNumber, get: func() any { return *field }, set: func(e entry) error {
		n, ok := e.value.(int64)
		if !ok || n < least || n > most {
			return fmt.Errorf("it must be a whole number from %d to %d, with no quotes", least, most)
		}
		*field = N(n)
		return nil
	}}
}

func duration(field *time.Duration) value {
	return value{kind: "duration", parse: asText, get: func() any { return field.String() }, set: func(e entry) (err error) {
		s, _ := e.value.(string)
		if *field, err = time.ParseDuration(s); err != nil || *field < 0 {
			return errors.New(`it must be a length of time with its unit, as in "20s" or "1m30s"`)
		}
		return nil
	}}
}
