package config

import (
	"errors"
	"fmt"
	"strings"
)

// A setting is one key, and the field that it fills.
type setting struct {
	key, help string
	value     value
	// example is what the commented file shows in a table.
	example string
	// required refuses an empty value, which otherwise means that it is not set.
	required bool
	// secret is not printed back.
	secret bool
	// noFlag keeps it off the command line, which every user of a machine can read.
	noFlag bool
}

// A value is a field of some type.
type value struct {
	// kind is what --help calls the type.
	kind string
	// set takes what the file has.
	set func(entry) error
	// parse turns the text of a flag or a variable into what a file would have. It is nil
	// for what only a file can say.
	parse func(string) any
	// get returns the field, if it is not a table, and rows lists one that is.
	get  func() any
	rows func() []setting
}

func (s setting) flag() string     { return strings.ReplaceAll(s.key, "_", "-") }
func (s setting) variable() string { return "TANDEM_" + strings.ToUpper(s.key) }

func (s setting) take(e entry) error {
	if s.required && e.value == "" {
		return e.blame(errors.New("it cannot be empty"))
	}
	return e.blame(s.value.set(e))
}

func (s setting) override(from Sources) error {
	if s.value.parse == nil {
		return nil
	}
	if text := from.Getenv(s.variable()); text != "" {
		if err := s.take(entry{source: s.variable(), value: s.value.parse(text)}); err != nil {
			return err
		}
	}
	if text, given := from.Flags[s.flag()]; given {
		return s.take(entry{source: "--" + s.flag(), value: s.value.parse(text)})
	}
	return nil
}

// A Flag is a setting as the command line has it.
type Flag struct {
	Name, Kind, Default, Help string
	// Several is set for one that has items with commas between them, and may be repeated.
	Several bool
}

// Flags lists the flags.
func Flags() (flags []Flag) {
	for _, s := range Default().settings() {
		if s.noFlag || s.value.parse == nil {
			continue
		}
		flag := Flag{Name: s.flag(), Kind: s.value.kind, Help: s.help, Several: s.value.kind == "list" || s.value.rows != nil}
		if s.value.get != nil {
			flag.Default = strings.Trim(fmt.Sprint(s.value.get()), "[]")
		}
		flags = append(flags, flag)
	}
	return flags
}
