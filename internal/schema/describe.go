package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// Format writes one of the field's integers as the value that it stands for.
func (f *Field) Format(n int64) string {
	switch {
	case f.Kind == reflect.Bool:
		return strconv.FormatBool(n > 0)
	case f.Kind == reflect.Uint64:
		return strconv.FormatUint(uint64(n), 10)
	case isFloat(f.Kind):
		return strconv.FormatFloat(f.float(n), 'g', -1, 64)
	}
	return strconv.FormatInt(n, 10)
}

func (t *Type) describe() string {
	var text strings.Builder
	for _, f := range t.Fields {
		fmt.Fprintf(&text, "%s %s step=%g steps=%d..%d blend=%s", cmp.Or(f.Path, "value"), f.Kind, f.Step, f.Min, f.Max, f.Blend)
		if f.Host {
			text.WriteString(" host")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// Difference names the first field in which another peer's Description differs
// from this type's. It is empty if they are the same.
func (t *Type) Difference(theirs string) string {
	for ours := t.Description; ours != theirs; {
		here, restHere, _ := strings.Cut(ours, "\n")
		there, restThere, _ := strings.Cut(theirs, "\n")
		if here != there || ours == "" || theirs == "" {
			return fmt.Sprintf("%s has %s here, but %s there", t.Name, quoteLine(here), quoteLine(there))
		}
		ours, theirs = restHere, restThere
	}
	return ""
}

func quoteLine(line string) string {
	if line == "" {
		return "no more fields"
	}
	return fmt.Sprintf("%.200q", line)
}
