package config

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

const preamble = `# The settings of tandem serve, each at its default. Use it as: tandem serve --config FILE
# A key such as public_address is also the variable TANDEM_PUBLIC_ADDRESS and, unless it is a
# secret, the flag --public-address. Flags win over variables, and variables over this file.
# Paths are relative to this file.
`

// Commented returns a file with every setting at its default, and what it is for.
func Commented() string {
	var b strings.Builder
	b.WriteString(preamble)
	for _, s := range Default().settings() {
		fmt.Fprintf(&b, "\n# %s\n", s.help)
		if s.value.rows == nil {
			fmt.Fprintf(&b, "%s = %s\n", s.key, literal(s.value.get()))
			continue
		}
		fmt.Fprintf(&b, "[%s]\n", s.key)
		for line := range strings.SplitSeq(strings.TrimSpace(s.example), "\n") {
			fmt.Fprintln(&b, strings.TrimSpace("# "+line))
		}
	}
	return b.String()
}

// String lists the settings in force, but for secrets.
func (c *Config) String() string {
	var b strings.Builder
	printRows(&b, "", c.settings())
	return b.String()
}

func printRows(b *strings.Builder, prefix string, settings []setting) {
	for _, s := range settings {
		key := prefix + quoteKey(s.key)
		if s.value.rows != nil {
			printRows(b, key+".", s.value.rows())
		} else if text := literal(s.value.get()); s.secret && text != `""` && text != "[]" {
			fmt.Fprintf(b, "# %s is set\n", key)
		} else {
			fmt.Fprintf(b, "%s = %s\n", key, text)
		}
	}
}

// literal writes a value as TOML, which for those that settings have is their JSON.
func literal(value any) string {
	if list, ok := value.([]string); ok && list == nil {
		return "[]"
	}
	text, _ := json.Marshal(value) // it has no error for these
	return string(text)
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func quoteKey(key string) string {
	if bareKey.MatchString(key) {
		return key
	}
	return literal(key)
}
