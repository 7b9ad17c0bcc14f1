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
