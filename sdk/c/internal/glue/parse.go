package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type header struct {
	handles   []string
	constants []constant
	structs   []structure
	functions []function
}

type constant struct {
	name, value string
	status      bool
}

type structure struct {
	name string
	// grows is set if it begins with its size, which fields leaves out.
	grows  bool
	fields []variable
}

type function struct {
	name, result string
	params       []variable
}

// A variable is a field or a parameter.
type variable struct {
	name string
	// ctype is the type without any const, such as char*, and declared is as written.
	ctype, declared string
	optional        bool
	// count is the name of the next variable, if that is this one's length.
	count string
}

func (v variable) isConst() bool { return strings.HasPrefix(v.declared, "const ") }

// element is the type that v points at, or empty.
func (v variable) element() string {
	if element, ok := strings.CutSuffix(v.ctype, "*"); ok {
		return element
	}
	return ""
}

var (
	comments   = regexp.MustCompile(`(?s)/\*.*?\*/`)
	handles    = regexp.MustCompile(`typedef tandem_handle (\w+);`)
	enums      = regexp.MustCompile(`enum (\w*) ?\{([^}]*)\}`)
	enumerator = regexp.MustCompile(`(\w+) = (\d+)`)
	structs    = regexp.MustCompile(`typedef struct (\w+) \{([^}]*)\}`)
	functions  = regexp.MustCompile(`(?m)^(tandem_status |double |const char \*)(tandem_\w+)\(([^)]*)\);`)
	variables  = regexp.MustCompile(`^(TANDEM_OPTIONAL )?(.*[ *])(\w+)$`)
)

// parse reads the small part of C that tandem.h keeps to.
func parse(source string) (*header, error) {
	source = comments.ReplaceAllString(source, "")
	h := &header{}
	for _, m := range handles.FindAllStringSubmatch(source, -1) {
		h.handles = append(h.handles, m[1])
	}
	for _, enum := range enums.FindAllStringSubmatch(source, -1) {
		for _, m := range enumerator.FindAllStringSubmatch(enum[2], -1) {
			h.constants = append(h.constants, constant{m[1], strings.TrimSpace(m[2]), enum[1] == "tandem_statuses"})
		}
	}
	for _, m := range structs.FindAllStringSubmatch(source, -1) {
		fields, err := parseVariables(m[2], ";")
		if err != nil || len(fields) == 0 {
			return nil, fmt.Errorf("cannot read the fields of %s: %w", m[1], err)
		}
		s := structure{name: m[1], fields: fields}
		if s.grows = fields[0].name == "size"; s.grows {
			s.fields = fields[1:]
		}
		h.structs = append(h.structs, s)
	}
	for _, m := range functions.FindAllStringSubmatch(source, -1) {
		params, err := parseVariables(m[3], ",")
		if err != nil {
			return nil, fmt.Errorf("cannot read the parameters of %s: %w", m[2], err)
		}
		h.functions = append(h.functions, function{m[2], strings.TrimSpace(m[1]), params})
	}
	return h, nil
}

func parseVariables(list, separator string) (found []variable, _ error) {
	for item := range strings.SplitSeq(list, separator) {
		if item = strings.Join(strings.Fields(item), " "); item == "" || item == "void" {
			continue
		}
		m := variables.FindStringSubmatch(item)
		if m == nil {
			return nil, fmt.Errorf("%q is not a type and a name", item)
		}
		v := variable{name: m[3], declared: m[2], optional: m[1] != ""}
		v.ctype = strings.NewReplacer("const", "", " ", "").Replace(m[2])
		if n := len(found); n > 0 && v.ctype == "size_t" && found[n-1].counts(v.name) {
			found[n-1].count = v.name
		} else {
			found = append(found, v)
		}
	}
	return found, nil
}

func (v variable) counts(name string) bool {
	return v.count == "" && v.element() != "" && (name == v.name+"_count" || name == "size" || name == "capacity")
}

func (h *header) structure(name string) *structure {
	if i := slices.IndexFunc(h.structs, func(s structure) bool { return s.name == name }); i >= 0 {
		return &h.structs[i]
	}
	return nil
}

func (h *header) isHandle(ctype string) bool { return slices.Contains(h.handles, ctype) }

func (f function) isFlat() bool { return strings.HasPrefix(f.name, "tandem_flat_") }

// inGo is false for the few functions that are written in C.
func (f function) inGo() bool {
	return f.result == "tandem_status" || f.isFlat() && f.name != "tandem_flat_status"
}
