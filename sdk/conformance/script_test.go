package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// fields is a JSON object: a request, an answer, an event, or a pattern for one.
type fields = map[string]any

// variables are the values that a script has named.
type variables map[string]any

const (
	anything = "*"
	// others, as a key of a pattern, lets an object have more fields.
	others = "..."
)

var (
	bareVariable = regexp.MustCompile(`([\[:,])(\$\w+|\*)`)
	longText     = regexp.MustCompile(`^x\*(\d+)$`)
)

// parseFields reads key=value pairs. A value is JSON, or else a word that stands for itself.
func parseFields(text string) (fields, error) {
	parsed := fields{}
	for text = bareVariable.ReplaceAllString(text, `$1"$2"`); ; {
		if text = strings.TrimSpace(text); text == "" {
			return parsed, nil
		}
		if text == others {
			parsed[others] = anything
			return parsed, nil
		}
		key, rest, found := strings.Cut(text, "=")
		if !found || rest == "" || strings.Contains(key, " ") {
			return nil, fmt.Errorf("%q is not key=value", text)
		}
		var value any
		if strings.ContainsAny(rest[:1], `"[{`) {
			decoder := json.NewDecoder(strings.NewReader(rest))
			if err := decoder.Decode(&value); err != nil {
				return nil, fmt.Errorf("in %s: %w", key, err)
			}
			text = rest[decoder.InputOffset():]
		} else {
			rest, text, _ = strings.Cut(rest, " ")
			value = parseWord(rest)
		}
		parsed[key] = value
	}
}

func parseWord(word string) (value any) {
	if match := longText.FindStringSubmatch(word); match != nil {
		length, _ := strconv.Atoi(match[1])
		return strings.Repeat("x", length)
	}
	if json.Unmarshal([]byte(word), &value) != nil {
		return word
	}
	return value
}

// parseNamed reads a word, which becomes the field key, and then pairs.
func parseNamed(key, text string) (fields, error) {
	name, rest, _ := strings.Cut(text, " ")
	parsed, err := parseFields(rest)
	if err == nil {
		parsed[key] = name
	}
	return parsed, err
}

// fill replaces the variables that are known. $name:lower is one in lower case.
func (v variables) fill(value any) any {
	switch value := value.(type) {
	case string:
		name, lower := strings.CutSuffix(value, ":lower")
		if known, ok := v[name]; ok && lower {
			return strings.ToLower(fmt.Sprint(known))
		} else if ok {
			return known
		}
	case []any:
		filled := make([]any, len(value))
		for i, item := range value {
			filled[i] = v.fill(item)
		}
		return filled
	case fields:
		filled := fields{}
		for key, item := range value {
			filled[key] = v.fill(item)
		}
		return filled
	}
	return value
}

// match reports whether got fits the pattern, and if so learns its new variables.
func (v variables) match(pattern, got any) bool {
	trial := maps.Clone(v)
	if !trial.fits(pattern, got) {
		return false
	}
	maps.Copy(v, trial)
	return true
}

func (v variables) fits(pattern, got any) bool {
	switch pattern := v.fill(pattern).(type) {
	case []any:
		items, ok := got.([]any)
		ok = ok && len(items) == len(pattern)
		for i := 0; ok && i < len(items); i++ {
			ok = v.fits(pattern[i], items[i])
		}
		return ok
	case fields:
		members, ok := got.(fields)
		ok = ok && (pattern[others] != nil || len(members) == len(pattern))
		for key, wanted := range pattern {
			member, present := members[key]
			ok = ok && (key == others || present && v.fits(wanted, member))
		}
		return ok
	case string:
		if strings.HasPrefix(pattern, "$") {
			v[pattern] = got
			return true
		}
		var middle, margin float64
		if _, err := fmt.Sscanf(pattern, "%f±%f", &middle, &margin); err == nil {
			number, ok := got.(float64)
			return ok && math.Abs(number-middle) <= margin
		}
		return pattern == anything || pattern == got
	default:
		return pattern == got
	}
}

func toJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it has only what JSON gave
	return strings.TrimSpace(text.String())
}

func shorten(text string) string {
	const longest = 700
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
