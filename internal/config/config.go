// Package config reads the TOML file of tandem serve.
package config

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/tandem/tandem/internal/limits"
	"github.com/tandem/tandem/internal/table"
)

// A File is the settings in a configuration file. What is not set is zero.
type File struct {
	Listen         string            `toml:"listen"`
	Data           string            `toml:"data"`
	PublicAddress  string            `toml:"public_address"`
	Loops          int               `toml:"loops"`
	RecordingBytes int64             `toml:"recording_bytes"`
	Origins        []string          `toml:"origins"`
	TrustedProxies []string          `toml:"trusted_proxies"`
	HostKeys       map[string]string `toml:"host_keys"`
	Limits         map[string]int    `toml:"limits"`
}

// Read reads a file, however an editor saved it.
func Read(path string) (File, error) {
	text, err := table.ReadText(path)
	if err != nil {
		return File{}, err
	}
	file, err := Parse(text)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

// Parse reads the text of a file. Keys match without regard to case.
func Parse(text string) (File, error) {
	var file File
	err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&file)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return File{}, fmt.Errorf("line %d: there is no setting %q; docs/server.md lists them", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return File{}, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(bad.Error(), "toml: "))
	}
	if err != nil {
		return File{}, err
	}
	for _, app := range slices.Sorted(maps.Keys(file.HostKeys)) {
		if file.HostKeys[app] == "" {
			return File{}, fmt.Errorf("the host key of app %q is empty; give it a long random one, or remove the line", app)
		}
	}
	folded := map[string]int{}
	for name, value := range file.Limits {
		folded[strings.ToLower(name)] = value
	}
	if len(folded) < len(file.Limits) {
		return File{}, errors.New("a limit is set twice")
	}
	if _, err := limits.Changed(folded); err != nil {
		return File{}, err
	}
	file.Limits = folded
	return file, nil
}
