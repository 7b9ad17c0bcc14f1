package schema

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// The default step, and the bounds of any other.
const (
	defaultStep = 0.001
	leastStep   = 1e-12
	mostStep    = 1e12
)

// A tag is what a field's tag, and those around it, say. Zero is unsaid.
type tag struct {
	step float64
	// min and max stay text, as a float64 cannot hold every integer.
	min, max, blend  string
	host, inRotation bool
}

func parseTag(all reflect.StructTag) (t tag, problem string) {
	text, found := all.Lookup("net")
	if !found && slices.ContainsFunc(strings.Fields(string(all)), func(word string) bool { return strings.HasPrefix(word, "net:") }) {
		return t, fmt.Sprintf("has the malformed tag `%s`; write it as `net:\"step=0.01\"`", all)
	}
	if text == "" {
		return t, ""
	}
	var seen []string
	for option := range strings.SplitSeq(text, ",") {
		key, value, hasValue := strings.Cut(strings.TrimSpace(option), "=")
		number, err := strconv.ParseFloat(value, 64)
		isNumber := err == nil && math.Abs(number) <= math.MaxFloat64
		ok, advice := isNumber, "give it a finite number"
		switch key {
		case "step":
			t.step, ok, advice = number, number >= leastStep && number <= mostStep, fmt.Sprintf("give it a number from %g to %g", leastStep, mostStep)
		case "min":
			t.min = value
		case "max":
			t.max = value
		case "blend":
			t.blend, ok, advice = value, slices.Contains(blendNames[:], value), "choose line, none, angle or rotation"
		case "host":
			t.host, ok, advice = true, !hasValue, "write just host"
		default:
			ok, advice = false, "use step, min, max, blend and host, or a lone -"
		}
		if slices.Contains(seen, key) {
			ok, advice = false, "give "+key+" once"
		}
		if !ok {
			return t, fmt.Sprintf("has %q in its tag; %s", option, advice)
		}
		seen = append(seen, key)
	}
	return t, ""
}

// within fills in what t leaves unsaid.
func (t tag) within(outer tag) tag {
	if t.step != 0 {
		outer.step = t.step
	}
	if t.min != "" {
		outer.min = t.min
	}
	if t.max != "" {
		outer.max = t.max
	}
	if t.blend != "" {
		outer.blend = t.blend
	}
	outer.host = outer.host || t.host
	return outer
}

// unusedBy names an option that means nothing for any of a field's leaves.
func (t tag) unusedBy(leaves []Field) (problem string) {
	floats := slices.ContainsFunc(leaves, func(f Field) bool { return isFloat(f.Kind) })
	numbers := slices.ContainsFunc(leaves, func(f Field) bool { return f.Kind != reflect.Bool })
	switch {
	case !floats && (t.step != 0 || t.blend == "angle"):
		return "holds no float, so step and blend=angle do not apply; take them out of its tag"
	case !numbers && (t.min != "" || t.max != "" || t.blend == "line"):
		return "holds no number, so min, max and blend=line do not apply; take them out of its tag"
	}
	return ""
}
