package netsim

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const maxSpecBytes = 8 << 10

// Parse reads a link as [Help] describes it. The empty string is a perfect link.
func Parse(spec string) (Link, error) {
	if len(spec) > maxSpecBytes {
		return Link{}, errors.New("the link is too long; give a preset, figures or the name of a file")
	}
	base, figures := splitSpec(strings.TrimSpace(spec))
	link, err := loadBase(base)
	if err != nil {
		return Link{}, err
	}
	return link.with(figures)
}

// splitSpec parts the preset or file, if there is one, from the figures after it.
// A path may hold commas and equals signs, so the longest start of the spec that
// is a file wins; failing that, the longest that looks like one, to be reported.
func splitSpec(spec string) (base, figures string) {
	for _, isBase := range []func(string) bool{isPresetOrFile, hasTraceExtension} {
		for end := len(spec); end > 0; end = strings.LastIndexByte(spec[:end], ',') {
			if base := strings.TrimSpace(spec[:end]); isBase(base) {
				return base, spec[end:]
			}
		}
	}
	base, figures, _ = strings.Cut(spec, ",")
	if strings.Contains(base, "=") {
		return "", spec
	}
	return base, figures
}

func loadBase(base string) (Link, error) {
	if figures, found := findPreset(base); found || base == "" {
		return Link{}.with(figures)
	}
	switch extension := filepath.Ext(base); {
	case strings.EqualFold(extension, ".down"):
		return readMahimahi(base)
	case strings.EqualFold(extension, ".up"):
		return Link{}, fmt.Errorf("a Mahimahi trace is named by its .down file; use %s.down", strings.TrimSuffix(base, extension))
	case hasTraceExtension(base) || exists(base) || strings.ContainsAny(base, `/\`):
		return readPings(base)
	}
	return Link{}, fmt.Errorf("unknown link %q; use a preset (%s), figures such as rtt=100ms,loss=5%%, or a .csv or .down file", base, presetNames())
}

func isPresetOrFile(name string) bool {
	_, found := findPreset(name)
	return found || exists(name)
}

func hasTraceExtension(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".csv", ".tsv", ".txt", ".down", ".up":
		return true
	}
	return false
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
