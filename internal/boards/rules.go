package boards

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Rule is what an operator says of a board.
type Rule struct{ LowerWins, HostOnly, HeadlessOnly bool }

// Rules are one app's, by a board's name or by "prefix*".
type Rules map[string]Rule

// find prefers the name itself, and then the longest prefix.
func (r Rules) find(name string) (Rule, bool) {
	rule, ok := r[name]
	for end := len(name); !ok && end >= 0 && len(r) > 0; end-- {
		rule, ok = r[name[:end]+"*"]
	}
	return rule, ok
}

func checkRules(apps map[string]Rules) error {
	for _, app := range slices.Sorted(maps.Keys(apps)) {
		for _, pattern := range slices.Sorted(maps.Keys(apps[app])) {
			if pattern == "" || strings.Contains(strings.TrimSuffix(pattern, "*"), "*") {
				return fmt.Errorf(`app %q configures the board %q; give a name, or a prefix with one "*" at its end`, app, pattern)
			}
		}
	}
	return nil
}

// Resolve returns the board that a client's declaration means, and its rule. It does not block.
func (b *Boards) Resolve(declared ID) (ID, Rule) {
	rule, configured := b.config.Rules[declared.App].find(declared.Name)
	if configured {
		declared.LowerWins = rule.LowerWins
	}
	return declared, rule
}
